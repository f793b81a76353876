//! `chime web search`: searches the web through the first back end that answers.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::text_args,
    config::WEB_TIMEOUT,
    error::{Code, Error, Result},
    search::web::{Backend, SearchClient, SearchResult},
    sys::clock,
};

/// Search the web, if the wiki has no answer; exit 1 if nothing is found
///
/// Uses the first of Brave, Tavily, Exa and SearXNG that is set up, and tries the next if that one is out of quota or
/// fails.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// Show at most N hits, up to 20
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u8).range(1..=20))]
    limit: u8,

    /// Use only this search provider
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,

    /// The time limit for each search provider [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The back end that answered.
    backend: Backend,
    hits: Vec<SearchResult>,
    /// The back ends that were tried first and failed.
    skipped: Vec<SkippedBackend>,
}

#[derive(Serialize, JsonSchema)]
struct SkippedBackend {
    backend: Backend,
    error: Error,
}

impl Capability for Search {
    const NAME: &'static str = "web search";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Search, with BRAVE_API_KEY or another back end's key set",
        "chime web search 'sqlite fts5 contentless delete'",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        cx.authorize(Action::Search, "search the web", "chime web search")?;
        let query = self.query.text()?;
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&WEB_TIMEOUT), Ok)?;
        let control = cx.control(timeout);
        let mut clients = SearchClient::configured(cx.settings)?;
        clients.retain(|client| self.backend.is_none_or(|only| only == client.backend));

        let mut skipped = Vec::new();
        for client in clients {
            cx.events.start_step("Searching", None);
            match client.search(&query, self.limit.into(), control) {
                Ok(hits) => return Ok(Report { backend: client.backend, hits, skipped }),
                Err(error) => skipped.push(SkippedBackend { backend: client.backend, error }),
            }
            cx.cancel.check()?;
        }

        let messages: Vec<&str> = skipped.iter().map(|failure| failure.error.message.as_str()).collect();
        let message = messages.join("; ");
        match Error::worst(skipped.into_iter().map(|failure| failure.error)) {
            Some(worst) => Err(Error { message, ..worst }),
            None => Err(self.no_backend_error()),
        }
    }
}

impl Search {
    fn no_backend_error(&self) -> Error {
        let backends = self.backend.as_ref().map_or(clap::ValueEnum::value_variants(), std::slice::from_ref);
        let variables = backends.iter().map(|backend| backend.env_variable()).collect::<Vec<_>>().join(" or ");
        let message = match self.backend {
            Some(backend) => format!("{backend} is not set up"),
            None => "no search back end is set up".to_owned(),
        };
        Error::new(Code::NoBackend, message, format!("set {variables}, in the environment or in ~/.chime/env"))
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.hits.is_empty()).into()
    }

    fn text(&self, page: &mut Page) {
        for hit in &self.hits {
            page.line(hit.title.strong());
            page.line("  ".plain() + hit.url.command());
            page.block("  ", &hit.snippet);
            page.gap();
        }
        let label = if self.hits.is_empty() { "nothing found by" } else { "from" };
        page.line(format!("{label} {}", self.backend).faint());
        for SkippedBackend { error, .. } in &self.skipped {
            page.write_stderr(&format!("note: {error}; {}\n", error.hint));
        }
    }
}
