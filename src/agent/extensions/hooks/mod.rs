//! Runs the user's hooks at five points of a turn. A hook can refuse or add to what the model reads, and never grant.
//!
//! `config.rs` reads the files, `trust.rs` says which of a project's may run, `run.rs` runs one hook, and `protocol.rs`
//! has what goes in and out of it.

mod config;
mod matcher;
mod protocol;
mod run;
pub mod trust;

use std::{mem, path::Path};

use parking_lot::Mutex;
use serde_json::json;

pub use self::config::{Hook, HookEvent, HookFile};
use self::protocol::{Answer, Decision, Details, Input};
use super::{Root, display_path};
use crate::{
    agent::{
        session::Session,
        tools::{CallOutcome, ResolvedCall},
    },
    capability::{Action, Context, Rights},
    config::Settings,
    error::{Code, Error, Result},
    sys::{paths, words},
};

/// The number of times in one turn that `Stop` hooks may send the model back to work.
const MAX_STOP_REFUSALS: usize = 8;

/// The hooks of one agent. They are read once, when it starts.
pub struct Hooks {
    files: Vec<HookFile>,
    /// The session for which the `SessionStart` hooks have run.
    started_session: Option<String>,
    /// What those hooks have said, until a message takes it to the model.
    unsent_context: Vec<String>,
    /// Why a hook for a call wants the turn to end, until the turn has ended.
    reason_to_end: Mutex<Option<String>>,
}

/// What the hooks of one event have said.
#[derive(Default)]
struct Verdict {
    /// Why a hook refused. No hook runs after that one.
    refusal: Option<String>,
    context: Vec<String>,
}

/// Reads the hook files of the packages, the user and the project with this root, trusted or not.
pub fn read_files(project: Option<&Path>, settings: &Settings) -> Result<Vec<HookFile>> {
    Ok(Root::all(project, settings)?.iter().flat_map(HookFile::read_all).collect())
}

impl Hooks {
    /// Loads the hooks that may run. A subagent or an unattended agent gets only those for tool calls, so that a guard
    /// holds for it too.
    pub fn for_agent(cx: &Context) -> Result<Self> {
        let project = cx.rights.map(|rights| rights.path_policy.project());
        let talks_to_user = cx.rights.is_none_or(|rights| rights.tools.is_none());
        let roots = Root::all(project, cx.settings)?;
        for name in roots
            .iter()
            .filter(|root| talks_to_user && !root.folder.is_dir())
            .filter_map(|root| root.package_name.as_ref())
        {
            cx.events.warn(&format!("the copy of the package {name} is missing; run `chime extensions update {name}`"));
        }
        let mut files = Vec::new();
        for mut file in roots.iter().flat_map(HookFile::read_all) {
            let is_trusted = trust::is_trusted(&file, cx.settings)?;
            // An agent that works out of sight must not lose a guard unnoticed.
            let loses_guard = !is_trusted && file.hooks.iter().any(|hook| hook.event == HookEvent::PreToolUse);
            if talks_to_user || loses_guard {
                announce(&file, is_trusted, cx);
            }
            file.hooks
                .retain(|hook| talks_to_user || matches!(hook.event, HookEvent::PreToolUse | HookEvent::PostToolUse));
            files.extend(is_trusted.then_some(file));
        }
        Ok(Self { files, started_session: None, unsent_context: Vec::new(), reason_to_end: Mutex::default() })
    }

    /// Runs the hooks for a message of the user's, after those for the session's start if they are due. Returns the
    /// texts to append to the message, or fails if a hook refuses it.
    pub fn before_message(&mut self, prompt: &str, session: &Session, cx: &Context) -> Result<Vec<String>> {
        if self.started_session.as_deref() != Some(session.id()) {
            let source = match (session.last_message(), &self.started_session) {
                (Some(_), _) => "resume",
                (None, Some(_)) => "clear",
                (None, None) => "startup",
            };
            let started =
                self.run(HookEvent::SessionStart, &[source.to_owned()], &Details::Session { source }, session, cx)?;
            if let Some(reason) = started.refusal {
                cx.events.warn(&format!("a SessionStart hook says: {reason}"));
            }
            self.unsent_context = started.context;
            self.started_session = Some(session.id().to_owned());
        }

        let submitted = self.run(HookEvent::UserPromptSubmit, &[], &Details::Message { prompt }, session, cx)?;
        if let Some(reason) = submitted.refusal {
            let message = format!("a hook refused the message, so it was not sent: {reason}");
            return Err(Error::new(Code::HookRefused, message, "change the message, or see `chime hooks list`"));
        }
        Ok([mem::take(&mut self.unsent_context), submitted.context].concat())
    }

    /// Fails if a hook refuses a shell command that a custom command is about to run.
    pub fn before_shell_command(&self, line: &str, session: &Session, cx: &Context) -> Result<()> {
        let input = [("command".to_owned(), json!(line))].into_iter().collect();
        let details =
            Details::Call { chime_tool_name: "shell", tool_use_id: None, tool_input: &input, tool_response: None };
        let verdict = self.run(HookEvent::PreToolUse, &["Bash", "shell"].map(str::to_owned), &details, session, cx)?;
        self.check_turn_may_go_on()?;
        let refusal = |reason| {
            Error::new(Code::HookRefused, format!("a hook refused `{line}`: {reason}"), "see `chime hooks list`")
        };
        verdict.refusal.map_or(Ok(()), |reason| Err(refusal(reason)))
    }

    /// Fails if a hook for a call has asked for the turn to end.
    pub fn check_turn_may_go_on(&self) -> Result<()> {
        let ending = |reason| {
            Error::new(Code::HookRefused, format!("a hook ended the turn: {reason}"), "see `chime hooks list`")
        };
        self.reason_to_end.lock().take().map_or(Ok(()), |reason| Err(ending(reason)))
    }

    /// Runs a call unless a hook refuses it, and adds what the hooks say to its result.
    pub fn around_call(&self, call: &ResolvedCall, id: Option<&str>, session: &Session, cx: &Context) -> CallOutcome {
        if self.files.is_empty() || !call.is_command() {
            return call.run(cx);
        }
        let (names, input) = protocol::describe_call(call, cx.folder, cx.settings.home().ok());
        let run_hooks = |event, tool_response| {
            let details =
                Details::Call { chime_tool_name: &call.name, tool_use_id: id, tool_input: &input, tool_response };
            self.run(event, &names, &details, session, cx)
        };

        let mut notes = match run_hooks(HookEvent::PreToolUse, None) {
            Ok(Verdict { refusal: None, context }) => context,
            Ok(Verdict { refusal: Some(reason), .. }) => {
                let hint = "do what it says, and do not try to get round it";
                return call.with_outcome(
                    &Error::new(Code::HookRefused, format!("a hook refused this call: {reason}"), hint).into(),
                    cx,
                );
            }
            Err(error) => return call.with_outcome(&error.into(), cx),
        };
        let mut outcome = call.run(cx);
        let report = outcome.report.clone();
        // The call has run, so its result stands even if the user stops the hooks that follow it.
        if outcome.error.is_none()
            && let Ok(Verdict { refusal, context }) = run_hooks(HookEvent::PostToolUse, Some(&report))
        {
            notes.extend(context);
            notes.extend(refusal.map(|reason| format!("[The call was made, and a hook objects:]\n{reason}")));
        }
        for note in notes {
            outcome.result.content += &format!("\n{note}");
        }
        outcome
    }

    /// Asks the `Stop` hooks whether the turn may end, after they have refused that `earlier_refusals` times. Returns
    /// the message that sends the model back to work, if it may not.
    pub fn before_stop(
        &self,
        earlier_refusals: usize,
        answer: &str,
        session: &Session,
        cx: &Context,
    ) -> Result<Option<String>> {
        let details = Details::Stop { stop_hook_active: earlier_refusals > 0, last_assistant_message: answer };
        let Some(reason) = self.run(HookEvent::Stop, &[], &details, session, cx)?.refusal else { return Ok(None) };
        if earlier_refusals >= MAX_STOP_REFUSALS {
            let message = format!("a Stop hook still objects after {MAX_STOP_REFUSALS} more tries: {reason}");
            return Err(Error::new(
                Code::HookRefused,
                message,
                "see whether the hook can be satisfied; `chime hooks list` shows it",
            ));
        }
        cx.events.inform(&format!("a Stop hook sends the model back to work: {}", words::first_line(&reason, 200)));
        Ok(Some(format!("[A hook says that you are not done:]\n{reason}")))
    }

    /// Runs the event's hooks whose matcher fits one of `names`, or all of them if there are no names.
    fn run(
        &self,
        event: HookEvent,
        names: &[String],
        details: &Details,
        session: &Session,
        cx: &Context,
    ) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        let hooks = self.files.iter().flat_map(|file| file.hooks.iter().map(move |hook| (file, hook)));
        for (file, hook) in hooks.filter(|(_, hook)| hook.event == event) {
            let name = hook.matcher.fitting_name(names);
            let fits_arguments = match details {
                Details::Call { tool_input, .. } => hook.matcher.fits_arguments(tool_input, cx.folder),
                _ => true,
            };
            if (name.is_none() && !names.is_empty()) || !fits_arguments {
                continue;
            }
            let input = Input {
                session_id: session.id(),
                transcript_path: paths::to_text(session.path()),
                cwd: paths::to_text(cx.folder),
                permission_mode: protocol::permission_mode(cx.rights.map(Rights::mode)),
                hook_event_name: event,
                tool_name: name.map(String::as_str).filter(|_| matches!(details, Details::Call { .. })),
                details,
            };
            let Answer { decision, context, warning } = run::run(hook, file, &input, cx)?;

            let label = format!("the {event} hook `{}`", words::first_line(hook.command.as_deref().unwrap_or("?"), 60));
            if let Some(warning) = warning {
                cx.events.warn(&format!("{label}: {warning}"));
            }
            verdict.context.extend(context.map(|text| format!("[From a hook:]\n{text}")));
            let or_unexplained =
                |reason: String| if reason.is_empty() { format!("{label} gave no reason") } else { reason };
            verdict.refusal = match decision {
                Decision::EndTurn(reason) if matches!(details, Details::Call { .. }) => {
                    Some(self.reason_to_end.lock().insert(or_unexplained(reason)).clone())
                }
                Decision::Refuse(reason) | Decision::EndTurn(reason) => Some(or_unexplained(reason)),
                Decision::Ask(reason) if event == HookEvent::PreToolUse => {
                    ask_user(&reason, &input, cx).map(|()| None)?
                }
                Decision::Failed(reason) if event == HookEvent::PreToolUse => Some(match hook.command {
                    Ok(_) => format!("{label} could not be run: {reason}"),
                    Err(_) => format!("a {event} hook cannot be run: {reason}"),
                }),
                // A problem in a hook's file has been reported at the start.
                Decision::Failed(reason) if hook.command.is_ok() => {
                    cx.events.warn(&format!("{label} could not be run: {reason}"));
                    None
                }
                Decision::GoOn | Decision::Ask(_) | Decision::Failed(_) => None,
            };
            if verdict.refusal.is_some() {
                break;
            }
        }
        Ok(verdict)
    }
}

fn ask_user(reason: &str, input: &Input, cx: &Context) -> Result<()> {
    let Details::Call { chime_tool_name, tool_input, .. } = input.details else { return Ok(()) };
    let plan = format!("call {chime_tool_name}, which a hook wants you to judge ({reason})");
    cx.as_tool()
        .in_conversation()
        .authorize_with_detail(Action::PassHook, &plan, "chime code", &|page| page.json(tool_input))
}

/// Tells the user which hooks of a file will run, and what is wrong with the others.
fn announce(file: &HookFile, is_trusted: bool, cx: &Context) {
    let name = display_path(&file.path, cx.folder, cx.settings);
    for problem in &file.problems {
        cx.events.warn(&problem.error.message);
    }
    for note in file.notes.iter().filter(|_| is_trusted) {
        cx.events.inform(note);
    }
    let count = words::count(file.hooks.iter().filter(|hook| hook.command.is_ok()).count(), "hook");
    match (file.hooks.iter().any(|hook| hook.command.is_ok()), is_trusted) {
        (false, _) => {}
        (true, true) => cx.events.inform(&format!("loaded {count} from {name}")),
        (true, false) => cx
            .events
            .warn(&format!("{name} has {count}, which will not run until you trust that text; see `chime hooks list`")),
    }
}
