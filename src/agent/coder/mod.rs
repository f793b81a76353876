//! A turn behind the door that edits: the chat's loop, with a snapshot around each step and the gate at its end.

pub mod plans;
pub mod slash;
pub mod todos;

use std::{sync::Arc, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use self::{plans::Plans, todos::Todos};
use super::{
    Agent, EditPolicy, Next, TurnPolicy, TurnReport,
    delegation::{
        notifications,
        view::{self, Summary},
    },
    instructions,
};
use crate::{
    capability::{Context, Mode, Page, Render, Rights, Verdict},
    config::CHECK_TIMEOUT,
    error::{Code, Error, Result},
    fleet::{
        checks::{self, Gate, sandboxed},
        selection,
    },
    project::{
        RepoFile, Request,
        git::{self, Git},
        toolchain::Package,
    },
    sys::words::{count, some_of},
    workspace::snapshot::{History, Recorder, Turn},
};

/// How often a failed gate goes back to the model in one turn.
const MAX_REPAIRS: usize = 3;

pub struct Coder<'a> {
    pub rights: &'a Rights,
    pub history: Arc<History>,
    /// With --verify.
    gate: Option<Gate>,
    /// Read once, so that the prompt stays the same.
    instructions: String,
    /// What has happened since the model last spoke.
    pub notifications: Vec<String>,
    /// The one that the model takes to be in force.
    told_mode: Option<Mode>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub turn: TurnReport,
    /// From the project's root. Of what git ignores, only what a file tool changed.
    changed_files: Vec<String>,
    /// Those of them that undo cannot restore, being ignored, too large or unreadable.
    #[serde(rename = "notKept")]
    unrecorded: Vec<String>,
    /// With --verify: whether the gate passed after the last edit.
    verified: Option<bool>,
    /// With --verify: the last lines of the gate's last run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gate_tail: Vec<String>,
    /// At the end of the turn.
    mode: Mode,
    /// This session's subagents that are running or waiting, or whose changes are not applied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfinished_jobs: Vec<Summary>,
}

/// The project's gate, as it is before any edit.
pub fn gate(rights: &Rights, cx: &Context) -> Result<Gate> {
    let project = selection::select(
        &Request { names: std::slice::from_ref(&rights.path_policy.root), ..Request::default() },
        cx,
    )?
    .projects
    .swap_remove(0);
    let git = Git::new(cx.settings, cx.cancel)?;
    let folder = project.open(&git)?;
    let gate =
        Gate::find(&project, &RepoFile::read(folder.path())?, &folder, &Package::find(&folder)).ok_or_else(|| {
            Error::new(
                Code::NothingToCheck,
                format!("{} has no gate to verify with", project.name),
                "declare `check` in .chime.json or the registry",
            )
        })?;
    gate.verify_dir(&project).map(|()| gate)
}

impl<'a> Coder<'a> {
    pub fn open(rights: &'a Rights, gate: Option<Gate>, is_resumed: bool, cx: &Context) -> Result<Self> {
        let history = Arc::new(History::open(&rights.path_policy.root, cx.settings, cx.control(Duration::ZERO))?.0);
        cx.state.get::<Recorder>().attach(Arc::clone(&history));
        let instructions = instructions::file("AGENTS.md", rights, cx) + &instructions::notebook(rights, cx);
        let news = Vec::from_iter(
            is_resumed
                .then(|| "Files may have changed since the last turn; read one again before you edit it.".to_owned()),
        );
        Ok(Self {
            rights,
            history,
            gate,
            instructions,
            notifications: news,
            told_mode: (!is_resumed).then_some(Mode::Build),
        })
    }

    /// Such as "build · main".
    pub fn status(&self, session: &str, cx: &Context) -> String {
        let root = &self.rights.path_policy.root;
        let branch = || {
            let git = Git::new(cx.settings, cx.cancel).ok().filter(|_| !git::folders(root).is_empty())?;
            Some(git.open(root).ok()?.branch().map_or("detached".to_owned(), ToString::to_string))
        };
        let steps = cx.state.get::<Todos>().list().progress();
        let parts = [Some(self.rights.mode().to_string()), branch(), steps, notifications::for_person(session, cx)];
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    }

    pub fn forget_mode(&mut self) {
        self.told_mode = None;
    }

    pub fn turn(&mut self, agent: &mut Agent, typed: &str, attached: Option<&str>, cx: &Context) -> Result<Report> {
        let has_test_methods = agent.session.switch(instructions::TEST_METHODS).unwrap_or(true);
        let test_methods = has_test_methods.then(|| instructions::file(instructions::TEST_METHODS, self.rights, cx));
        agent.instructions = self.instructions.clone() + &test_methods.unwrap_or_default();
        if self.told_mode != Some(self.rights.mode()) {
            self.notifications.push(mode_news(self.rights.mode()).to_owned());
        }
        self.notifications.extend(notifications::for_model(agent.session.id(), cx));
        let news = self
            .notifications
            .drain(..)
            .filter(|_| !typed.trim().is_empty() || attached.is_some())
            .map(|news| format!("[{news}]"));
        let attached = Vec::from_iter(attached.map(str::to_owned).into_iter().chain(news)).join("\n\n");
        let recorder = cx.state.get::<Recorder>();
        let blank = Turn::new(agent.session.id(), typed)?;
        recorder.begin(blank.clone(), cx.control(Duration::ZERO))?;
        let is_conversation = cx.state.get::<Plans>().state().is_conversation;
        let mut watch = CoderPolicy {
            coder: self,
            edits: EditPolicy::from_now(cx),
            idle_at: is_conversation.then(|| recorder.changes()),
            checked: None,
            repairs: 0,
        };
        let mut ended = Err(Error::interrupted());
        cx.prompt.listening(cx.cancel, &mut || ended = agent.turn(typed, Some(&attached), &mut watch, cx));
        let is_verifying = watch.gate(cx).is_some();
        let checked = watch.checked.filter(|(changes, _)| *changes == recorder.changes()).map(|(_, run)| run);
        let recorded = recorder.end().unwrap_or(blank);
        self.told_mode = Some(self.rights.mode());
        let turn = ended?;
        self.note_files(agent, &recorded)?;
        let changed_files = recorded.changed_files();
        if !changed_files.is_empty() {
            cx.events.inform(&format!("changed {}: {}", count(changed_files.len(), "file"), some_of(&changed_files)));
        }
        let not_kept = Vec::from_iter(recorded.unrecorded);
        if !not_kept.is_empty() {
            cx.events
                .warn(&format!("undo cannot restore what is ignored, too large or unreadable: {}", some_of(&not_kept)));
        }
        let verified = is_verifying.then(|| checked.as_ref().is_some_and(|run| run.outcome == checks::Outcome::Pass));
        Ok(Report {
            turn,
            changed_files,
            unrecorded: not_kept,
            verified,
            gate_tail: checked.map(|run| run.tail).unwrap_or_default(),
            mode: self.rights.mode(),
            unfinished_jobs: view::summaries(&notifications::unfinished(agent.session.id(), cx), cx)
                .unwrap_or_default(),
        })
    }

    /// So that `/tree` knows which turns are in effect at this point.
    fn note_files(&self, agent: &mut Agent, recorded: &Turn) -> Result<()> {
        let session = &mut agent.session;
        let turns =
            self.history.applied(&session.turns_with_files().into_iter().chain([recorded.id.as_str()]).collect())?;
        session.set_files(turns)
    }
}

fn mode_news(mode: Mode) -> &'static str {
    match mode {
        Mode::Build => "The mode is build.",
        Mode::Plan => "The mode is plan: the project is read-only. Look into it, then call show_plan.",
        Mode::Ask => "The mode is ask: the person judges each edit and command.",
        Mode::Yolo => "The mode is yolo: there is no sandbox and nobody is asked, so take care.",
    }
}

struct CoderPolicy<'a> {
    coder: &'a Coder<'a>,
    edits: EditPolicy,
    /// In a conversation, the recorder's count at the start: a question is no reason to run the gate.
    idle_at: Option<usize>,
    /// The gate's last run, and that count then.
    checked: Option<(usize, checks::Run)>,
    repairs: usize,
}

impl<'a> CoderPolicy<'a> {
    /// If this turn is to be verified.
    fn gate(&self, cx: &Context) -> Option<&'a Gate> {
        let is_idle =
            self.coder.rights.mode() == Mode::Plan || self.idle_at == Some(cx.state.get::<Recorder>().changes());
        self.coder.gate.as_ref().filter(|_| !is_idle)
    }
}

impl TurnPolicy for CoderPolicy<'_> {
    fn after_calls(&mut self, cx: &Context) -> Next {
        let next = self.edits.after_calls(cx);
        cx.state.get::<Plans>().state().answer.take().map_or(next, Next::Answer)
    }

    fn notifications(&mut self, session: &str, cx: &Context) -> Vec<String> {
        notifications::for_model(session, cx)
    }

    fn objection(&mut self, cx: &Context) -> Result<Option<String>> {
        let recorder = cx.state.get::<Recorder>();
        let is_due = self.checked.as_ref().is_none_or(|(changes, _)| *changes != recorder.changes());
        let Some(gate) = self.gate(cx).filter(|_| is_due) else { return Ok(None) };
        cx.events.inform(&format!("verifying with {}", gate.display()));
        let run = sandboxed::run_sandboxed(gate, self.coder.rights, cx.settings.get(&CHECK_TIMEOUT)?, &cx.as_tool())?;
        let has_passed = run.outcome == checks::Outcome::Pass;
        cx.events.inform(&format!("the gate: {}", run.outcome));
        let objection = format!(
            "chime ran the project's gate, `{}`: {}. Mend the cause.\n{}",
            gate.display(),
            run.outcome,
            run.tail.join("\n")
        );
        (self.checked, self.repairs) = (Some((recorder.changes(), run)), self.repairs + usize::from(!has_passed));
        Ok((!has_passed && self.repairs <= MAX_REPAIRS).then_some(objection))
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.turn.failure.clone().map_or((self.verified != Some(false)).into(), Verdict::Incomplete)
    }

    /// The answer was shown as it came.
    fn text(&self, page: &mut Page) {
        if self.verified == Some(false) && self.turn.failure.is_none() {
            self.gate_tail.iter().for_each(|line| page.aside(&format!("  | {line}\n")));
            page.aside("chime: the project's gate still fails\n");
        }
    }
}
