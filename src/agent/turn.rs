//! The loop: ask, run the calls, feed the results back. It knows no provider.

use std::{collections::HashMap, thread};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    Setup, compaction, prompt,
    session::{Content, Session},
    toolbox::{self, Finished, Resolved},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::{Answer, Call, Client, Request, Stop, Tier, Tool, Usage, route},
    spend::Usd,
    sys::words,
};

const MAX_REPEATS: usize = 5;
const MAX_AT_ONCE: usize = 8;
/// Of the context, at which the history is summarised.
const FULL_PERCENT: u64 = 80;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnReport {
    /// The last that the model said.
    pub text: String,
    pub session: String,
    pub backend: String,
    pub tier: Tier,
    pub model: String,
    pub tool_calls: Vec<CallReport>,
    /// The calls that needed a person's consent, with nobody to ask.
    pub denied: Vec<CallReport>,
    pub usage: Usage,
    pub cost_usd: Usd,
    #[serde(skip)]
    pub failure: Option<Error>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct CallReport {
    name: String,
    arguments: Map<String, Value>,
    /// False where the model got an error in place of a result.
    ok: bool,
    error: Option<Error>,
}

pub struct Agent {
    pub setup: Setup,
    pub session: Session,
    system: String,
    tools: Vec<Tool>,
}

impl Agent {
    pub fn new(setup: Setup, session: Session, cx: &Context) -> Result<Self> {
        Ok(Self { setup, session, system: prompt::secretary(cx)?, tools: toolbox::tools(cx.catalog) })
    }

    pub fn reconfigure(&mut self, setup: Setup, cx: &Context) -> Result<()> {
        (self.system, self.setup) = (prompt::secretary(cx)?, setup);
        Ok(())
    }

    /// The router sees `typed`, and not `attached`.
    pub fn turn(&mut self, typed: &str, attached: Option<&str>, cx: &Context) -> Result<TurnReport> {
        let Self { setup, session, system, tools } = self;
        let route = route::choose(typed, setup.flags.tier, setup.is_routing);
        let message = [route.text]
            .into_iter()
            .chain(attached)
            .filter(|part| !part.trim().is_empty())
            .collect::<Vec<_>>()
            .join("\n\n");
        if message.is_empty() {
            return Err(Error::new(Code::Usage, "there is nothing to ask", "give some text"));
        }
        let candidates = setup.candidates(route.tier, cx.settings)?;
        cx.events.inform(&format!("tier={} ({})", route.tier, candidates[0]));
        let (mut budget, max_rounds) = (setup.budget(Some(session.id()), cx)?, setup.max_rounds);
        let blank = Request { system, tools, messages: &[], max_tokens: setup.max_tokens };
        let client = setup.client(&mut budget, cx);
        let mut run = Run {
            cx,
            client,
            session,
            candidates,
            blank,
            text: String::new(),
            calls: Vec::new(),
            seen: HashMap::new(),
        };
        let ended = run.rounds(&message, max_rounds);
        let ended = ended.and(run.session.answer_open_calls());
        let is_denied = |call: &&CallReport| {
            call.error.as_ref().is_some_and(|it| it.code == Code::NeedsConsent) && !cx.prompt.is_there()
        };
        let denied: Vec<CallReport> = run.calls.iter().filter(is_denied).cloned().collect();
        let failures = denied.first().and_then(|call| call.error.clone()).into_iter().chain(ended.err());
        Ok(TurnReport {
            failure: failures.max_by_key(|error| error.code.exit_code()),
            session: run.session.id().to_owned(),
            backend: run.client.backend.name.clone(),
            tier: route.tier,
            model: run.candidates.remove(0),
            usage: run.client.usage,
            cost_usd: run.client.budget.spent(),
            text: run.text,
            tool_calls: run.calls,
            denied,
        })
    }

    /// Gives what that cost.
    pub fn compact(&mut self, cx: &Context) -> Result<Usd> {
        let mut candidates = self.setup.candidates(self.setup.flags.tier.unwrap_or(Tier::Balanced), cx.settings)?;
        let mut budget = self.setup.budget(Some(self.session.id()), cx)?;
        compaction::run(&mut self.session, &mut self.setup.client(&mut budget, cx), &mut candidates, None)
            .map(|()| budget.spent())
    }

    pub fn context_percent(&self, model: &str) -> u64 {
        let request =
            Request { system: &self.system, tools: &self.tools, messages: &self.session.messages(), max_tokens: 0 };
        percent(request.likely_prompt_tokens(), self.setup.models.price(&self.setup.backend, model).0.context())
    }
}

fn percent(part: u64, whole: u64) -> u64 {
    part.saturating_mul(100) / whole.max(1)
}

struct Run<'a> {
    cx: &'a Context<'a>,
    client: Client<'a>,
    session: &'a mut Session,
    candidates: Vec<String>,
    /// A request but for its messages.
    blank: Request<'a>,
    text: String,
    calls: Vec<CallReport>,
    seen: HashMap<String, usize>,
}

impl Run<'_> {
    fn rounds(&mut self, message: &str, max_rounds: usize) -> Result<()> {
        self.session.append(Content::User { text: message.to_owned() })?;
        for _ in 0..max_rounds {
            let Answer { turn, stop } = self.ask(message)?;
            let calls = turn.calls.clone();
            if !turn.text.trim().is_empty() {
                self.text.clone_from(&turn.text);
            }
            self.session.append(Content::Model(turn))?;
            match stop {
                Stop::Done if calls.is_empty() => return Ok(()),
                Stop::Done | Stop::Paused => self.run_calls(&calls)?,
                Stop::CutShort => {
                    let message = format!("the reply was cut short, with a limit of {} tokens", self.blank.max_tokens);
                    return Err(Error::new(
                        Code::ReplyCutShort,
                        message,
                        "raise --max-tokens or CHIME_MAX_TOKENS, or ask it to go on",
                    ));
                }
                Stop::Refused(why) => {
                    return Err(Error::new(
                        Code::ModelRefused,
                        format!("the model declined to answer: {why}"),
                        "put it another way",
                    ));
                }
            }
        }
        let message = format!("the model was still calling tools after {}", words::count(max_rounds, "round"));
        Err(Error::new(Code::RoundLimit, message, "raise --max-rounds or CHIME_MAX_ITERATIONS, or ask it to go on"))
    }

    /// Mends the history once for each fault that a provider may find with it.
    fn ask(&mut self, message: &str) -> Result<Answer> {
        let (mut may_compact, mut may_unsign) = (self.session.messages().len() > 1, true);
        let mut is_full = false;
        loop {
            let messages = self.session.messages();
            let request = Request { messages: &messages, ..self.blank };
            let context = self.client.models.price(self.client.backend, &self.candidates[0]).0.context();
            if may_compact && (is_full || percent(request.likely_prompt_tokens(), context) >= FULL_PERCENT) {
                compaction::run(self.session, &mut self.client, &mut self.candidates, Some(message))?;
                may_compact = false;
                continue;
            }
            match self.client.ask(&mut self.candidates, request, true) {
                Err(error) if error.code == Code::ContextFull && may_compact => is_full = true,
                Err(error) if error.code == Code::StaleSignature && std::mem::take(&mut may_unsign) => {
                    self.session.append(Content::Unsigned)?
                }
                answer => return answer,
            }
        }
    }

    /// In order, with neighbours that only read side by side.
    fn run_calls(&mut self, calls: &[Call]) -> Result<()> {
        let cx = self.cx;
        let calls: Vec<(usize, Resolved)> =
            calls.iter().map(|call| Resolved::new(call, cx.catalog)).enumerate().collect();
        for batch in calls
            .chunk_by(|one, next| one.1.only_reads() && next.1.only_reads())
            .flat_map(|reads| reads.chunks(MAX_AT_ONCE))
        {
            cx.cancel.check()?;
            batch.iter().try_for_each(|(_, call)| self.admit(call))?;
            let finished: Vec<Finished> = thread::scope(|scope| {
                let running: Vec<_> = batch.iter().map(|(_, call)| scope.spawn(|| call.run(cx))).collect();
                running
                    .into_iter()
                    .map(|call| call.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            for ((at, call), Finished { result, error }) in batch.iter().zip(finished) {
                if let Some(error) = error.as_ref().filter(|error| error.code != Code::Interrupted) {
                    cx.events.inform(&format!("{} failed: {}", call.name, words::shortened(&error.message, 200)));
                }
                self.calls.push(CallReport {
                    name: call.name.clone(),
                    arguments: call.arguments.clone(),
                    ok: error.is_none(),
                    error,
                });
                self.session.append(Content::Result { call: *at, result })?;
            }
        }
        cx.cancel.check()
    }

    fn admit(&mut self, call: &Resolved) -> Result<()> {
        let shown = words::shortened(&call.signature(), 160);
        let times = self.seen.entry(call.signature()).and_modify(|times| *times += 1).or_insert(1);
        if *times >= MAX_REPEATS {
            let message = format!("the model made the same call {MAX_REPEATS} times: {shown}");
            return Err(Error::new(Code::RepeatedCall, message, "put it another way, or try `--tier strong`"));
        }
        self.cx.events.inform(shown.trim_end_matches(" {}"));
        Ok(())
    }
}
