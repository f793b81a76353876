//! A model's turn within an attempt, with nobody to ask.

use std::{path::Path, sync::Arc};

use crate::{
    agent::{Agent, Edits, ModelFlags, Setup, TurnReport, session::Shelf},
    capability::{Access, Context, Grants, Kept, Mode, PathGrant, Rights},
    config::{Bounds, NETWORK_ALLOW},
    error::{Code, Error, Result},
    llm::spend::{Limit, Purse},
    search::index::Index,
    sys::{cancel::Cancel, events::Events, paths, words},
    unattended::tasks::{
        Task,
        attempt::{Attempt, Failure, Standing},
        result::TaskResult,
    },
    workspace::sandbox::Sandbox,
};

const DOOR: &str = "run";

pub struct Setback {
    pub failure: Failure,
    pub error: Error,
}

impl Setback {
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

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self { failure: if error.code == Code::Interrupted { Failure::Interrupted } else { Failure::Outage }, error }
    }
}

/// Where a model works, and with what.
pub struct Desk {
    pub rights: Rights,
    pub kept: Kept,
}

impl Desk {
    /// `caches` keeps its package caches apart from those of other desks, and from the person's own sessions.
    pub fn new(bounds: Bounds, mode: Mode, tools: &[&str], caches: &'static str, cx: &Context) -> Result<Self> {
        let paths = vec![PathGrant { path: paths::followed(&cx.settings.own_file("outputs")?), access: Access::Read }];
        let mut rights = Rights::new(bounds, Grants { mode, hosts: cx.settings.hosts(&NETWORK_ALLOW)?, paths });
        rights.tools = Some(tools.iter().map(ToString::to_string).collect());
        Ok(Self { rights, kept: Kept::sharing(Arc::new(Sandbox::apart(caches))) })
    }

    pub fn context<'a>(&'a self, cx: &Context<'a>) -> Context<'a> {
        Context { rights: Some(&self.rights), folder: &self.rights.bounds.root, kept: &self.kept, ..cx.as_tool() }
    }

    /// `message` is attached, so that no word at its start can choose the tier.
    pub fn turn(
        &self,
        flags: ModelFlags,
        purse: &Purse,
        instructions: String,
        message: &str,
        cx: &Context,
    ) -> Result<TurnReport> {
        let cx = &Context { events: &Unspoken(cx.events), ..self.context(cx) };
        let (mut setup, project): (_, &Path) = (Setup::ready(flags, cx)?, self.rights.bounds.project());
        setup.purse = Some(purse.clone());
        let mut agent = Agent::new(setup, Shelf::new(cx.settings)?.start(DOOR, project)?, cx)?;
        agent.instructions = instructions;
        let turn = agent.turn("", Some(message), &mut Edits::from_now(cx), cx);
        let _ = Index::clear(&self.rights.bounds.root, cx.settings, &Cancel::default());
        turn
    }
}

/// A model's words are in its session. stdout is for the report.
struct Unspoken<'a>(&'a dyn Events);

impl Events for Unspoken<'_> {
    fn warn(&self, message: &str) {
        self.0.warn(message);
    }

    fn step(&self, name: &str, _: Option<u64>) {
        self.0.step(name, None);
    }

    fn inform(&self, activity: &str) {
        self.0.inform(&format!("  {activity}"));
    }
}

pub struct Author<'a> {
    pub task: &'a Task,
    pub standing: &'a Standing,
    pub flags: ModelFlags,
    pub purse: Purse,
    pub attempt: Attempt,
    pub result: &'a mut TaskResult,
}

impl Author<'_> {
    /// `facts` follow the task, and then what went wrong before.
    pub fn work(
        &mut self,
        desk: &Desk,
        instructions: String,
        facts: &[String],
        cx: &Context,
    ) -> Result<TurnReport, Setback> {
        let earlier = self.standing.failures().zip(1..).map(|(attempt, number)| {
            let (failure, detail) = (attempt.failure.map(|it| it.to_string()), attempt.detail.as_deref());
            let (failure, detail) = (failure.unwrap_or_default(), detail.unwrap_or_default());
            format!("Attempt {number} failed ({failure}), and nothing of it was kept: {detail}")
        });
        let notes = facts.iter().cloned().chain(earlier).map(|note| format!("[{note}]"));
        let message = Vec::from_iter([self.task.wish.text.clone()].into_iter().chain(notes)).join("\n\n");
        let turn = desk.turn(self.flags.clone(), &self.purse, instructions, &message, cx)?;
        (self.attempt.model, self.attempt.session) = (Some(turn.model.clone()), Some(turn.session.clone()));
        for error in turn.denied.iter().filter_map(|call| call.error.as_ref()) {
            self.deny(words::shortened(&error.message, 300));
        }
        for host in desk.kept.get::<Sandbox>().blocked_hosts() {
            self.deny(format!("the sandbox has no grant for {host}"));
        }
        Setback::of_turn(&turn).map_or(Ok(turn), Err)
    }

    fn deny(&mut self, what: String) {
        if !self.result.denied.contains(&what) {
            self.result.denied.push(what);
        }
    }
}
