//! What happens before every command of a person's.

use std::time::Duration;

use super::{
    code::undo::{Redo, Undo},
    config,
};
use crate::{
    capability::{Capability, Context},
    mcp::Servers,
    snapshot,
    sys::{drafts, process},
};

/// Nothing here stops `command`. What it cannot do without, it reports itself.
pub fn prepare(command: &str, cx: &Context) {
    // Reading the settings also tells `sys` which variables hold keys, before any program is started.
    let slips = cx.settings.slips_in_file().unwrap_or_default().into_iter().chain(cx.settings.slips_in_variables());
    for slip in slips.filter(|_| command != config::check::Check::NAME) {
        cx.events.warn(&slip.to_string());
    }
    process::withhold(Servers { settings: cx.settings, folder: cx.folder }.header_variables());
    drafts::remove_abandoned();
    // These two finish a transaction themselves, since finishing an undo must not be followed by a second one.
    if ![Undo::NAME, Redo::NAME].contains(&command)
        && let Err(error) = snapshot::finish_abandoned(cx.settings, cx.work(Duration::ZERO))
    {
        cx.events.warn(&format!("{error}; {}", error.hint));
    }
}
