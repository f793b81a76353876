//! A model's turn within an attempt, with nobody to ask.

use crate::{
    agent::{Agent, AgentOptions, EditPolicy, ModelFlags, SessionChoice, TurnReport, state},
    capability::{Access, CommandSpec, Context, Grants, Mode, PathGrant, Rights, StateMap},
    config::{NETWORK_ALLOW, PathPolicy},
    error::{Code, Error, Result},
    llm::spend::{Limit, SharedBudget},
    search::index::Index,
    sys::{
        cancel::Cancel,
        events::{Event, Events},
        paths, words,
    },
    unattended::tasks::{
        Task,
        attempt::{Attempt, AttemptHistory, Failure},
        result::TaskResult,
    },
    workspace::sandbox::Sandbox,
};

const DOOR: &str = "run";

pub struct AttemptError {
    pub failure: Failure,
    pub error: Error,
}

impl AttemptError {
    /// The next attempt is told `why`.
    pub fn new(failure: Failure, why: impl Into<String>) -> Self {
        Self { failure, error: Error::new(Code::TaskFailed, why, "see `chime escalations`") }
    }

    pub fn of_turn(turn: &TurnReport) -> Option<Self> {
        let error = turn.ending.clone()?;
        let failure = match error.code {
            Code::RoundLimit => Failure::OutOfRounds,
            Code::RepeatedCall => Failure::Loop,
            Code::ReplyCutShort | Code::ContextFull | Code::ModelRefused => Failure::NoAnswer,
            Code::SpendingCap if turn.limit == Some(Limit::Task) => Failure::TaskCap,
            Code::SpendingCap => Failure::Cap,
            _ => return Some(error.into()),
        };
        Some(Self { failure, error })
    }
}

impl From<Error> for AttemptError {
    fn from(error: Error) -> Self {
        Self { failure: if error.code == Code::Interrupted { Failure::Interrupted } else { Failure::Outage }, error }
    }
}

/// Where a model works, and with what.
pub struct AgentEnvironment {
    pub rights: Rights,
    pub state: StateMap,
}

impl AgentEnvironment {
    /// `caches` keeps its package caches apart from those of other desks, and from the person's own sessions.
    pub fn new(bounds: PathPolicy, mode: Mode, tools: &[&str], caches: &'static str, cx: &Context) -> Result<Self> {
        let paths =
            vec![PathGrant { path: paths::resolve_symlinks(&cx.settings.data_path("outputs")?), access: Access::Read }];
        let mut rights = Rights::new(bounds, Grants { mode, hosts: cx.settings.get(&NETWORK_ALLOW)?, paths });
        // Looking each name up makes a misspelt or renamed tool an error, and not a tool that is silently missing.
        let tool_names = tools.iter().map(|name| cx.catalog.named(name).map(CommandSpec::tool_name));
        rights.tools = Some(tool_names.collect::<Result<_>>()?);
        Ok(Self { rights, state: state::for_attempt(caches) })
    }

    pub fn context<'a>(&'a self, cx: &Context<'a>) -> Context<'a> {
        cx.as_tool().in_project(&self.rights).with_state(&self.state)
    }

    /// `message` is attached, so that no word at its start can choose the tier.
    pub fn turn(
        &self,
        flags: ModelFlags,
        purse: &SharedBudget,
        instructions: String,
        message: &str,
        cx: &Context,
    ) -> Result<TurnReport> {
        let events = UnattendedEvents(cx.events);
        let cx = &self.context(cx).with_events(&events);
        let session = SessionChoice::New { kind: DOOR, folder: self.rights.path_policy.project().to_owned() };
        let options = AgentOptions { model: flags, session, budget: Some(purse.clone()), instructions };
        let mut agent = Agent::start(options, cx)?;
        let turn = agent.turn("", Some(message), &mut EditPolicy::from_now(cx), cx);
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

pub struct Author<'a> {
    pub task: &'a Task,
    pub standing: &'a AttemptHistory,
    pub flags: ModelFlags,
    pub purse: SharedBudget,
    pub attempt: Attempt,
    pub result: &'a mut TaskResult,
}

impl Author<'_> {
    /// `facts` follow the task, and then what went wrong before.
    pub fn work(
        &mut self,
        desk: &AgentEnvironment,
        instructions: String,
        facts: &[String],
        cx: &Context,
    ) -> Result<TurnReport, AttemptError> {
        let earlier = self.standing.failures().zip(1..).map(|(attempt, number)| {
            let (failure, detail) = (attempt.failure.map(|it| it.to_string()), attempt.detail.as_deref());
            let (failure, detail) = (failure.unwrap_or_default(), detail.unwrap_or_default());
            format!("Attempt {number} failed ({failure}), and nothing of it was kept: {detail}")
        });
        let notes = facts.iter().cloned().chain(earlier).map(|note| format!("[{note}]"));
        let message = Vec::from_iter([self.task.draft.text.clone()].into_iter().chain(notes)).join("\n\n");
        let turn = desk.turn(self.flags.clone(), &self.purse, instructions, &message, cx)?;
        (self.attempt.model, self.attempt.session) = (Some(turn.model.clone()), Some(turn.session.clone()));
        for error in turn.denied.iter().filter_map(|call| call.error.as_ref()) {
            self.deny(words::shortened(&error.message, 300));
        }
        for host in desk.state.get::<Sandbox>().blocked_hosts() {
            self.deny(format!("the sandbox has no grant for {host}"));
        }
        AttemptError::of_turn(&turn).map_or(Ok(turn), Err)
    }

    fn deny(&mut self, what: String) {
        if !self.result.denied.contains(&what) {
            self.result.denied.push(what);
        }
    }
}
