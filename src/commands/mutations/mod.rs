//! The `chime mutations` commands, which deal with suggested tasks and settings: `list`, `show`, `propose`, `approve`
//! and `reject`.

pub mod decide;
pub mod list;
pub mod propose;
mod queued_mutation;
pub mod show;

pub use self::queued_mutation::QueuedMutation;
use crate::{
    capability::{Action, Context},
    error::Result,
    unattended::tasks::History,
};

/// Checks that the caller may use the queue of mutations, and opens the history that holds it.
fn open_history(cx: &Context) -> Result<History> {
    cx.authorize(Action::Search, "use the queue of mutations", "chime mutations")?;
    History::open(cx.settings)
}
