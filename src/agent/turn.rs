//! Defines the agent, which sets up each turn, runs the tool loop and reports how the turn went.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    AgentOptions, ModelSetup, TurnPolicy,
    calls::{CallReport, CallRunner},
    compaction, prompt,
    session::Session,
    tool_loop::{ToolLoop, percent_of_context},
    tools,
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::{
        PriceSource, Request, Tier, ToolDefinition, Usage, route,
        spend::{CapKind, Usd},
    },
    sys::events::Event,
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
    /// The spending cap that refused a call to the model.
    #[serde(skip)]
    pub reached_cap: Option<CapKind>,
}

/// A model with its system prompt, its tools and the session that records its conversation.
pub struct Agent {
    pub(super) setup: ModelSetup,
    pub(super) session: Session,
    /// Text that follows the system prompt, such as the project's instructions.
    pub(super) instructions: String,
    system_prompt: String,
    tools: Vec<ToolDefinition>,
}

impl Agent {
    /// Starts an agent. If no model can be called, this fails before it opens or creates a session.
    pub fn start(options: AgentOptions, cx: &Context) -> Result<Self> {
        let mut setup = ModelSetup::resolve(options.model, cx)?;
        setup.shared_budget = options.budget;
        Ok(Self {
            setup,
            session: options.session.open(cx.settings)?,
            instructions: options.instructions,
            system_prompt: prompt::system_prompt(cx)?,
            tools: tools::definitions(cx),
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

    /// Runs one turn on the message `typed`, followed by `attached`. The router chooses a tier from `typed` alone.
    ///
    /// Returns `Err` if the turn could not start. A later error is in the report, beside the work done before it.
    pub fn run_turn(
        &mut self,
        typed: &str,
        attached: Option<&str>,
        policy: &mut dyn TurnPolicy,
        cx: &Context,
    ) -> Result<TurnReport> {
        let Self { setup, session, system_prompt, instructions, tools } = self;
        let route = route::choose(typed, setup.flags.tier, setup.is_routing);
        let mut parts = vec![route.text];
        parts.extend(attached);
        parts.retain(|part| !part.trim().is_empty());
        let message = parts.join("\n\n");
        if message.is_empty() {
            return Err(Error::new(Code::Usage, "there is nothing to ask", "give some text"));
        }

        let candidates = setup.candidates(route.tier, cx.settings)?;
        cx.events.emit(&Event::TurnStarted { tier: &route.tier.to_string(), model: &candidates[0] });
        if let (price, PriceSource::Cautious) = setup.models.price(&setup.backend, &candidates[0]) {
            cx.events.inform(&format!(
                "its price is not known, so ${} in and ${} out are charged for a million tokens; see `chime tiers --sync`",
                price.input_usd, price.output_usd
            ));
        }

        let system = format!("{system_prompt}{instructions}");
        let mut budget = setup.new_budget(Some(session.id()), cx)?;
        let mut tool_loop = ToolLoop {
            cx,
            session,
            candidates,
            request_template: Request { system: &system, tools, messages: &[], max_tokens: setup.max_tokens },
            max_rounds: setup.max_rounds,
            limit_variables: setup.limit_variables,
            flags: setup.flags.clone(),
            client: setup.client(&mut budget, cx),
            last_text: String::new(),
            call_runner: CallRunner::default(),
            has_compacted: false,
        };
        let loop_result = tool_loop.run(&message, policy);
        let cleanup_result = tool_loop.session.close_unanswered_calls();
        let stop_error = loop_result.and(cleanup_result).err();

        let ToolLoop { client, session, mut candidates, last_text, call_runner, .. } = tool_loop;
        let denied = denied_calls(&call_runner.reports, cx);
        let first_denial = denied.first().and_then(|call| call.error.clone());
        Ok(TurnReport {
            failure: Error::worst(first_denial.into_iter().chain(stop_error.clone())),
            stop_error,
            reached_cap: client.budget.cap_reached,
            session: session.id().to_owned(),
            backend: client.backend.name.clone(),
            tier: route.tier,
            model: candidates.remove(0),
            usage: client.usage,
            cost_usd: client.budget.spent_by_run().unwrap_or(client.budget.spent()),
            text: last_text,
            tool_calls: call_runner.reports,
            denied,
        })
    }

    /// Replaces the history with a summary, and returns what the summary cost.
    pub fn compact(&mut self, cx: &Context) -> Result<Usd> {
        let mut candidates = self.setup.unrouted_candidates(cx.settings)?;
        let mut budget = self.setup.new_budget(Some(self.session.id()), cx)?;
        compaction::run(&mut self.session, &mut self.setup.client(&mut budget, cx), &mut candidates, None)?;
        Ok(budget.spent())
    }

    /// Estimates the percentage of `model`'s context window that the conversation fills.
    pub fn context_percent(&self, model: &str) -> u64 {
        let messages = self.session.messages();
        let request = Request { system: &self.system_prompt, tools: &self.tools, messages: &messages, max_tokens: 0 };
        let (price, _) = self.setup.models.price(&self.setup.backend, model);
        percent_of_context(request, price.context_window())
    }
}

/// Returns the calls that needed consent when nobody could be asked. A call that the user refused is not among them.
fn denied_calls(calls: &[CallReport], cx: &Context) -> Vec<CallReport> {
    let needed_consent = |call: &CallReport| call.error.as_ref().is_some_and(|error| error.code == Code::NeedsConsent);
    calls.iter().filter(|call| needed_consent(call) && !cx.prompt.is_interactive()).cloned().collect()
}
