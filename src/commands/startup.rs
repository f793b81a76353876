//! Runs before every command that the user starts: warns of unknown settings, and finishes what a killed chime left.

use std::time::Duration;

use crate::{
    agent::delegation::patch,
    capability::{Capability, Context},
    commands::{
        code::undo::{Redo, Undo},
        config,
    },
    error::Result,
    mcp::client::Servers,
    sys::{drafts, process},
    workspace::{permissions, snapshot},
};

/// Keeps the variables that the user's files name as keys from every child process. Call it before starting any.
pub fn withhold_keys(cx: &Context) {
    process::withhold(cx.settings.key_variables());
    process::withhold(Servers { settings: cx.settings, folder: cx.folder }.key_variables());
}

/// Prepares to run `command`. A failure here is only a warning, because the command reports any file that it needs itself.
pub fn prepare(command: &str, cx: &Context) {
    // `config check` has these problems in its report.
    if command != config::check::Check::NAME {
        let in_file = cx.settings.slips_in_file().unwrap_or_default();
        for ignored in in_file.into_iter().chain(cx.settings.slips_in_variables()) {
            cx.events.warn(&ignored.to_string());
        }
    }
    withhold_keys(cx);
    drafts::remove_abandoned();
    if let Err(error) = finish_interrupted_changes(command, cx) {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }
}

/// Completes or rolls back each change to several files that a killed chime left half done.
fn finish_interrupted_changes(command: &str, cx: &Context) -> Result<()> {
    // Undo and redo finish their own project's change, because finishing an undo must not be followed by a second one.
    let is_undo_or_redo = command == Undo::NAME || command == Redo::NAME;
    let skipped_project = if is_undo_or_redo { permissions::root(cx).ok() } else { None };
    let turns = snapshot::finish_abandoned(skipped_project.as_deref(), cx.settings, cx.control(Duration::ZERO))?;
    for turn in &turns {
        patch::note_finished(turn, cx)?;
    }
    Ok(())
}
