//! Runs before every command that the user starts: warns of unknown settings, and finishes what a killed chime left.

use std::time::Duration;

use crate::{
    agent::delegation::patch,
    capability::{Capability, Context},
    commands::{
        code::undo::{Redo, Undo},
        config,
        self_test::SelfTest,
    },
    error::Result,
    mcp::client::Servers,
    sys::{atomic_write, process},
    workspace::{permissions, snapshot},
};

/// Keeps the variables that the user's files name as keys from every child process. Call it before starting any.
pub fn withhold_keys(cx: &Context) {
    process::withhold_variables(cx.settings.key_variables());
    process::withhold_variables(Servers { settings: cx.settings, folder: cx.folder }.credential_variables());
}

/// Prepares to run `command`. A failure here is only a warning, because the command reports any file that it needs
/// itself.
pub fn prepare(command: &str, cx: &Context) {
    // `config check` has these problems in its report, and the self-test's output must quote nothing of the user's.
    if ![config::check::Check::NAME, SelfTest::NAME].contains(&command) {
        let in_file = cx.settings.ignored_keys().unwrap_or_default();
        for ignored in in_file.into_iter().chain(cx.settings.ignored_variables()) {
            cx.events.warn(&ignored.to_string());
        }
    }
    withhold_keys(cx);
    atomic_write::remove_abandoned();
    if let Err(error) = finish_interrupted_changes(command, cx) {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }
}

/// Completes or rolls back each change to several files that a killed chime left half done.
fn finish_interrupted_changes(command: &str, cx: &Context) -> Result<()> {
    // Undo and redo finish their own project's change, because finishing an undo must not be followed by a second one.
    let is_undo_or_redo = command == Undo::NAME || command == Redo::NAME;
    let skipped_project = if is_undo_or_redo { permissions::project_root(cx).ok() } else { None };
    let turns =
        snapshot::finish_interrupted_transactions(skipped_project.as_deref(), cx.settings, cx.control(Duration::ZERO))?;
    for turn in &turns {
        patch::record_recovered_apply(turn, cx)?;
    }
    Ok(())
}
