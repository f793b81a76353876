//! What happens before every command of a person's.

use std::time::Duration;

use crate::{
    agent::delegation::patch,
    capability::{Capability, Context},
    commands::{
        code::undo::{Redo, Undo},
        config,
    },
    mcp::client::Servers,
    sys::{drafts, process},
    workspace::{permissions, snapshot},
};

/// Tells `sys` which variables the person's files name as keys, before any program is started.
pub fn withhold_keys(cx: &Context) {
    process::withhold(cx.settings.key_variables());
    process::withhold(Servers { settings: cx.settings, folder: cx.folder }.key_variables());
}

/// Trouble here is only a warning, since `command` reports for itself any file that it needs.
pub fn prepare(command: &str, cx: &Context) {
    let slips = cx.settings.slips_in_file().unwrap_or_default().into_iter().chain(cx.settings.slips_in_variables());
    for slip in slips.filter(|_| command != config::check::Check::NAME) {
        cx.events.warn(&slip.to_string());
    }
    withhold_keys(cx);
    drafts::remove_abandoned();
    // These two finish their own project's transaction, since finishing an undo must not be followed by a second one.
    let own = [Undo::NAME, Redo::NAME].contains(&command).then(|| permissions::root(cx).ok()).flatten();
    let finished = snapshot::finish_abandoned(own.as_deref(), cx.settings, cx.control(Duration::ZERO));
    if let Err(error) = finished.and_then(|turns| turns.iter().try_for_each(|turn| patch::note_finished(turn, cx))) {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }
}
