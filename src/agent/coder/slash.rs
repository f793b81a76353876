//! Runs the slash commands that only `chime code` has, such as `/mode` and `/undo`.

use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;

use super::{Coder, mode, todos::Todos};
use crate::{
    agent::{
        instructions::TEST_METHODS_FILE,
        jobs::JobId,
        session::{Content, Session},
        slash_command::{SlashCommand, notice, run_chime},
    },
    capability::{Context, Mode, Outcome, Page, Render},
    config::parse_switch,
    error::{Code, Error, Result},
    workspace::{
        diff,
        snapshot::{Direction, PathState, Turn},
        undo::UndoReport,
    },
};

pub const COMMANDS: &[SlashCommand] = &[
    SlashCommand::new("/mode", "[build|plan|ask|yolo]", "show the mode, or switch"),
    SlashCommand::new("/diff", "", "show what the last turn changed"),
    SlashCommand::new("/undo", "", "take back that turn's files"),
    SlashCommand::new("/redo", "", "bring them back"),
    SlashCommand::new("/todo", "", "show the model's list of steps"),
    SlashCommand::new("/index", "[VERB …]", "as `chime index`: status, build, search and the rest"),
    SlashCommand::new("/jobs", "[VERB …]", "as `chime jobs`: list, show, reply, apply and the rest"),
    SlashCommand::new("/dotestmethods", "[true|false]", "whether TESTMETHODS.md is in the prompt"),
];

/// The report of `/diff`.
#[derive(Serialize)]
struct Diff(String);

impl Render for Diff {
    fn text(&self, page: &mut Page) {
        diff::show(page, &self.0);
    }
}

/// Runs a slash command. Returns `None` if the words do not match one of this file's commands.
pub fn run(words: &[&str], coder: &mut Coder, session: &mut Session, cx: &Context) -> Result<Option<Outcome>> {
    let outcome = match *words {
        ["/mode"] => notice([format!("The mode is {}.", coder.rights.mode())]),
        ["/mode", name] => switch_mode(name, coder, cx)?,
        ["/diff"] => last_turn_diff(coder, session)?,
        ["/undo"] => undo_or_redo(Direction::Undo, coder, session, cx)?,
        ["/redo"] => undo_or_redo(Direction::Redo, coder, session, cx)?,
        ["/todo"] => Outcome::of(Ok(cx.state.get::<Todos>().list().clone())),
        ["/index", "watch", ..] => notice(["While this conversation is open, the index is kept fresh."]),
        ["/index", ref rest @ ..] => run_chime(&[&["index"], rest].concat(), cx)?,
        ["/jobs", ref rest @ ..] => run_jobs_command(rest, coder, session, cx)?,
        ["/dotestmethods"] => switch_test_methods(None, coder, session)?,
        ["/dotestmethods", value] => switch_test_methods(Some(value), coder, session)?,
        _ => return Ok(None),
    };
    Ok(Some(outcome))
}

fn switch_mode(name: &str, coder: &Coder, cx: &Context) -> Result<Outcome> {
    let Ok(mode) = Mode::from_str(name, true) else {
        return Err(Error::new(Code::Usage, format!("no mode is called `{name}`"), "choose build, plan, ask or yolo"));
    };
    mode::switch_mode(mode, coder.rights, cx);

    let about = mode.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string));
    Ok(notice([format!("{mode}: {}.", about.unwrap_or_default())]))
}

/// Returns this session's latest turn that can be undone or redone. A fork has the turns of the session that it copied.
fn latest_own_turn(direction: Direction, coder: &Coder, session: &Session) -> Result<Option<Turn>> {
    let own_ids = session.turns_with_file_changes();
    coder.history.latest_turn(direction, |turn| turn.session == session.id() || own_ids.contains(turn.id.as_str()))
}

/// Undoes or redoes one of this session's turns, and queues a notification that tells the model what became of the
/// files.
fn undo_or_redo(direction: Direction, coder: &mut Coder, session: &Session, cx: &Context) -> Result<Outcome> {
    let Some(turn) = latest_own_turn(direction, coder, session)? else {
        return Ok(Outcome::of(Ok(UndoReport::nothing_in_session(direction))));
    };
    let restored = coder.history.undo_or_redo_turn(&turn.id, direction, cx.control(Duration::ZERO))?;
    let report = UndoReport::for_one_turn(direction, restored, &coder.history.root);
    if let Some(files) = report.describe_files() {
        let state = if direction == Direction::Undo { "before" } else { "after" };
        let turn = format!("The files are as they were {state} the turn \"{}\"", turn.title);
        coder.notifications.push(format!("The person ran /{direction}, which {files}. {turn}."));
    }
    Ok(Outcome::of(Ok(report)))
}

/// Runs `chime jobs`. A patch that it applies is a turn of its own, which becomes this session's to undo.
fn run_jobs_command(arguments: &[&str], coder: &Coder, session: &mut Session, cx: &Context) -> Result<Outcome> {
    let earlier_id = coder.history.last_turn()?.map(|turn| turn.id);
    let outcome = run_chime(&[&["jobs"], arguments].concat(), cx)?;
    if let Some(turn) = coder.history.last_turn()?.filter(|turn| Some(&turn.id) != earlier_id.as_ref())
        && turn.session.parse::<JobId>().is_ok()
    {
        coder.save_applied_turns(session, &turn)?;
    }
    Ok(outcome)
}

/// Sets whether `TESTMETHODS.md` is in the prompt. With no value, toggles it.
fn switch_test_methods(value: Option<&str>, coder: &Coder, session: &mut Session) -> Result<Outcome> {
    let is_on = match value.map(parse_switch) {
        None => !session.switch_value(TEST_METHODS_FILE).unwrap_or(true),
        Some(Ok(is_on)) => is_on,
        Some(Err(_)) => {
            return Err(Error::new(
                Code::Usage,
                "that is neither true nor false",
                "usage: /dotestmethods [true|false]",
            ));
        }
    };
    session.append(Content::Switch { name: TEST_METHODS_FILE.to_owned(), is_on })?;

    let placement = if is_on { "in" } else { "left out of" };
    let mut message = format!("From here on, {TEST_METHODS_FILE} is {placement} the prompt.");
    if !coder.rights.path_policy.root.join(TEST_METHODS_FILE).is_file() {
        message += " The project has none.";
    }
    Ok(notice([message]))
}

/// Restores the project's files to their state at an entry of the session. Returns `false` if there was a conflict,
/// in which case the conversation must stay where it is.
pub fn restore_files_to(entry_id: Option<u64>, coder: &mut Coder, session: &Session, cx: &Context) -> Result<bool> {
    let restored = coder.history.restore_session_point(
        &session.applied_turns_at(entry_id),
        &session.applied_turns_at(session.leaf()),
        &session.turns_with_file_changes(),
        cx.control(Duration::ZERO),
    )?;
    let has_conflicts = !restored.conflicts.is_empty();
    if !restored.turns.is_empty() {
        cx.prompt.show_outcome(&Outcome::of(Ok(UndoReport::from(restored))));
    }
    if has_conflicts {
        return Ok(false);
    }
    coder.reset_conversation_state(cx);
    Ok(true)
}

fn last_turn_diff(coder: &Coder, session: &Session) -> Result<Outcome> {
    let Some(turn) = latest_own_turn(Direction::Undo, coder, session)? else {
        return Ok(notice(["No turn of this session has changed a file."]));
    };
    let mut text = String::new();
    for (name, change) in turn.changes.files() {
        let read_content = |state: PathState| match state.blob() {
            Some(_) => coder.history.read_content(name, state).map(Some),
            None => Ok(None),
        };
        let before = read_content(change.before)?;
        let after = read_content(change.after)?;
        text += &diff::file_diff(&name.text(), before.as_deref(), after.as_deref());
        if let PathState::File { mode: old_mode, .. } = change.before
            && let PathState::File { mode: new_mode, .. } = change.after
            && old_mode != new_mode
        {
            text += &format!("Mode {old_mode:o} became {new_mode:o}\n");
        }
    }
    for name in &turn.unrecorded {
        text += &format!("{name} changed, and was not kept: it is ignored, too large or unreadable\n");
    }
    Ok(Outcome::of(Ok(Diff(text))))
}
