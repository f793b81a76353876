//! Defines the agent, which sets up each turn, runs the tool loop and reports how the turn went.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    AgentOptions, ModelSetup, TurnInput, TurnPolicy,
    calls::{CallReport, CallRunner},
    compaction::{self, Reason},
    extensions::hooks::Hooks,
    prompt,
    session::Session,
    tool_loop::ToolLoop,
    tools,
};
use crate::{
    capability::{Context, Toolset},
    error::{Code, Error, Result},
    llm::{
        PriceSource, Request, Tier, ToolDefinition, Usage, route,
        spend::{CapKind, Usd},
    },
    sys::{events::Event, image::Image},
};

/// The answer to one message, with the tool calls that it took and what it cost.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnReport {
    /// The last text that the model wrote.
    pub text: String,
    pub session: String,
    pub backend: String,
    pub tier: Tier,
    pub model: String,
    pub tool_calls: Vec<CallReport>,
    /// The calls that needed the user's consent when there was no terminal to ask on.
    pub denied: Vec<CallReport>,
    pub usage: Usage,
    /// The cost of the turn, including what its subagents have spent so far.
    pub cost_usd: Usd,
    /// The worse of the first denied call's error and the error that stopped the turn.
    #[serde(skip)]
    pub failure: Option<Error>,
    /// The error that stopped the turn early, whether or not a call was also denied.
    #[serde(skip)]
    pub stop_error: Option<Error>,
    /// The spending cap that stopped the turn.
    #[serde(skip)]
    pub reached_cap: Option<CapKind>,
    #[serde(skip)]
    pub rounds: Vec<Round>,
}

/// One call to a model.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    /// The time until the whole reply had arrived, including any retries.
    pub latency_ms: u64,
    /// The number of tools that the reply called.
    pub fan_out: usize,
    #[serde(default)]
    pub cost_usd: Usd,
}

/// A model with its system prompt, its tools and the session that records its conversation.
pub struct Agent {
    pub(super) setup: ModelSetup,
    pub(super) session: Session,
    /// Text that follows the system prompt, such as the project's instructions.
    pub(super) instructions: String,
    /// Whether a turn that reaches its round limit or its own cap asks the user whether to go on.
    pub(super) asks_at_limits: bool,
    system_prompt: String,
    tools: Vec<ToolDefinition>,
    pub(super) hooks: Hooks,
}

impl Agent {
    /// Starts an agent. If no model can be called, this fails before it opens or creates a session.
    pub fn start(options: AgentOptions, cx: &Context) -> Result<Self> {
        let mut setup = ModelSetup::resolve(options.model, cx)?;
        setup.shared_budget = options.budget;
        let hooks = Hooks::for_agent(cx)?;
        Ok(Self {
            setup,
            session: options.session.open(cx.settings)?,
            instructions: options.instructions,
            asks_at_limits: false,
            system_prompt: prompt::system_prompt(cx)?,
            tools: tools::definitions(cx),
            hooks,
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Tells the user if a provider's key is set, and their saved login is used instead.
    pub fn mention_ignored_key(&self, cx: &Context) {
        self.setup.mention_ignored_key(cx);
    }

    /// Switches to another model setup, and rebuilds the system prompt from the current settings.
    pub fn reconfigure(&mut self, setup: ModelSetup, cx: &Context) -> Result<()> {
        self.system_prompt = prompt::system_prompt(cx)?;
        self.setup = setup;
        Ok(())
    }

    /// Runs one turn. Returns `Err` if it could not start. A later error is in the report, beside the work done before
    /// it.
    pub fn run_turn(&mut self, input: &TurnInput, policy: &mut dyn TurnPolicy, cx: &Context) -> Result<TurnReport> {
        let mut route = route::choose(&input.typed, self.setup.flags.tier, self.setup.is_routing);
        let mut message = input.to_message(route.text)?;
        // A prompt cache belongs to one model, so a coding session that moved down a tier would pay for its history
        // again.
        if cx.toolset() == Toolset::Coding && !route.is_forced {
            route.tier = route.tier.max(self.session.highest_tier().unwrap_or(route.tier));
        }
        let candidates = self.setup.candidates(route.tier, cx.settings)?;
        self.require_vision(&candidates[0], &message.images)?;
        if !input.has_passed_hooks {
            for context in self.hooks.before_message(route.text, &self.session, cx)? {
                message.text += &format!("\n\n{context}");
            }
        }
        self.announce_turn(route.tier, &candidates[0], cx);

        let Self { setup, session, system_prompt, instructions, tools, asks_at_limits, hooks } = self;
        let routed_tier = setup.flags.model.is_none().then_some(route.tier);
        let system = format!("{system_prompt}{instructions}");
        let mut budget = setup.new_budget(Some(session.id()), cx)?;
        let mut tool_loop = ToolLoop {
            cx,
            session,
            candidates,
            request_template: Request {
                system: &system,
                tools,
                messages: &[],
                output_limit: setup.output_limit,
                effort: setup.effort,
            },
            max_rounds: setup.max_rounds,
            limit_variables: setup.limit_variables,
            asks_at_limits: *asks_at_limits,
            flags: setup.flags.clone(),
            client: setup.client(&mut budget, cx),
            last_text: String::new(),
            call_runner: CallRunner::default(),
            hooks,
            stop_refusals: 0,
            has_compacted: false,
            rounds: Vec::new(),
        };
        let loop_result = tool_loop.run(&message, routed_tier, policy);
        let cleanup_result = tool_loop.session.close_unanswered_calls();
        let stop_error = loop_result.and(cleanup_result).err();

        let ToolLoop { client, session, mut candidates, last_text, call_runner, rounds, .. } = tool_loop;
        let denied = denied_calls(&call_runner.reports, cx);
        let first_denial = denied.first().and_then(|call| call.error.clone());
        let is_stopped_by_cap = stop_error.as_ref().is_some_and(|error| error.code == Code::SpendingCap);
        Ok(TurnReport {
            failure: Error::worst(first_denial.into_iter().chain(stop_error.clone())),
            stop_error,
            reached_cap: client.budget.cap_reached().filter(|_| is_stopped_by_cap),
            session: session.id().to_owned(),
            backend: client.backend.name.clone(),
            tier: route.tier,
            model: candidates.remove(0),
            usage: client.state.usage,
            cost_usd: client.budget.spent_by_run().unwrap_or(client.budget.spent()),
            text: last_text,
            tool_calls: call_runner.reports,
            denied,
            rounds,
        })
    }

    /// Fails if there are images and `model` is known not to accept them.
    fn require_vision(&self, model: &str, images: &[Image]) -> Result<()> {
        match images.first() {
            Some(image) if self.setup.model_info(model).vision == Some(false) => {
                let message = format!("{model} cannot see images, so {} was not sent", image.name);
                Err(Error::new(
                    Code::NoVision,
                    message,
                    "leave out --attach, or name a model that can see with --model",
                ))
            }
            _ => Ok(()),
        }
    }

    fn announce_turn(&self, tier: Tier, model: &str, cx: &Context) {
        cx.events.emit(&Event::TurnStarted { tier: &tier.to_string(), model });
        let info = self.setup.model_info(model);
        if info.price_source == PriceSource::Cautious {
            cx.events.inform(&format!(
                "its price is not known, so ${} in and ${} out are charged for a million tokens; see `chime tiers --sync`",
                info.price.input_usd, info.price.output_usd
            ));
        }
        if let Some(reason) = self.setup.effort.why_ignored(&self.setup.backend, model, &info) {
            cx.events.warn(&reason);
        }
    }

    /// Replaces all but the end of the history with a summary, and returns what the summary cost. `focus` says what the
    /// summary is to dwell on, and may be empty.
    pub fn compact(&mut self, focus: &str, cx: &Context) -> Result<Usd> {
        let mut candidates = self.setup.unrouted_candidates(cx.settings)?;
        let mut budget = self.setup.new_budget(Some(self.session.id()), cx)?;
        let client = &mut self.setup.client(&mut budget, cx);
        compaction::run(&mut self.session, client, &mut candidates, Reason::Asked { focus }, cx)?;
        Ok(budget.spent())
    }

    /// Estimates what fills `model`'s context window.
    pub fn context_usage(&self, model: &str) -> ContextUsage {
        let messages = self.session.messages();
        let system = format!("{}{}", self.system_prompt, self.instructions);
        let empty = Request {
            system: "",
            tools: &[],
            messages: &[],
            output_limit: self.setup.output_limit,
            effort: self.setup.effort,
        };
        ContextUsage {
            system_prompt: Request { system: &self.system_prompt, ..empty }.estimated_prompt_tokens(),
            instructions: Request { system: &self.instructions, ..empty }.estimated_prompt_tokens(),
            tools: Request { tools: &self.tools, ..empty }.estimated_prompt_tokens(),
            total: Request { system: &system, tools: &self.tools, messages: &messages, ..empty }
                .estimated_prompt_tokens(),
            window: self.setup.model_info(model).context_window(),
        }
    }
}

/// The tokens of a conversation's next request. The total is the provider's own count, as far as there is one.
pub struct ContextUsage {
    pub system_prompt: u64,
    pub instructions: u64,
    pub tools: u64,
    pub total: u64,
    pub window: u64,
}

impl ContextUsage {
    pub fn percent(&self) -> u64 {
        self.total.saturating_mul(100) / self.window.max(1)
    }
}

/// Returns the calls that needed consent when nobody could be asked. A call that the user refused is not among them.
fn denied_calls(calls: &[CallReport], cx: &Context) -> Vec<CallReport> {
    let needed_consent = |call: &CallReport| call.error.as_ref().is_some_and(|error| error.code == Code::NeedsConsent);
    calls.iter().filter(|call| needed_consent(call) && !cx.prompt.is_interactive()).cloned().collect()
}
