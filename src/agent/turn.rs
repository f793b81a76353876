//! The loop: ask, run the calls, feed the results back. It knows no provider.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    AgentOptions, ModelFlags, ModelSetup, ParentTurn,
    calls::{CallReport, Calls},
    compaction, prompt,
    session::{Content, Session},
    tools,
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::{
        Answer, Client, PriceSource, Request, Stop, Tier, Tool, Usage, route,
        spend::{Limit, Usd},
    },
    sys::{events::Event, words},
};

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
    /// With what its subagents have spent so far.
    pub cost_usd: Usd,
    #[serde(skip)]
    pub failure: Option<Error>,
    /// What cut it short, whether or not a call was denied too.
    #[serde(skip)]
    pub ending: Option<Error>,
    #[serde(skip)]
    pub limit: Option<Limit>,
}

/// What a door adds to the loop.
pub trait TurnPolicy {
    fn after_calls(&mut self, _cx: &Context) -> Next {
        Next::GoOn { has_changed_files: false }
    }

    /// What has happened elsewhere since the model last spoke.
    fn notifications(&mut self, _session: &str, _cx: &Context) -> Vec<String> {
        Vec::new()
    }

    /// Why the turn is not over, though the model has no more calls to make.
    fn objection(&mut self, _cx: &Context) -> Result<Option<String>> {
        Ok(None)
    }
}

pub enum Next {
    GoOn {
        has_changed_files: bool,
    },
    /// The turn ends with this text.
    Answer(String),
}

pub struct DefaultPolicy;

impl TurnPolicy for DefaultPolicy {}

pub struct Agent {
    pub(super) setup: ModelSetup,
    pub(super) session: Session,
    /// The project's own, which follow the system prompt.
    pub(super) instructions: String,
    system: String,
    tools: Vec<Tool>,
}

impl Agent {
    /// Starts an agent. If no model can be called, this fails before it opens or creates a session.
    pub fn start(options: AgentOptions, cx: &Context) -> Result<Self> {
        let mut setup = ModelSetup::ready(options.model, cx)?;
        setup.budget = options.budget;
        Ok(Self {
            setup,
            session: options.session.open(cx.settings)?,
            instructions: options.instructions,
            system: prompt::for_door(cx)?,
            tools: tools::tools(cx),
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Tells the user if a provider's key is set, and their saved login is used instead.
    pub fn mention_ignored_key(&self, cx: &Context) {
        self.setup.mention_ignored_key(cx);
    }

    pub fn reconfigure(&mut self, setup: ModelSetup, cx: &Context) -> Result<()> {
        (self.system, self.setup) = (prompt::for_door(cx)?, setup);
        Ok(())
    }

    /// The router sees `typed`, and not `attached`.
    pub fn turn(
        &mut self,
        typed: &str,
        attached: Option<&str>,
        guide: &mut dyn TurnPolicy,
        cx: &Context,
    ) -> Result<TurnReport> {
        let Self { setup, session, system, instructions, tools } = self;
        let system = &format!("{system}{instructions}");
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
        cx.events.emit(&Event::TurnStarted { tier: &route.tier.to_string(), model: &candidates[0] });
        if let (price, PriceSource::Cautious) = setup.models.price(&setup.backend, &candidates[0]) {
            let (input, output) = (price.input_usd, price.output_usd);
            cx.events.inform(&format!("its price is not known, so ${input} in and ${output} out are charged for a million tokens; see `chime tiers --sync`"));
        }
        let (mut budget, max_rounds) = (setup.budget(Some(session.id()), cx)?, setup.max_rounds);
        let (limit_variables, flags) = (setup.limit_variables, setup.flags.clone());
        let blank = Request { system, tools, messages: &[], max_tokens: setup.max_tokens };
        let client = setup.client(&mut budget, cx);
        let mut run = Run {
            cx,
            client,
            session,
            candidates,
            blank,
            text: String::new(),
            calls: Calls::default(),
            has_compacted: false,
            limit_variables,
            flags,
        };
        let ended = run.rounds(&message, max_rounds, guide);
        let ended = ended.and(run.session.answer_open_calls());
        let is_denied = |call: &&CallReport| {
            call.error.as_ref().is_some_and(|it| it.code == Code::NeedsConsent) && !cx.prompt.is_interactive()
        };
        let denied: Vec<CallReport> = run.calls.reports.iter().filter(is_denied).cloned().collect();
        let failures = denied.first().and_then(|call| call.error.clone()).into_iter().chain(ended.clone().err());
        Ok(TurnReport {
            failure: Error::worst(failures),
            ending: ended.err(),
            limit: run.client.budget.reached,
            session: run.session.id().to_owned(),
            backend: run.client.backend.name.clone(),
            tier: route.tier,
            model: run.candidates.remove(0),
            usage: run.client.usage,
            cost_usd: run.client.budget.spent_by_all().unwrap_or(run.client.budget.spent()),
            text: run.text,
            tool_calls: run.calls.reports,
            denied,
        })
    }

    /// Gives what that cost.
    pub fn compact(&mut self, cx: &Context) -> Result<Usd> {
        let mut candidates = self.setup.unrouted_candidates(cx.settings)?;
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
    calls: Calls,
    has_compacted: bool,
    limit_variables: [&'static str; 2],
    flags: ModelFlags,
}

impl Run<'_> {
    fn rounds(&mut self, message: &str, max_rounds: usize, guide: &mut dyn TurnPolicy) -> Result<()> {
        let [rounds_variable, tokens_variable] = self.limit_variables;
        let before = self.session.point(None)?;
        self.session.append(Content::User { text: message.to_owned() })?;
        for round in 0..max_rounds {
            let Answer { turn, stop } = self.ask(message).or_else(|error| {
                // A message that is too dear or too long would block every later one.
                if round == 0 && matches!(error.code, Code::SpendingCap | Code::ContextFull) {
                    self.session.move_to(before)?;
                }
                Err(error)
            })?;
            let calls = turn.calls.clone();
            if !turn.text.trim().is_empty() {
                self.text.clone_from(&turn.text);
            }
            self.session.append(Content::Model(turn))?;
            match stop {
                Stop::Done if calls.is_empty() => {
                    if !self.steer(guide)? {
                        let Some(text) = guide.objection(self.cx)? else { return Ok(()) };
                        self.session.append(Content::Aside { text })?;
                    }
                }
                Stop::Done | Stop::Paused => {
                    let sponsor = ParentTurn {
                        session: self.session.id().to_owned(),
                        flags: self.flags.clone(),
                        budget: self.client.budget.purse_for_subagents(),
                        is_parallel: false,
                    };
                    let ran = self.calls.run(&calls, &sponsor, self.session, self.cx);
                    match (guide.after_calls(self.cx), ran?) {
                        (Next::GoOn { has_changed_files: true }, ()) => {
                            self.calls.reset_repeats_except(&calls, self.cx)
                        }
                        (Next::GoOn { .. }, ()) => {}
                        (Next::Answer(text), ()) => {
                            self.cx.events.answer(&text);
                            self.cx.events.end_answer();
                            self.text = text;
                            return Ok(());
                        }
                    }
                    self.steer(guide)?;
                }
                Stop::CutShort => {
                    let message = format!("the reply was cut short, with a limit of {} tokens", self.blank.max_tokens);
                    return Err(Error::new(
                        Code::ReplyCutShort,
                        message,
                        format!("raise --max-tokens or {tokens_variable}, or ask it to go on"),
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
        Err(Error::new(
            Code::RoundLimit,
            message,
            format!("raise --max-rounds or {rounds_variable}, or ask it to go on"),
        ))
    }

    /// Passes on what has happened or been typed meanwhile, and gives whether there was anything.
    fn steer(&mut self, guide: &mut dyn TurnPolicy) -> Result<bool> {
        let news = guide.notifications(self.session.id(), self.cx).into_iter().map(|news| format!("[{news}]"));
        let text = Vec::from_iter(news.chain(self.cx.prompt.typed())).join("\n");
        if text.is_empty() { Ok(false) } else { self.session.append(Content::Aside { text }).map(|()| true) }
    }

    /// Mends the history once for each fault that a provider may find with it.
    fn ask(&mut self, message: &str) -> Result<Answer> {
        let (mut is_full, mut is_summarised, mut may_unsign) = (false, false, true);
        loop {
            let messages = self.session.messages();
            let (request, may_compact) =
                (Request { messages: &messages, ..self.blank }, !is_summarised && messages.len() > 1);
            let context = self.client.models.price(self.client.backend, &self.candidates[0]).0.context();
            // If it still looks full after one summary, the message itself is what is long.
            let looks_full = !self.has_compacted && percent(request.likely_prompt_tokens(), context) >= FULL_PERCENT;
            if may_compact && (is_full || looks_full) {
                compaction::run(self.session, &mut self.client, &mut self.candidates, Some(message))?;
                (is_summarised, self.has_compacted) = (true, true);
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
}
