use std::{
    collections::{BTreeSet, HashMap},
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    capability::{Caller, Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    fleet::{
        peers::{Answer, Peers},
        risk::{self, Question, Risk},
        rows::{self, Row},
        selection::ProjectArgs,
    },
    project::{Root, git::State, toolchain::Package},
    sys::{
        clock::{Time, ago, short_age},
        paths,
        words::{count, some_of},
    },
};

const MAX_SHOWN_PATHS: usize = 20;

/// Show each project's version, branch, changes and distance from its remote
///
/// It changes nothing and fetches nothing, so ahead and behind are as of the last fetch.
#[derive(clap::Args)]
pub struct Status {
    /// Only projects with changes, stashes, commits to push or pull, a paused operation, or no git
    #[arg(long)]
    attention: bool,

    /// Only projects with work that exists nowhere else; exit 1 if there is one
    ///
    /// It searches each chosen folder whole, whatever --depth says. With --all it covers the registry, the scanned
    /// folders, ~/Developer and your dotfiles. Ignored files, such as .env, are listed and do not count.
    #[arg(long)]
    at_risk: bool,

    /// With --at-risk, count ignored files too
    #[arg(long, requires = "at_risk")]
    ignored: bool,

    #[command(flatten)]
    choice: ProjectArgs,

    #[command(flatten)]
    peers: Peers,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<ProjectStatus>>,
    /// How many projects were chosen, before --attention or --at-risk left some out.
    examined: usize,
    /// With --all: the repositories in the scanned folders that are not registered, and so not among `projects`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unregistered: Vec<String>,
    #[serde(flatten)]
    coverage: Option<Coverage>,
    #[serde(skip)]
    is_filtered: bool,
    #[serde(skip)]
    skips_hidden_folders: bool,
}

/// What a peer's report has besides its rows.
#[derive(Deserialize)]
struct Extent {
    examined: u32,
    #[serde(flatten)]
    coverage: Option<Coverage>,
}

/// With --at-risk: how far the answer reaches.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Coverage {
    /// The registry, the searched folders and the named projects.
    looked_in: Vec<String>,
    /// What lies in a searched folder and belongs to no project.
    not_examined: Vec<String>,
    /// Whether `ignoredFiles` count as at risk, as they do with --ignored.
    ignored_files_examined: bool,
    /// Ignored files outside build and dependency folders. A folder with many stands for them, and ends in a slash.
    #[serde(default)]
    ignored_files: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ProjectStatus {
    version: Option<String>,
    /// A file in the project, or `tag NAME`.
    version_source: Option<String>,
    /// Null for a folder that is not under git.
    git: Option<State>,
    needs_attention: bool,
    /// With --at-risk: what would be lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_risk: Option<Vec<Risk>>,
    /// The report lists these once for all projects, since most projects that have some are not at risk.
    #[serde(skip)]
    ignored_files: Vec<PathBuf>,
}

impl Capability for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("What needs attention under a folder?", "chime status --root ~/src --attention"),
        ("Can I wipe this laptop?", "chime status --all --at-risk"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let now = Time::now()?;
        let selection = self.peers.select(&self.choice, self.at_risk, cx)?;
        let request = self.choice.request();
        let question = Question {
            folders: selection.looked_in.iter().map(PathBuf::as_path).collect(),
            projects: selection.projects.iter().map(|project| project.path.as_path()).collect(),
            is_about_all: request.all || (self.choice.is_empty() && self.peers.is_given()),
            home: cx.settings.home().ok(),
            counts_ignored_files: self.ignored,
        };
        let locally = || {
            rows::examine(&selection.projects, cx, |project, folder| {
                let git = folder.repo().map(|repo| State::read(repo, now)).transpose()?;
                let (version, version_source) =
                    project.version(folder, &Package::find(folder))?.map(|it| (it.number, it.source)).unzip();
                let assessment = self.at_risk.then(|| risk::assess(folder, &question)).transpose()?;
                let (at_risk, ignored_files) = assessment.map(|it| (it.risks, it.ignored_files)).unzip();
                let needs_attention = git.as_ref().is_none_or(State::needs_attention);
                Ok(ProjectStatus {
                    version,
                    version_source,
                    git,
                    needs_attention,
                    at_risk,
                    ignored_files: ignored_files.unwrap_or_default(),
                })
            })
        };
        let arguments = json!({"attention": self.attention, "atRisk": self.at_risk, "ignored": self.ignored});
        let (mut projects, answers) = self.peers.beside("status", arguments, &self.choice, cx, locally)?;
        let ignored_files: BTreeSet<String> = rows::found(&projects)
            .flat_map(|(_, status)| &status.ignored_files)
            .map(|path| paths::text(path))
            .collect();
        projects.retain(|row| {
            row.found.as_ref().is_none_or(|status| match &status.at_risk {
                Some(risks) => !risks.is_empty(),
                None => status.needs_attention || !self.attention,
            })
        });
        let texts = |paths: &[PathBuf]| paths.iter().map(|path| paths::text(path)).collect();
        let mut coverage = self.at_risk.then(|| Coverage {
            looked_in: texts(&selection.looked_in),
            not_examined: texts(&selection.loose),
            ignored_files_examined: self.ignored,
            ignored_files: ignored_files.into_iter().collect(),
        });
        let mut examined = selection.projects.len();
        for Answer { peer, projects: rows, rest } in answers {
            let (theirs, their_coverage) = rest.map_or((0, None), |it: Extent| (it.examined as usize, it.coverage));
            examined += theirs.max(rows.len());
            projects.extend(rows);
            if let Some((ours, theirs)) = coverage.as_mut().zip(their_coverage) {
                ours.looked_in.extend(theirs.looked_in.iter().map(|path| format!("{peer}:{path}")));
                ours.not_examined.extend(theirs.not_examined.iter().map(|path| format!("{peer}:{path}")));
                ours.ignored_files.extend(theirs.ignored_files.iter().map(|path| format!("{peer}:{path}")));
            }
        }
        let skips_hidden_folders = request.all
            && question.home.is_some_and(|home| !home.ancestors().any(|above| question.folders.contains(above)));
        let mut unregistered = Vec::new();
        if request.all && request.tags.is_empty() && !self.at_risk && cx.caller != Caller::Remote {
            unregistered = Root::unregistered(cx.settings, cx.cancel, cx.events)?;
            unregistered.retain(|path| !question.projects.contains(path.as_path()));
        }
        Ok(Report {
            projects,
            examined,
            unregistered: texts(&unregistered),
            coverage,
            is_filtered: self.attention,
            skips_hidden_folders,
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let answer =
            if self.coverage.is_some() { rows::gate(self.examined, self.projects.is_empty()) } else { Verdict::Yes };
        rows::verdict(&self.projects, answer)
    }

    fn text(&self, page: &mut Page) {
        let rows: Vec<_> = rows::found(&self.projects).collect();
        match (rows.as_slice(), &self.coverage) {
            _ if self.examined == 0 => rows::show_none(page),
            (_, Some(_)) => rows.iter().for_each(|(row, status)| show_risks(page, row, status)),
            ([(row, status)], None) if self.examined == 1 => show_card(page, row, status),
            (_, None) => show_table(page, rows.clone()),
        }
        rows::show_errors(page, &self.projects);
        show_paths(
            page,
            "Not registered, and so not examined; `chime projects scan --save` adds them:",
            &self.unregistered,
        );
        if self.examined == 0 {
            return;
        }
        let all = count(self.examined, "project");
        let unread = match self.projects.len() - rows.len() {
            0 => String::new(),
            unread => format!(", {unread} not read"),
        };
        if let Some(coverage) = &self.coverage {
            show_paths(page, "In no project, and so not examined:", &coverage.not_examined);
            if !coverage.ignored_files_examined {
                show_paths(
                    page,
                    "Ignored files, which no remote has; --ignored counts them as at risk:",
                    &coverage.ignored_files,
                );
            }
            page.gap();
            page.line(format!("{all}: {} at risk{unread}", rows.len()).strong());
            let places: Vec<String> = coverage.looked_in.iter().map(|path| page.path(path)).collect();
            page.paragraph(&format!("Looked in {}.", places.join(", ")));
            if self.skips_hidden_folders {
                page.paragraph("The hidden folders in your home folder were not searched whole; --root ~ does that.");
            }
        } else if self.examined > 1 || (self.is_filtered && self.projects.is_empty()) {
            let needy = rows.iter().filter(|(_, status)| status.needs_attention).count();
            page.gap();
            page.line(
                format!("{all}: {needy} {} attention{unread}", if needy == 1 { "needs" } else { "need" }).faint(),
            );
        }
    }
}

fn show_paths(page: &mut Page, heading: &str, paths: &[String]) {
    if paths.is_empty() {
        return;
    }
    page.gap();
    page.paragraph(heading);
    for path in paths.iter().take(MAX_SHOWN_PATHS) {
        page.line(format!("  {}", page.path(path)));
    }
    if paths.len() > MAX_SHOWN_PATHS {
        page.line(format!("  and {} more, which --json lists", paths.len() - MAX_SHOWN_PATHS).faint());
    }
}

fn show_table(page: &mut Page, mut rows: Vec<(&Row<ProjectStatus>, &ProjectStatus)>) {
    let position: HashMap<(Option<&str>, &str), usize> =
        rows.iter().enumerate().map(|(at, (row, _))| ((row.peer(), row.path.as_str()), at)).collect();
    let main = |row: &Row<_>| {
        let status: &ProjectStatus = row.found.as_ref()?;
        position.get(&(row.peer(), status.git.as_ref()?.worktree_of.as_deref()?)).copied()
    };
    rows.sort_by_key(|(row, _)| (main(row).unwrap_or(position[&(row.peer(), row.path.as_str())]), main(row).is_some()));
    let cells = rows.iter().map(|(row, status)| {
        let git = status.git.as_ref();
        [
            if main(row).is_some() { "└ ".faint() + row.label() } else { row.label().strong() },
            status.version.as_deref().unwrap_or("-").plain(),
            git.map_or("-".to_owned(), branch).plain(),
            state(git),
            git.and_then(|git| git.last_commit.as_ref())
                .map_or("-".to_owned(), |last| short_age(last.age_seconds))
                .faint(),
            git.and_then(|git| git.last_fetch_age_seconds).map_or("-".to_owned(), short_age).faint(),
        ]
    });
    page.table(["PROJECT", "VERSION", "BRANCH", "STATE", "COMMIT", "FETCH"], cells);
}

fn show_card(page: &mut Page, row: &Row<ProjectStatus>, status: &ProjectStatus) {
    page.line(row.label().strong() + "  " + row.place(&row.path, page).faint());
    let git = status.git.as_ref();
    let following =
        |git: &State| git.upstream.as_ref().map(|upstream| format!(", following {upstream}")).unwrap_or_default();
    let last = git.and_then(|git| git.last_commit.as_ref());
    let fetched = |git: &State| git.last_fetch_age_seconds.map_or("never".to_owned(), ago);
    page.fields([
        (
            "version",
            status
                .version
                .as_ref()
                .zip(status.version_source.as_ref())
                .map(|(number, source)| format!("{number} ({source})")),
        ),
        ("branch", git.map(|git| branch(git) + &following(git))),
        ("state", Some(state(git).into_plain())),
        (
            "commit",
            last.map(|last| {
                format!("{} {} ({}, {})", abbreviated(&last.id), last.subject, last.author, ago(last.age_seconds))
            }),
        ),
        ("fetched", git.filter(|git| !git.remotes.is_empty()).map(fetched)),
        ("worktree of", git.and_then(|git| git.worktree_of.as_ref()).map(|main| row.place(main, page))),
    ]);
}

fn show_risks(page: &mut Page, row: &Row<ProjectStatus>, status: &ProjectStatus) {
    page.line(row.label().strong() + "  " + row.place(&row.path, page).faint());
    for risk in status.at_risk.iter().flatten() {
        let within = risk.within.as_ref().map(|place| format!("in {}: ", row.place(place, page))).unwrap_or_default();
        page.item("  - ".warn(), &format!("{within}{}", risk.detail));
    }
}

fn abbreviated(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}

fn branch(git: &State) -> String {
    let detached = || format!("detached {}", git.head.as_deref().map_or("?", abbreviated));
    git.branch.clone().unwrap_or_else(detached)
}

fn state(git: Option<&State>) -> Line {
    let Some(git) = git else { return "not under git".bad() };
    if git.bare {
        return "bare".faint();
    }
    let number = |number: Option<usize>, word: &str| {
        number.filter(|number| *number > 0).map(|number| format!("{number} {word}").warn())
    };
    let is_counted_ahead = |branch: &Option<String>| *branch == git.branch && git.ahead.is_some();
    let unpushed = git.unpushed.iter().filter(|place| !is_counted_ahead(&place.branch) && !git.remotes.is_empty());
    let unpushed: Vec<&str> = unpushed.map(|place| place.branch.as_deref().unwrap_or("HEAD")).collect();
    let parts = [
        git.operation.map(|operation| format!("{operation} in progress").bad()),
        Some(if git.dirty { git.changes().warn() } else { "clean".good() }),
        git.head.is_none().then(|| "no commits yet".faint()),
        number(git.ahead, "ahead"),
        number(git.behind, "behind"),
        git.upstream_gone.then(|| "upstream gone".warn()),
        git.remotes.is_empty().then(|| "no remote".warn()),
        (git.upstream.is_none() && git.branch.is_some() && !git.remotes.is_empty()).then(|| "no upstream".faint()),
        (!unpushed.is_empty()).then(|| format!("unpushed {}", some_of(&unpushed)).warn()),
        (git.stashes > 0).then(|| count(git.stashes, "stash").warn()),
    ];
    Line::join(parts.into_iter().flatten(), ", ")
}
