use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Embeddings, ProjectArg};
use crate::{
    agent::{CurrentTurn, RunCap},
    capability::{Action, Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::text_args,
    error::{Code, Error, Result},
    search::index::{self, Filter, Found, Hit, Index, Ranking, Reason, VectorState, tag_name},
    sys::{paths, task_control::TaskControl, words::some_of},
};

/// A search that has keywords to fall back on should not wait long for a server.
const TIMEOUT: Duration = Duration::from_secs(20);

/// Find code by what it does, or by a name; exit 1 if nothing fits
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// At most this many hits [default: 8]
    #[arg(long, value_name = "N", value_parser = crate::config::parse_count)]
    limit: Option<usize>,

    /// Only this folder, file or glob, from the project's root
    #[arg(long, value_hint = clap::ValueHint::AnyPath)]
    path: Vec<String>,

    /// Only the folders with one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    include_tag: Vec<String>,

    /// Not the folders with these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    exclude_tag: Vec<String>,

    /// Every project that has an index
    #[arg(long, conflicts_with = "project")]
    all: bool,

    #[command(flatten)]
    which: ProjectArg,

    /// What to rank by
    #[arg(long, default_value = "both")]
    ranking: Ranking,

    #[command(flatten)]
    embeddings: Embeddings,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    /// What the hits were ranked by.
    ranking: Ranking,
    /// With --all, the worst of any project.
    vectors: VectorState,
    /// What is missing, and how to get it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Capability for Search {
    const NAME: &'static str = "index search";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().up_front_when_coding().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["more", "ranking", "embeddings"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Where does that happen?", "chime index search 'retry a failed upload'"),
        (
            "In all your projects, but not in old code",
            "chime index search 'parse a duration' --all --exclude-tag legacy",
        ),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let query = &self.query.text()?;
        let (projects, mut failure) = match self.all {
            true => self.everywhere(query, cx)?,
            false => (vec![self.look_up(self.which.named(cx)?, query, cx)?], None),
        };
        let mut notices = self.slips(&projects, cx)?;
        for found in &projects {
            let unused = found.failure.as_ref().map(|why| format!("only keywords rank, as {why}; {}", why.hint));
            let notice = unused.or(found.coverage.notice.clone()).filter(|_| self.ranking != Ranking::Keywords);
            let place = if self.all { paths::name(&found.root) + ": " } else { String::new() };
            notices.extend(notice.map(|notice| place + &notice));
        }
        let hits = index::best(&projects, query, self.limit.unwrap_or(8), self.all);
        for found in &projects {
            let left_out = self.left_out(found, hits.is_empty(), cx);
            if hits.is_empty() && left_out.contains_key(&Reason::Unreadable) {
                let message = "nothing fits, but some paths cannot be read";
                failure.get_or_insert(Error::new(Code::Incomplete, message, "make them readable, and search again"));
            }
            notices
                .extend(left_out.iter().map(|(reason, paths)| format!("not searched ({reason}): {}", some_of(paths))));
        }
        let used_vectors = projects.iter().any(|found| found.used_vectors);
        if self.ranking == Ranking::Vectors && !used_vectors && !projects.iter().all(Found::is_empty) {
            let none = || Error::new(Code::NoModel, "there are no vectors to rank by", "run `chime index build`");
            return Err(projects.into_iter().find_map(|found| found.failure).unwrap_or_else(none));
        }
        Ok(Report {
            hits,
            ranking: if used_vectors { self.ranking } else { Ranking::Keywords },
            vectors: projects.iter().map(|found| found.coverage.vectors).max().unwrap_or(VectorState::Missing),
            notices,
            failure,
        })
    }
}

impl Search {
    fn look_up(&self, root: PathBuf, query: &str, cx: &Context) -> Result<Found> {
        let (filter, scope) = (self.filter(&root, cx), super::scope(root, cx)?);
        let mut index = Index::open(&scope.root, cx.settings, cx.cancel)?;
        index.is_elsewhere = super::is_elsewhere(&scope.root);
        let (mut embedder, unusable) = match index.embedder(self.embeddings.embeddings, cx.settings) {
            Err(error) if error.code.exit_code() == Code::NoModel.exit_code() => (None, Some(error)),
            embedder => (embedder?, None),
        };
        if let Some(embedder) = &mut embedder {
            let sponsor = cx.state.get::<CurrentTurn>().current().clone().filter(|_| cx.caller != Caller::Person);
            (embedder.cap, embedder.purse) =
                (cx.state.get::<RunCap>().get(), sponsor.map(|it| it.budget.keeping_nothing_back()));
        }
        let work = super::work(cx)?;
        let work = TaskControl { timeout: work.timeout.min(TIMEOUT), ..work };
        let mut found = index.look_up((query, self.ranking, &filter), &scope, embedder, work)?;
        found.failure = found.failure.or(unusable);
        Ok(found)
    }

    /// A project that cannot be searched leaves the answer incomplete. One that is gone does not.
    fn everywhere(&self, query: &str, cx: &Context) -> Result<(Vec<Found>, Option<Error>)> {
        cx.authorize(Action::Search, "read a project's code", "chime index")?;
        let (roots, mut projects, mut failures) = (Index::roots(cx.settings, cx.cancel)?, Vec::new(), Vec::new());
        if roots.is_empty() {
            return Err(Error::new(Code::NoSelection, "no project has an index yet", "run `chime index build` in one"));
        }
        let copies = paths::canonical_or_same(&cx.settings.data_path("jobs")?);
        for root in roots.into_iter().filter(|root| !root.as_ref().is_ok_and(|root| root.starts_with(&copies))) {
            match root.and_then(|root| self.look_up(root, query, cx)) {
                Ok(found) => projects.push(found),
                Err(error) => {
                    cx.cancel.check()?;
                    cx.events.warn(&format!("{error}; {}", error.hint));
                    failures.extend((error.code != Code::MissingFolder).then_some(error));
                }
            }
        }
        let incomplete =
            |worst: Error| if worst.code.exit_code() < 3 { Error { code: Code::Incomplete, ..worst } } else { worst };
        Ok((projects, Error::worst(failures).map(incomplete)))
    }

    fn filter(&self, root: &Path, cx: &Context) -> Filter {
        let from_root = |written: &String| {
            let is_from_here = Path::new(written).starts_with(".") || written.starts_with("..");
            let here = paths::canonical_or_same(cx.folder);
            let base = if is_from_here && here.starts_with(root) { &here } else { root };
            let path = paths::resolve_symlinks(&paths::resolve(Path::new(written), base, cx.settings.home().ok()));
            paths::text(path.strip_prefix(root).unwrap_or(&path))
        };
        let tags = |written: &[String]| written.iter().map(|tag| tag_name(tag)).collect();
        let paths = self.path.iter().map(from_root).collect();
        Filter { paths, include_tags: tags(&self.include_tag), exclude_tags: tags(&self.exclude_tag) }
    }

    /// The paths that no rule of the person's excludes and that the index lacks. With hits, only trouble is named.
    fn left_out(&self, found: &Found, has_no_hit: bool, cx: &Context) -> BTreeMap<Reason, Vec<String>> {
        let wanted = self.filter(&found.root, cx).paths;
        let mut by_reason: BTreeMap<Reason, Vec<String>> = BTreeMap::new();
        for (reason, path) in &found.refreshed.left_out {
            let is_named = match reason {
                Reason::Unreadable | Reason::TooLarge => true,
                Reason::Secret | Reason::Link | Reason::NestedRepository | Reason::Binary => has_no_hit,
                _ => false,
            };
            if is_named && (wanted.is_empty() || wanted.iter().any(|it| Filter::names(it, path))) {
                let shown = if self.all { paths::text(&found.root.join(path)) } else { path.clone() };
                by_reason.entry(*reason).or_default().push(shown);
            }
        }
        by_reason.values_mut().for_each(|paths| paths.sort());
        by_reason
    }

    /// A tag to keep that no folder has is an error, as it could only give nothing.
    fn slips(&self, projects: &[Found], cx: &Context) -> Result<Vec<String>> {
        let known = || projects.iter().flat_map(|found| found.refreshed.tags.0.keys()).map(String::as_str);
        let slip = |tag: &String| {
            let is_known = known().any(|known| known == tag_name(tag));
            (!is_known).then(|| Error::unknown(Code::UnknownTag, "tag", tag, known(), "see `chime index tags`"))
        };
        self.include_tag.iter().find_map(slip).map_or(Ok(()), Err)?;
        let why_not = |found: &Found| {
            let wanted = self.filter(&found.root, cx).paths;
            let is_meant = |path: &str| {
                wanted
                    .iter()
                    .any(|it| path.ends_with('/') && format!("{it}/").starts_with(path) || Filter::names(it, path))
            };
            let (reason, path) = found.refreshed.left_out.iter().filter(|(_, path)| is_meant(path)).min()?;
            Some(format!("{path} is left out ({reason})"))
        };
        let nothing = || match self.path.len() + self.include_tag.len() + self.exclude_tag.len() {
            0 => "no file is indexed; `chime index status` says why".to_owned(),
            _ => projects.iter().find_map(why_not).unwrap_or_else(|| "no indexed file passes those filters".to_owned()),
        };
        let slips = self.exclude_tag.iter().filter_map(slip).map(|slip| format!("{slip}; {}", slip.hint));
        Ok(slips.chain(projects.iter().all(Found::is_empty).then(nothing)).collect())
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
    }

    fn text(&self, page: &mut Page) {
        if self.hits.is_empty() {
            page.aside("Nothing fits.\n");
        }
        for hit in &self.hits {
            let path = hit
                .project
                .as_ref()
                .map_or_else(|| hit.path.clone(), |root| page.path(Path::new(root).join(&hit.path)));
            let place = format!("{path}:{}-{}", hit.start_line, hit.end_line);
            page.gap();
            page.line(place.command() + "  " + hit.symbol.as_deref().unwrap_or_default().strong());
            let width = hit.end_line.to_string().len();
            for (line, number) in hit.snippet.lines().zip(hit.snippet_line..) {
                page.labelled(format!("  {number:>width$}  ").faint(), line);
            }
        }
        self.notices.iter().for_each(|notice| page.aside(&format!("note: {notice}\n")));
    }
}
