use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::text_args,
    config::WEB_TIMEOUT,
    error::{Code, Error, Result},
    search::web::{Backend, Engine, Link},
    sys::clock,
};

/// Search the web, once the wiki has no answer; exit 1 if nothing is found
///
/// It asks the first of Brave, Tavily, Exa and SearXNG that is set up, and the next if that one is out of quota or fails.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    query: text_args::Query,

    /// At most this many hits, up to 20
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u8).range(1..=20))]
    limit: u8,

    /// Ask only this one
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,

    /// How long each may take [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The one that answered.
    backend: Backend,
    hits: Vec<Link>,
    /// Those before it that did not.
    skipped: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SkippedBackend")]
struct Skipped {
    backend: Backend,
    error: Error,
}

impl Capability for Search {
    const NAME: &'static str = "web search";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["more"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("With BRAVE_API_KEY, or another back end's", "chime web search 'sqlite fts5 contentless delete'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        cx.authorize(Action::Search, "search the web", "chime web search")?;
        let (query, mut skipped) = (self.query.text()?, Vec::new());
        let work = cx.control(self.timeout.map_or_else(|| cx.settings.get(&WEB_TIMEOUT), Ok)?);
        let mut engines = Engine::configured(cx.settings)?;
        engines.retain(|engine| self.backend.is_none_or(|only| only == engine.backend));
        for engine in engines {
            cx.events.step("Searching", None);
            match engine.search(&query, self.limit.into(), work) {
                Ok(hits) => return Ok(Report { backend: engine.backend, hits, skipped }),
                Err(error) => skipped.push(Skipped { backend: engine.backend, error }),
            }
            cx.cancel.check()?;
        }
        let message = Vec::from_iter(skipped.iter().map(|it| it.error.message.as_str())).join("; ");
        let worst = Error::worst(skipped.into_iter().map(|it| it.error));
        Err(worst.map_or_else(|| self.not_set_up(), |worst| Error { message, ..worst }))
    }
}

impl Search {
    fn not_set_up(&self) -> Error {
        let backends = self.backend.as_ref().map_or(clap::ValueEnum::value_variants(), std::slice::from_ref);
        let variables = Vec::from_iter(backends.iter().map(|backend| backend.variable())).join(" or ");
        let message =
            self.backend.map_or("no search back end is set up".to_owned(), |it| format!("{it} is not set up"));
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
        page.line(
            format!("{} {}", if self.hits.is_empty() { "nothing found by" } else { "from" }, self.backend).faint(),
        );
        self.skipped.iter().for_each(|it| page.aside(&format!("note: {}; {}\n", it.error, it.error.hint)));
    }
}
