//! Switches a conversation's mode when the user asks for it.

use super::plans::Plans;
use crate::{
    capability::{Context, Mode, Rights},
    workspace::command,
};

pub fn switch_mode(mode: Mode, rights: &Rights, cx: &Context) {
    command::switch_mode(mode, rights, cx);
    cx.state.get::<Plans>().state().accepted_plan = None;
}

/// Switches to the mode that the user has chosen with Shift-Tab, if they have.
pub fn apply_chosen_mode(cx: &Context) {
    if let (Some(rights), Some(screen)) = (cx.rights, cx.prompt.screen())
        && let Some(mode) = screen.take_chosen_mode()
    {
        switch_mode(mode, rights, cx);
    }
}
