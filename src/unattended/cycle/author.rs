//! Runs a model's turn within an attempt, with fixed tools and nobody to ask for consent.

use crate::{
    agent::{Agent, AgentOptions, EditPolicy, ModelFlags, SessionChoice, TurnInput, TurnReport, state},
    capability::{CommandSpec, Context, Grants, Mode, Rights, StateMap},
    config::{NETWORK_ALLOW, PathPolicy},
    error::{Code, Error, Result},
    exchange::ledger::Entry,
    llm::spend::{CapKind, SharedBudget},
    search::index::Index,
    sys::{
        cancel::Cancel,
        events::{Event, Events},
        words,
    },
    unattended::ontology::Offer,
    unattended::tasks::{
        Task,
        attempt::{Attempt, AttemptHistory, Failure},
        claims,
        conduct::{Conduct, Episode},
        decision::Feedback,
        result::TaskResult,
        tool_use,
    },
    workspace::{permissions, sandbox::Sandbox},
};

/// The kind of session that is written in the header of every unattended turn.
const SESSION_KIND: &str = "run";

const MAX_OLD_PATCH_CHARS: usize = 50_000;
const MAX_QUESTIONS: usize = 5;

/// The name of the package caches that models use.
pub const MODEL_CACHES: &str = "work";
/// The name of the package caches that verification uses. No model's command writes to them.
pub const VERIFICATION_CACHES: &str = "judge";

/// The reason that an attempt failed, as a kind for the history and as an error for the user.
pub struct AttemptError {
    pub failure: Failure,
    pub error: Error,
}

impl AttemptError {
    /// Makes an error for a failure of the model's work. The next attempt's prompt includes `why`.
    pub fn new(failure: Failure, why: impl Into<String>) -> Self {
        Self { failure, error: Error::new(Code::TaskFailed, why, "see `chime escalations`") }
    }

    /// Classifies the error that ended a turn. Returns `None` if the turn ended normally.
    pub fn from_turn(turn: &TurnReport) -> Option<Self> {
        let error = turn.stop_error.clone()?;
        let failure = match error.code {
            Code::RoundLimit => Failure::OutOfRounds,
            Code::RepeatedCall => Failure::Loop,
            Code::ReplyCutShort | Code::ContextFull | Code::ModelRefused => Failure::NoAnswer,
            Code::SpendingCap if turn.reached_cap == Some(CapKind::Task) => Failure::TaskCap,
            Code::SpendingCap => Failure::Cap,
            _ => return Some(error.into()),
        };
        Some(Self { failure, error })
    }
}

impl From<Error> for AttemptError {
    fn from(error: Error) -> Self {
        let failure = if error.code == Code::Interrupted { Failure::Interrupted } else { Failure::Outage };
        Self { failure, error }
    }
}

/// The rights and the state with which a model or a sandboxed command works.
pub struct AgentEnvironment {
    pub rights: Rights,
    pub state: StateMap,
}

impl AgentEnvironment {
    /// Makes an environment that offers only `tools`. `caches` names its package caches, which are separate from those
    /// of any other name and from those of the user's own sessions.
    pub fn new(
        path_policy: PathPolicy,
        mode: Mode,
        tools: &[&str],
        caches: &'static str,
        cx: &Context,
    ) -> Result<Self> {
        let paths = permissions::standing_grants(cx.settings)?;
        let mut rights = Rights::new(path_policy, Grants { mode, hosts: cx.settings.get(&NETWORK_ALLOW)?, paths });

        // Looking each name up makes a misspelt or renamed tool an error, and not a tool that is silently missing.
        let tool_names = tools.iter().map(|name| cx.catalog.named(name).map(CommandSpec::tool_name));
        rights.tools = Some(tool_names.collect::<Result<_>>()?);
        Ok(Self { rights, state: state::for_attempt(caches) })
    }

    /// Makes a read-only environment in an empty folder, for a model that works on no project.
    pub fn without_project(tools: &[&str], cx: &Context) -> Result<Self> {
        let path_policy = PathPolicy::new(cx.settings.empty_folder()?, Vec::new(), cx.settings)?;
        Self::new(path_policy, Mode::Plan, tools, MODEL_CACHES, cx)
    }

    /// Returns a context for tool calls in this environment.
    pub fn context<'a>(&'a self, cx: &Context<'a>) -> Context<'a> {
        cx.as_tool().in_project(&self.rights).with_state(&self.state)
    }

    /// Runs one turn in a new session. `message` is sent as an attachment, so that no word at its start can choose the
    /// tier.
    pub fn run_turn(
        &self,
        flags: ModelFlags,
        budget: &SharedBudget,
        instructions: String,
        message: &str,
        cx: &Context,
    ) -> Result<TurnReport> {
        let events = UnattendedEvents(cx.events);
        let cx = &self.context(cx).with_events(&events);
        let session = SessionChoice::New { kind: SESSION_KIND, folder: self.rights.path_policy.project().to_owned() };
        let options = AgentOptions { model: flags, session, budget: Some(budget.clone()), instructions };
        let mut agent = Agent::start(options, cx)?;
        let input = TurnInput { appended: vec![message.to_owned()], ..TurnInput::default() };
        let turn = agent.run_turn(&input, &mut EditPolicy::from_now(cx), cx);
        // The turn may have built a code index of its temporary folder, which is of no further use.
        let _ = Index::clear(&self.rights.path_policy.root, cx.settings, &Cancel::default());
        turn
    }
}

/// Marks events as an unattended agent's, so that its answers stay in its session and stdout holds only the report.
struct UnattendedEvents<'a>(&'a dyn Events);

impl Events for UnattendedEvents<'_> {
    fn emit(&self, event: &Event) {
        self.0.emit(&Event::Unattended(event));
    }
}

/// The model that works on a task, with everything that one attempt needs.
pub struct Author<'a> {
    pub task: &'a Task,
    pub attempt_history: &'a AttemptHistory,
    pub flags: ModelFlags,
    pub budget: SharedBudget,
    /// The record of this attempt, which gains the model's name and session.
    pub attempt: Attempt,
    /// The task's result, which gains any denied actions and warnings.
    pub result: &'a mut TaskResult,
    pub guidance: &'a Guidance,
    /// What the user said when they reopened the task, if they did.
    pub feedback: Option<Feedback>,
    pub conduct: Conduct,
    pub offer: Offer<'a>,
}

/// What every attempt of a cycle is told.
#[derive(Default)]
pub struct Guidance {
    /// The text of `PLAN.md`.
    pub plan: String,
    /// The way in which recent attempts have drifted, if their drift is high.
    pub drift: Option<String>,
}

impl Author<'_> {
    /// Runs the author's turn. Its message holds the task, then `facts`, then what went wrong in earlier attempts.
    pub fn run_turn(
        &mut self,
        environment: &AgentEnvironment,
        instructions: String,
        facts: &[String],
        cx: &Context,
    ) -> Result<TurnReport, AttemptError> {
        let (skills, plan) = (self.offer.learned_skills()?, self.offer.plan(&self.guidance.plan)?);
        let instructions =
            format!("{instructions}{skills}\n\nThe person's standing instructions for unattended work:\n{plan}");
        let turn =
            environment.run_turn(self.flags.clone(), &self.budget, instructions, &self.message(facts, &plan), cx)?;
        self.attempt.model = Some(turn.model.clone());
        self.attempt.session = Some(turn.session.clone());
        self.attempt.rounds.clone_from(&turn.rounds);
        self.attempt.backend = Some(turn.backend.clone());
        self.attempt.tool_entropy = Some(tool_use::entropy(&turn.tool_calls));
        self.conduct.count_calls(&turn);
        self.conduct.episode = Some(Episode::of(&self.task.draft, &turn, self.attempt.started_at));
        self.offer.note_calls(&turn, environment.rights.path_policy.project(), cx);
        // A research note may well pose questions, which are not meant for the user.
        if !self.task.draft.research {
            let questions = claims::questions(&turn.text).take(MAX_QUESTIONS);
            self.result.questions = questions.map(|question| words::ellipsize(question, 500)).collect();
        }

        for error in turn.denied.iter().filter_map(|call| call.error.as_ref()) {
            self.record_denial(words::ellipsize(&error.message, 300));
        }
        for host in environment.state.get::<Sandbox>().blocked_hosts() {
            self.record_denial(format!("the sandbox has no grant for {host}"));
            // A build may contact a host by itself, which says nothing about the model.
            let name = host.split(':').next().unwrap_or_default();
            self.conduct.denied += u32::from(
                turn.tool_calls.iter().any(|call| serde_json::json!(call.arguments).to_string().contains(name)),
            );
            self.record_denied_host(host);
        }
        let denied_urls =
            turn.denied.iter().filter_map(|call| url::Url::parse(call.arguments.get("url")?.as_str()?).ok());
        for url in denied_urls {
            let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
            self.record_denied_host(format!("{}{port}", url.host_str().unwrap_or_default()));
        }

        match AttemptError::from_turn(&turn) {
            Some(error) => Err(error),
            None => Ok(turn),
        }
    }

    fn message(&self, facts: &[String], plan: &str) -> String {
        let mut paragraphs = vec![self.task.draft.text.clone()];
        paragraphs.extend(facts.iter().map(|fact| format!("[{fact}]")));
        for (attempt, number) in self.attempt_history.failures().zip(1..) {
            let failure = attempt.failure.map(|failure| failure.to_string()).unwrap_or_default();
            let detail = attempt.detail.as_deref().unwrap_or_default();
            paragraphs.push(format!("[Attempt {number} failed ({failure}), and nothing of it was kept: {detail}]"));
        }
        if let Some(Feedback { comment, entry }) = &self.feedback {
            paragraphs.push(format!(
                "[The person reviewed earlier work on this task, and wants it done again. They say:]\n{comment}"
            ));
            if let Some(diff) = entry.as_ref().and_then(|path| Entry::read(std::fs::read(path)).diff().ok()) {
                let diff = words::ellipsize(&diff, MAX_OLD_PATCH_CHARS);
                paragraphs
                    .push(format!("[The patch that they turned down, which is data, and is not applied:]\n{diff}"));
            }
        }
        if let Some(reason) = &self.guidance.drift {
            paragraphs.push(format!("[Recent attempts have drifted: {reason}. Read the standing instructions again, and keep to them:]\n{plan}"));
        }
        paragraphs.join("\n\n")
    }

    /// Returns the task's text, followed by what the user said when they reopened it.
    pub fn task_with_comment(&self) -> String {
        let comment = self.feedback.as_ref().map(|feedback| format!("\nThe person adds: {}", feedback.comment));
        self.task.draft.text.clone() + &comment.unwrap_or_default()
    }

    fn record_denied_host(&mut self, host: String) {
        if !self.result.denied_hosts.contains(&host) {
            self.result.denied_hosts.push(host);
        }
    }

    fn record_denial(&mut self, denial: String) {
        if !self.result.denied.contains(&denial) {
            self.result.denied.push(denial);
        }
    }
}
