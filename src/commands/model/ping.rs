use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    llm::{
        Backend, Message, Request, Tier,
        spend::{Budget, Usd},
    },
    sys::clock,
};

const MAX_TOKENS: u64 = 64;

/// Make one tiny call to see that a backend works
///
/// It asks the cheap tier, unless told otherwise.
#[derive(clap::Args)]
pub struct Ping {
    /// The backends to try [default: the one in use]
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
        &[("Try the backend in use", "chime ping"), ("Try two", "chime ping anthropic gemini")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut wanted: Vec<Option<&str>> =
            self.flags.backend.iter().chain(&self.backends).map(|name| Some(name.as_str())).collect();
        if wanted.is_empty() {
            wanted.push(None);
        }
        let names =
            wanted.into_iter().map(|name| Ok(Backend::choose(name, cx.settings)?.name)).collect::<Result<Vec<_>>>()?;
        let mut budget = None;
        let row = |backend: String| {
            let (mut flags, mut row) = (self.flags.clone(), Row { backend: backend.clone(), ..Row::default() });
            (flags.backend, flags.tier) = (Some(backend), flags.tier.or(Some(Tier::Cheap)));
            let error = call(flags, &mut budget, &mut row, cx).err();
            Row { ok: error.is_none(), error, ..row }
        };
        Ok(Report { backends: names.into_iter().map(row).collect() })
    }
}

fn call(flags: ModelFlags, budget: &mut Option<Budget>, row: &mut Row, cx: &Context) -> Result<()> {
    let mut setup = ModelSetup::ready(flags, cx)?;
    let mut candidates = setup.unrouted_candidates(cx.settings)?;
    let budget = match budget {
        Some(budget) => budget,
        None => budget.insert(setup.budget(None, cx)?),
    };
    let (before, messages) = (budget.spent(), [Message::User("Reply with one word: pong".to_owned())]);
    let request = Request { system: "", tools: &[], messages: &messages, max_tokens: MAX_TOKENS.min(setup.max_tokens) };
    let started = Instant::now();
    let answer = setup.client(budget, cx).ask(&mut candidates, request, false);
    (row.model, row.cost_usd) =
        (Some(candidates.remove(0)), Usd::from_dollars(budget.spent().dollars() - before.dollars()));
    answer.map(|_| row.latency_ms = Some(clock::millis(started.elapsed())))
}

impl Render for Report {
    /// As for a site, a provider that is down is a plain no.
    fn verdict(&self) -> Verdict {
        let errors =
            self.backends.iter().filter_map(|row| row.error.clone()).filter(|error| error.code != Code::ProviderFailed);
        Error::worst(errors).map_or_else(|| self.backends.iter().all(|row| row.ok).into(), Verdict::Incomplete)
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
