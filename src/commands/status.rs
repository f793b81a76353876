use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use serde_json::json;

use super::{
    peers::{Answer, Peers},
    survey::{self, Choice, Row},
};
use crate::{
    capability::{Capability, Context, Effect, Exposure, Line, Page, Render, Tint, Verdict},
    error::Result,
    git::State,
    risk::{self, Risk},
    sys::{
        clock::{Time, ago, short_age},
        paths,
        words::{count, some_of},
    },
    toolchain::Package,
};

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
    /// With --all it covers both the registry and ~/Developer. Ignored files are not examined.
    #[arg(long)]
    at_risk: bool,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    peers: Peers,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<ProjectStatus>>,
    /// How many projects were chosen, before --attention or --at-risk left some out.
    examined: usize,
    #[serde(flatten)]
    coverage: Option<Coverage>,
    #[serde(skip)]
    is_filtered: bool,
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
    /// Always false.
    ignored_files_examined: bool,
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
}

impl Capability for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Read;
    const EXPOSURE: Exposure = Exposure::UpFront;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("What needs attention under a folder?", "chime status --root ~/src --attention"),
        ("Can I wipe this laptop?", "chime status --all --at-risk"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let now = Time::now()?;
        let selection = self.peers.select(&self.choice, self.at_risk, cx)?;
        let listed: HashSet<&Path> = selection.projects.iter().map(|project| project.path.as_path()).collect();
        let locally = || {
            survey::examine(&selection.projects, cx, |project, folder| {
                let git = folder.repo().map(|repo| State::read(repo, now)).transpose()?;
                let (version, version_source) =
                    project.version(folder, &Package::find(folder))?.map(|it| (it.number, it.source)).unzip();
                let at_risk = self.at_risk.then(|| risk::assess(folder, &|path| listed.contains(path))).transpose()?;
                let needs_attention = git.as_ref().is_none_or(State::needs_attention);
                Ok(ProjectStatus { version, version_source, git, needs_attention, at_risk })
            })
        };
        let arguments = json!({"attention": self.attention, "atRisk": self.at_risk});
        let (mut projects, answers) = self.peers.beside("status", arguments, &self.choice, cx, locally)?;
        projects.retain(|row| {
            row.found.as_ref().is_none_or(|status| match &status.at_risk {
                Some(risks) => !risks.is_empty(),
                None => status.needs_attention || !self.attention,
            })
        });
        let texts = |paths: &[std::path::PathBuf]| paths.iter().map(|path| paths::text(path)).collect();
        let mut coverage = self.at_risk.then(|| Coverage {
            looked_in: texts(&selection.looked_in),
            not_examined: texts(&selection.loose),
            ignored_files_examined: false,
        });
        let mut examined = selection.projects.len();
        for Answer { peer, projects: rows, rest } in answers {
            let (theirs, their_coverage) = rest.map_or((0, None), |it: Extent| (it.examined as usize, it.coverage));
            examined += theirs.max(rows.len());
            projects.extend(rows);
            if let Some((ours, theirs)) = coverage.as_mut().zip(their_coverage) {
                ours.looked_in.extend(theirs.looked_in.iter().map(|path| format!("{peer}:{path}")));
                ours.not_examined.extend(theirs.not_examined.iter().map(|path| format!("{peer}:{path}")));
            }
        }
        Ok(Report { projects, examined, coverage, is_filtered: self.attention })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let answer =
            if self.coverage.is_some() { survey::gate(self.examined, self.projects.is_empty()) } else { Verdict::Yes };
        survey::verdict(&self.projects, answer)
    }

    fn text(&self, page: &mut Page) {
        let rows: Vec<_> = survey::found(&self.projects).collect();
        match (rows.as_slice(), &self.coverage) {
            _ if self.examined == 0 => survey::show_none(page),
            (_, Some(_)) => rows.iter().for_each(|(row, status)| show_risks(page, row, status)),
            ([(row, status)], None) if self.examined == 1 => show_card(page, row, status),
            (_, None) => show_table(page, rows.clone()),
        }
        survey::show_errors(page, &self.projects);
        if self.examined == 0 {
            return;
        }
        let all = count(self.examined, "project");
        let unread = match self.projects.len() - rows.len() {
            0 => String::new(),
            unread => format!(", {unread} not read"),
        };
        if let Some(coverage) = &self.coverage {
            let list = |page: &Page, paths: &[String]| paths.iter().map(|path| page.path(path)).collect::<Vec<_>>();
            page.gap();
            page.line(format!("{all}: {} at risk{unread}", rows.len()).strong());
            page.paragraph(&format!(
                "Looked in {}. Ignored files were not examined.",
                list(page, &coverage.looked_in).join(", ")
            ));
            if !coverage.not_examined.is_empty() {
                page.paragraph(&format!(
                    "In no project, and so not examined: {}.",
                    list(page, &coverage.not_examined).join(", ")
                ));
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
