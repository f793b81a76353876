//! `chime index search`: searches the code of one project, or of all that have an index.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{EmbeddingsArg, ProjectArg};
use crate::{
    agent::{CurrentTurn, RunCap},
    capability::{Action, Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::text_args,
    error::{Code, Error, Result},
    search::index::{self, Filter, Hit, Index, Lookup, Ranking, SearchRequest, SkipReason, VectorState, normalize_tag},
    sys::{paths, task_control::TaskControl, words::abbreviated_list},
};

/// The time limit for embedding the query. It is short, because a search can fall back on keywords.
const EMBEDDING_TIMEOUT: Duration = Duration::from_secs(20);
const DEFAULT_LIMIT: usize = 8;

/// Find code by meaning or name; exit 1 if nothing matches
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// Show at most N hits [default: 8]
    #[arg(long, value_name = "N", value_parser = crate::config::parse_count)]
    limit: Option<usize>,

    /// Limit to this folder, file or glob, from the project root
    #[arg(long, value_hint = clap::ValueHint::AnyPath)]
    path: Vec<String>,

    /// Limit to folders with any of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    include_tag: Vec<String>,

    /// Skip folders with these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    exclude_tag: Vec<String>,

    /// Search every indexed project
    #[arg(long, conflicts_with = "project")]
    all: bool,

    #[command(flatten)]
    project: ProjectArg,

    /// The ranking method
    #[arg(long, default_value = "both")]
    ranking: Ranking,

    #[command(flatten)]
    embeddings: EmbeddingsArg,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    hits: Vec<Hit>,
    /// The ranking that was actually used.
    ranking: Ranking,
    /// The state of the index's vectors. With --all, the worst state of any project.
    vectors: VectorState,
    /// Notes on what was not searched or is missing, and how to fix that.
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
    const SECONDARY: &'static [&'static str] = &["limit", "include_tag", "exclude_tag", "all", "project"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Find code by what it does", "chime index search 'retry a failed upload'"),
        (
            "Search all projects, and skip code tagged as legacy",
            "chime index search 'parse a duration' --all --exclude-tag legacy",
        ),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let query = &self.query.text()?;
        let (projects, mut failure) = if self.all {
            self.look_up_all(query, cx)?
        } else {
            (vec![self.look_up(self.project.root(cx)?, query, cx)?], None)
        };

        let mut notices = self.check_filters(&projects, cx)?;
        for lookup in &projects {
            notices.extend(self.vector_notice(lookup));
        }

        let hits = index::top_hits(&projects, query, self.limit.unwrap_or(DEFAULT_LIMIT), self.all);
        for lookup in &projects {
            let skipped = self.skipped_paths(lookup, hits.is_empty(), cx);
            if hits.is_empty() && skipped.contains_key(&SkipReason::Unreadable) {
                let message = "nothing fits, but some paths cannot be read";
                failure.get_or_insert(Error::new(Code::Incomplete, message, "make them readable, and search again"));
            }
            notices.extend(
                skipped.iter().map(|(reason, paths)| format!("not searched ({reason}): {}", abbreviated_list(paths))),
            );
        }

        if hits.is_empty() && index::may_be_in_data(query) {
            notices.push("long runs of numbers and encoded data are not indexed; try grep".to_owned());
        }

        let used_vectors = projects.iter().any(|lookup| lookup.used_vectors);
        if self.ranking == Ranking::Vectors && !used_vectors && !projects.iter().all(Lookup::is_empty) {
            let no_vectors = || Error::new(Code::NoModel, "there are no vectors to rank by", "run `chime index build`");
            return Err(projects.into_iter().find_map(|lookup| lookup.failure).unwrap_or_else(no_vectors));
        }
        Ok(Report {
            hits,
            ranking: if used_vectors { self.ranking } else { Ranking::Keywords },
            vectors: projects.iter().map(|lookup| lookup.coverage.vectors).max().unwrap_or(VectorState::Missing),
            notices,
            failure,
        })
    }
}

impl Search {
    /// Returns a note on why a project's vectors were unused or incomplete, unless only keywords were asked for.
    fn vector_notice(&self, lookup: &Lookup) -> Option<String> {
        if self.ranking == Ranking::Keywords {
            return None;
        }
        let notice = match &lookup.failure {
            Some(error) => format!("only keywords rank, as {error}; {}", error.hint),
            None => lookup.coverage.notice.clone()?,
        };
        let prefix = if self.all { paths::file_name(&lookup.root) + ": " } else { String::new() };
        Some(prefix + &notice)
    }

    /// Searches one project. If the embedding model is unavailable, the search falls back on keywords.
    fn look_up(&self, root: PathBuf, query: &str, cx: &Context) -> Result<Lookup> {
        let filter = self.filter(&root, cx);
        let scope = super::scope(root, cx)?;
        let mut index = Index::open(&scope.root, cx.settings, cx.cancel)?;
        index.is_elsewhere = super::is_elsewhere(&scope.root);
        let (mut embedder, model_error) = match index.embedder(self.embeddings.embeddings, cx.settings) {
            Err(error) if error.code.exit_code() == Code::NoModel.exit_code() => (None, Some(error)),
            embedder => (embedder?, None),
        };
        if let Some(embedder) = &mut embedder {
            embedder.cap = cx.state.get::<RunCap>().get();
            if cx.caller != Caller::User {
                let turn = cx.state.get::<CurrentTurn>().lock().clone();
                embedder.turn_budget = turn.map(|turn| turn.budget.without_parent_allowance());
            }
        }

        let control = super::model_control(cx)?;
        let control = TaskControl { timeout: control.timeout.min(EMBEDDING_TIMEOUT), ..control };
        let request = SearchRequest { query, ranking: self.ranking, filter: &filter };
        let mut lookup = index.look_up(&request, &scope, embedder, control)?;
        lookup.failure = lookup.failure.or(model_error);
        Ok(lookup)
    }

    /// Searches every project that has an index, except subagents' copies. Also returns the worst error, since a
    /// project that cannot be searched makes the result incomplete. A project whose folder is gone only gets a warning.
    fn look_up_all(&self, query: &str, cx: &Context) -> Result<(Vec<Lookup>, Option<Error>)> {
        cx.authorize(Action::Search, "read a project's code", "chime index")?;
        let roots = Index::roots(cx.settings, cx.cancel)?;
        if roots.is_empty() {
            return Err(Error::new(Code::NoSelection, "no project has an index yet", "run `chime index build` in one"));
        }

        let mut projects = Vec::new();
        let mut failures = Vec::new();
        let jobs_folder = paths::canonical_or_same(&cx.settings.data_path("jobs")?);
        for root in roots.into_iter().filter(|root| !root.as_ref().is_ok_and(|root| root.starts_with(&jobs_folder))) {
            match root.and_then(|root| self.look_up(root, query, cx)) {
                Ok(lookup) => projects.push(lookup),
                Err(error) => {
                    cx.cancel.check()?;
                    cx.events.warn(&format!("{error}; {}", error.hint));
                    if error.code != Code::MissingFolder {
                        failures.push(error);
                    }
                }
            }
        }
        let incomplete =
            |worst: Error| if worst.code.exit_code() < 3 { Error { code: Code::Incomplete, ..worst } } else { worst };
        Ok((projects, Error::worst(failures).map(incomplete)))
    }

    /// Builds the filter. A path that starts with `.` or `..` is relative to the current folder, if that is in the
    /// project.
    fn filter(&self, root: &Path, cx: &Context) -> Filter {
        let from_root = |given: &String| {
            let is_from_here = Path::new(given).starts_with(".") || given.starts_with("..");
            let here = paths::canonical_or_same(cx.folder);
            let base = if is_from_here && here.starts_with(root) { &here } else { root };
            let path = paths::resolve_symlinks(&paths::resolve(Path::new(given), base, cx.settings.home().ok()));
            paths::to_text(path.strip_prefix(root).unwrap_or(&path))
        };
        let tags = |given: &[String]| given.iter().map(|tag| normalize_tag(tag)).collect();
        let paths = self.path.iter().map(from_root).collect();
        Filter { paths, include_tags: tags(&self.include_tag), exclude_tags: tags(&self.exclude_tag) }
    }

    /// Returns the paths that were not searched although no rule of the user's excludes them. If there are hits,
    /// returns only those that are unreadable or too large.
    fn skipped_paths(&self, lookup: &Lookup, has_no_hit: bool, cx: &Context) -> BTreeMap<SkipReason, Vec<String>> {
        let patterns = self.filter(&lookup.root, cx).paths;
        let mut by_reason: BTreeMap<SkipReason, Vec<String>> = BTreeMap::new();
        for (reason, path) in &lookup.refreshed.skipped {
            let is_reported = match reason {
                SkipReason::Unreadable | SkipReason::TooLarge => true,
                SkipReason::Secret | SkipReason::Generated | SkipReason::Binary => has_no_hit,
                SkipReason::Link | SkipReason::NestedRepository => has_no_hit,
                _ => false,
            };
            if is_reported
                && (patterns.is_empty() || patterns.iter().any(|pattern| Filter::path_matches(pattern, path)))
            {
                let shown = if self.all { paths::to_text(&lookup.root.join(path)) } else { path.clone() };
                by_reason.entry(*reason).or_default().push(shown);
            }
        }
        for paths in by_reason.values_mut() {
            paths.sort();
        }
        by_reason
    }

    /// Returns notes on unknown excluded tags, and on why no file was searched if none was. An unknown included tag is
    /// an error, because it can match nothing.
    fn check_filters(&self, projects: &[Lookup], cx: &Context) -> Result<Vec<String>> {
        let known_tags = || projects.iter().flat_map(|lookup| lookup.refreshed.tags.0.keys()).map(String::as_str);
        let unknown_tag_error = |tag: &String| {
            let is_known = known_tags().any(|known| known == normalize_tag(tag));
            (!is_known).then(|| Error::unknown(Code::UnknownTag, "tag", tag, known_tags(), "see `chime index tags`"))
        };
        if let Some(error) = self.include_tag.iter().find_map(unknown_tag_error) {
            return Err(error);
        }

        let errors = self.exclude_tag.iter().filter_map(unknown_tag_error);
        let mut notices: Vec<String> = errors.map(|error| format!("{error}; {}", error.hint)).collect();
        if projects.iter().all(Lookup::is_empty) {
            notices.push(self.explain_no_files(projects, cx));
        }
        Ok(notices)
    }

    /// Explains why the search had no file to look at.
    fn explain_no_files(&self, projects: &[Lookup], cx: &Context) -> String {
        if self.path.is_empty() && self.include_tag.is_empty() && self.exclude_tag.is_empty() {
            return "no file is indexed; `chime index status` says why".to_owned();
        }
        for lookup in projects {
            let patterns = self.filter(&lookup.root, cx).paths;
            let is_requested = |path: &str| {
                patterns.iter().any(|pattern| {
                    let is_inside_folder = path.ends_with('/') && format!("{pattern}/").starts_with(path);
                    is_inside_folder || Filter::path_matches(pattern, path)
                })
            };
            if let Some((reason, path)) = lookup.refreshed.skipped.iter().filter(|(_, path)| is_requested(path)).min() {
                return format!("{path} is left out ({reason})");
            }
        }
        "no indexed file passes those filters".to_owned()
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().map_or((!self.hits.is_empty()).into(), Verdict::Incomplete)
    }

    fn model_text(&self) -> Option<String> {
        let hits = if self.hits.is_empty() { "No matches.\n".to_owned() } else { Page::plain(&|page| self.text(page)) };
        let notices: String = self.notices.iter().map(|notice| format!("[For the person: {notice}]\n")).collect();
        Some((hits + &notices).trim_end().to_owned())
    }

    fn text(&self, page: &mut Page) {
        if self.hits.is_empty() {
            page.write_stderr("Nothing fits.\n");
        }
        for hit in &self.hits {
            let path = hit
                .project
                .as_ref()
                .map_or_else(|| hit.path.clone(), |root| page.path(Path::new(root).join(&hit.path)));
            let location = format!("{path}:{}-{}", hit.start_line, hit.end_line);
            page.gap();
            page.line(location.command() + "  " + hit.symbol.as_deref().unwrap_or_default().strong());
            let width = hit.end_line.to_string().len();
            for (line, number) in hit.snippet.lines().zip(hit.snippet_line..) {
                page.labelled(format!("  {number:>width$}  ").faint(), line);
            }
        }
        for notice in &self.notices {
            page.write_stderr(&format!("note: {notice}\n"));
        }
    }
}
