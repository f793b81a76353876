//! `chime ping`: makes one tiny model call to each backend, to check that it works.

use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    llm::{
        Backend, Message, OutputLimit, Request, Tier,
        spend::{Budget, Usd},
    },
    sys::clock,
};

const PING_MAX_TOKENS: u64 = 64;

/// Check that a backend works by making one tiny call
///
/// The call goes to the cheap tier unless you pass --tier or --model.
#[derive(clap::Args)]
pub struct Ping {
    /// The backends to check [default: the one in use]
    backends: Vec<String>,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    backends: Vec<Row>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    backend: String,
    ok: bool,
    model: Option<String>,
    latency_ms: Option<u64>,
    cost_usd: Usd,
    error: Option<Error>,
}

impl Capability for Ping {
    const NAME: &'static str = "ping";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Check the backend in use", "chime ping"), ("Check two backends", "chime ping anthropic gemini")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut names = Vec::new();
        for name in self.flags.backend.iter().chain(&self.backends) {
            names.push(Backend::choose(Some(name), cx.settings)?.name);
        }
        if names.is_empty() {
            names.push(Backend::choose(None, cx.settings)?.name);
        }

        // All the calls share one budget, which is opened for the first backend that is ready.
        let mut budget = None;
        let mut rows = Vec::new();
        for name in names {
            let mut flags = self.flags.clone();
            flags.backend = Some(name.clone());
            flags.tier = flags.tier.or(Some(Tier::Cheap));

            let mut row = Row { backend: name, ..Row::default() };
            match ping(flags, &mut budget, &mut row, cx) {
                Ok(()) => row.ok = true,
                Err(error) => row.error = Some(error),
            }
            rows.push(row);
        }
        Ok(Report { backends: rows })
    }
}

/// Calls one backend and fills in `row`. The model and the cost are recorded even if the call fails.
fn ping(flags: ModelFlags, budget: &mut Option<Budget>, row: &mut Row, cx: &Context) -> Result<()> {
    let mut setup = ModelSetup::resolve(flags, cx)?;
    let mut candidates = setup.unrouted_candidates(cx.settings)?;
    let budget = match budget {
        Some(budget) => budget,
        None => budget.insert(setup.new_budget(None, cx)?),
    };

    let messages = [Message::user("Reply with one word: pong")];
    let (OutputLimit::Exactly(limit) | OutputLimit::UpTo(limit)) = setup.output_limit;
    let output_limit = OutputLimit::Exactly(PING_MAX_TOKENS.min(limit));
    let request = Request { system: "", tools: &[], messages: &messages, output_limit, effort: setup.effort };
    let spent_before = budget.spent();
    let started = Instant::now();
    let result = setup.client(budget, cx).complete(&mut candidates, request, false);

    row.model = Some(candidates.remove(0));
    row.cost_usd = Usd::from_dollars(budget.spent().dollars() - spent_before.dollars());
    result?;
    row.latency_ms = Some(clock::millis(started.elapsed()));
    Ok(())
}

impl Render for Report {
    /// Treats a provider that is down as a failed check, as `chime health` does for a site. Any other error, such as a
    /// missing key, makes the result incomplete.
    fn verdict(&self) -> Verdict {
        let errors =
            self.backends.iter().filter_map(|row| row.error.clone()).filter(|error| error.code != Code::ProviderFailed);
        match Error::worst(errors) {
            Some(error) => Verdict::Incomplete(error),
            None => self.backends.iter().all(|row| row.ok).into(),
        }
    }

    fn text(&self, page: &mut Page) {
        let cells = |row: &Row| {
            let detail = match &row.error {
                Some(error) => format!("{error}; {}", error.hint),
                None => format!("{} ms, {}", row.latency_ms.unwrap_or(0), row.cost_usd),
            };
            [
                row.backend.strong(),
                if row.ok { "ok".good() } else { "failed".bad() },
                row.model.as_deref().unwrap_or("").plain(),
                detail.plain(),
            ]
        };
        page.table(["BACKEND", "RESULT", "MODEL", "DETAIL"], self.backends.iter().map(cells));
    }
}
