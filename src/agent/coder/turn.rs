//! Runs one `chime code` turn. Takes a snapshot around each step for undo, and reports which files changed and whether
//! the project's gate passed.

use std::{mem, path::Path, sync::Arc, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use super::{plans::Plans, policy::CoderPolicy, todos::Todos, verifier::Verifier};
use crate::{
    agent::{
        Agent, TurnInput, TurnReport,
        delegation::{
            notifications,
            view::{self, JobSummary},
        },
        environment,
        extensions::{Root, Source, commands::CustomCommands, expansion, skills::Skills},
        instructions::{self, TEST_METHODS_FILE},
        session::Session,
        tool_loop::background_endings,
    },
    capability::{Context, Mode, Page, Render, Rights, Verdict},
    error::{Error, Result},
    fleet::checks::{TestsReport, TestsResult},
    llm::route,
    sys::words::{abbreviated_list, count},
    workspace::{
        edit::ReadTracker,
        snapshot::{History, Recorder, Turn},
    },
};

/// What the model of a resumed session is told.
pub const RESUMED_NOTE: &str = "Files may have changed since the last turn; read one again before you edit it.";

/// The state that `chime code` keeps beside its agent from one turn to the next.
pub struct Coder<'a> {
    pub rights: &'a Rights,
    pub history: Arc<History>,
    /// The project's gate and tests, if `--verify` was given.
    verifier: Option<Verifier>,
    /// The sections for the instructions, the skills and the notebook. They are read once, so that the prompt stays the
    /// same.
    instructions: String,
    pub commands: CustomCommands,
    /// Whether the model has been told where it is, on this branch of the conversation and since chime started.
    has_described_environment: bool,
    /// Messages about what has happened since the model's last reply, to send with the next turn.
    pub notifications: Vec<String>,
    /// The mode that the model believes to be in force, or `None` if it has to be told.
    mode_known_to_model: Option<Mode>,
}

/// The result of one turn of `chime code`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub turn: TurnReport,
    /// The changed files, relative to the project's root. A file that git ignores is listed only if a file tool
    /// changed it.
    changed_files: Vec<String>,
    /// The changed files that undo cannot restore, because they are ignored, too large or unreadable.
    #[serde(rename = "notKept")]
    unrecorded: Vec<String>,
    /// With --verify: whether the gate passed after the last edit, and no test fails that did not before.
    verified: Option<bool>,
    /// With --verify: what the tests said after the last edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<TestsReport>,
    /// With --verify: the last lines of the gate's last run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gate_tail: Vec<String>,
    /// The mode at the end of the turn.
    mode: Mode,
    /// This session's subagents that are running or waiting, or whose changes are not applied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfinished_jobs: Vec<JobSummary>,
}

impl<'a> Coder<'a> {
    /// Opens the project's undo history, attaches the recorder to it, and loads the instructions and extensions.
    /// `subfolder` is where in the project the user started chime.
    pub fn open(
        rights: &'a Rights,
        subfolder: &Path,
        verifier: Option<Verifier>,
        is_resumed: bool,
        cx: &Context,
    ) -> Result<Self> {
        let (history, _) = History::open(&rights.path_policy.root, cx.settings, cx.control(Duration::ZERO))?;
        let history = Arc::new(history);
        cx.state.get::<Recorder>().attach(Arc::clone(&history));
        let (instructions, commands) = load_customisations(subfolder, rights, cx)?;

        let mut notifications = Vec::new();
        if subfolder != Path::new("") {
            notifications.push(format!("The person started you in {}/.", subfolder.display()));
        }
        if is_resumed {
            notifications.push(RESUMED_NOTE.to_owned());
        }
        let mode_known_to_model = if is_resumed { None } else { Some(Mode::Build) };
        Ok(Self {
            rights,
            history,
            verifier,
            instructions,
            commands,
            has_described_environment: false,
            notifications,
            mode_known_to_model,
        })
    }

    /// Forgets what the model has read and been told. Call this after a switch to another branch or session, whose
    /// history does not hold those messages.
    pub fn reset_conversation_state(&mut self, cx: &Context) {
        cx.state.get::<ReadTracker>().clear();
        *cx.state.get::<Todos>().list() = Default::default();
        instructions::forget_nested(cx);
        self.notifications.clear();
        self.has_described_environment = false;
        self.mode_known_to_model = None;
    }

    /// Runs one turn of the agent, and records its file changes so that they can be undone.
    pub fn turn(&mut self, agent: &mut Agent, mut input: TurnInput, cx: &Context) -> Result<Report> {
        self.give_instructions(agent, cx);
        if let Some(verifier) = &mut self.verifier {
            verifier.take_baseline(self.rights, cx)?;
        }
        // Notifications must not make an empty message look like a real one.
        let is_empty = input.typed.trim().is_empty() && input.appended.is_empty();
        let facts = (!is_empty && !self.has_described_environment).then(|| environment::describe(self.rights, cx));
        let queued = self.notifications.clone();
        let notifications = self.take_notifications(agent.session.id(), cx);
        if !is_empty {
            let notes = facts.transpose()?.into_iter().chain(notifications);
            input.appended.extend(notes.map(|note| format!("[{note}]")));
        }
        let last_message = agent.session.last_message();
        let starting_mode = self.rights.mode();

        let recorder = cx.state.get::<Recorder>();
        let empty_turn = Turn::new(agent.session.id(), &input.typed)?;
        recorder.begin_turn(empty_turn.clone(), cx.control(Duration::ZERO))?;
        let mut policy = CoderPolicy::new(self.rights, self.verifier.as_ref(), cx);
        let mut result = Err(Error::interrupted());
        // The expansion is part of the turn, so that undo covers what a custom command's shell commands change.
        let mut run =
            || result = self.expanded(&input, agent, cx).and_then(|input| agent.run_turn(&input, &mut policy, cx));
        cx.prompt.while_listening(cx.cancel, &mut run);
        let needs_verification = policy.required_verifier(cx).is_some();
        let verification = policy.into_current_verification(cx);
        let recorded = recorder.end_turn().unwrap_or(empty_turn);
        if agent.session.last_message() == last_message {
            self.notifications = queued;
        } else {
            self.has_described_environment = true;
            // The model is told of a mode that its plan led to, but not of one that the user chose during the turn.
            let has_accepted_plan = cx.state.get::<Plans>().state().accepted_plan.is_some();
            self.mode_known_to_model = Some(if has_accepted_plan { Mode::Build } else { starting_mode });
        }
        let turn = result?;

        self.save_applied_turns(&mut agent.session, &recorded)?;
        let changed_files = recorded.changed_files();
        let unrecorded: Vec<String> = recorded.unrecorded.into_iter().collect();
        announce_changes(&changed_files, &unrecorded, cx);
        if needs_verification && changed_files.is_empty() && unrecorded.is_empty() {
            cx.events.inform("no file was changed");
        }

        let has_passed = verification.as_ref().is_some_and(|last| last.repair_request.is_none());
        let unfinished_jobs = notifications::unfinished_jobs(agent.session.id(), cx);
        Ok(Report {
            turn,
            changed_files,
            unrecorded,
            verified: needs_verification.then_some(has_passed),
            tests: verification.as_ref().map(|last| last.tests.clone()),
            gate_tail: verification.map(|last| last.gate_tail).unwrap_or_default(),
            mode: self.rights.mode(),
            unfinished_jobs: view::summaries(&unfinished_jobs, cx).unwrap_or_default(),
        })
    }

    /// Returns the input with the text of the custom command that it names, if it names one. The hooks judge the line
    /// as it was typed, before any of the command's shell commands runs.
    fn expanded(&self, input: &TurnInput, agent: &mut Agent, cx: &Context) -> Result<TurnInput> {
        let mut input = input.clone();
        if input.is_verbatim || route::parse_tier_prefix(&input.typed).is_some() {
            return Ok(input);
        }
        let Some((command, arguments)) = self.commands.find(&input.typed) else {
            return self.commands.bad_file_for(&input.typed).map_or(Ok(input), |bad_file| Err(bad_file.error.clone()));
        };

        let Agent { hooks, session, .. } = agent;
        input.appended.extend(hooks.before_message(&input.typed, session, cx)?);
        let check_command = |line: &str| hooks.before_shell_command(line, session, cx);
        let typed = expansion::expand(command, arguments, &check_command, self.rights, cx)?;
        Ok(TurnInput { typed, has_passed_hooks: true, ..input })
    }

    /// Gives the agent the project's instructions, with `TESTMETHODS.md` unless the session has switched it off.
    pub fn give_instructions(&self, agent: &mut Agent, cx: &Context) {
        agent.instructions.clone_from(&self.instructions);
        if agent.session.switch_value(TEST_METHODS_FILE).unwrap_or(true) {
            agent.instructions += &instructions::test_methods_section(self.rights, cx);
        }
    }

    /// Empties the queue of notifications and returns them, followed by any about the mode and about jobs.
    fn take_notifications(&mut self, session_id: &str, cx: &Context) -> Vec<String> {
        let mut pending = mem::take(&mut self.notifications);
        if self.mode_known_to_model != Some(self.rights.mode()) {
            pending.push(mode_notification(self.rights.mode()).to_owned());
        }
        pending.extend(background_endings(cx));
        pending.extend(notifications::for_model(session_id, cx));
        pending
    }

    /// Saves in the session which turns' file changes are applied, so that `/tree` can restore the files to this point.
    pub(super) fn save_applied_turns(&self, session: &mut Session, latest_turn: &Turn) -> Result<()> {
        let mut session_turns = session.turns_with_file_changes();
        session_turns.insert(&latest_turn.id);
        let applied = self.history.applied_turn_ids(&session_turns)?;
        session.set_applied_turns(applied)
    }
}

/// Loads the sections that follow the system prompt, and the custom commands. Tells the user what was found.
fn load_customisations(subfolder: &Path, rights: &Rights, cx: &Context) -> Result<(String, CustomCommands)> {
    let root = &rights.path_policy.root;
    let instructions::Loaded { sections, mut names } = instructions::load(subfolder, rights, cx);
    let roots = Root::all(Some(root), cx.settings)?;
    let skills = Skills::from_roots(&roots);
    let commands = CustomCommands::load(&roots, &skills);
    for bad_file in skills.bad_files.iter().chain(&commands.bad_files) {
        cx.events.warn(&format!("{}; {}", bad_file.error, bad_file.error.hint));
    }

    let command_count =
        commands.all().filter(|command| command.source != Source::BuiltIn && !command.is_skill()).count();
    for (number, noun) in [(skills.all().count(), "skill"), (command_count, "command")] {
        names.extend((number > 0).then(|| count(number, noun)));
    }
    if !names.is_empty() {
        cx.events.inform(&format!("loaded {}", names.join(", ")));
    }
    Ok((sections + &skills.prompt_section(root, cx.events) + &instructions::notebook_section(rights, cx), commands))
}

fn announce_changes(changed_files: &[String], unrecorded: &[String], cx: &Context) {
    if !changed_files.is_empty() {
        cx.events.inform(&format!(
            "changed {}: {}",
            count(changed_files.len(), "file"),
            abbreviated_list(changed_files)
        ));
    }
    if !unrecorded.is_empty() {
        let names = abbreviated_list(unrecorded);
        cx.events.warn(&format!("undo cannot restore what is ignored, too large or unreadable: {names}"));
    }
}

fn mode_notification(mode: Mode) -> &'static str {
    match mode {
        Mode::Build => "The mode is build.",
        Mode::Plan => "The mode is plan: the project is read-only. Look into it, then call show_plan.",
        Mode::Ask => "The mode is ask: the person judges each edit and command.",
        Mode::Yolo => "The mode is yolo: there is no sandbox and nobody is asked, so take care.",
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match &self.turn.failure {
            Some(error) => Verdict::Incomplete(error.clone()),
            None => (self.verified != Some(false)).into(),
        }
    }

    /// Prints only a failure of the gate or the tests, because the answer was streamed as it arrived.
    fn text(&self, page: &mut Page) {
        if self.verified == Some(false) && self.turn.failure.is_none() {
            let (tail, what) = match self.tests.as_ref().filter(|tests| tests.result == TestsResult::Failed) {
                Some(tests) => (&tests.tail, "tests still fail"),
                None => (&self.gate_tail, "gate still fails"),
            };
            for line in tail {
                page.write_stderr(&format!("  | {line}\n"));
            }
            page.write_stderr(&format!("chime: the project's {what}\n"));
        }
    }
}
