//! Passes the tasks that `chime briefing` lists to the code that measures the health signals.

pub use crate::unattended::signals::Signal;
use crate::{
    capability::Context,
    commands::tasks::ListedTask,
    error::Result,
    sys::clock::Time,
    unattended::{
        signals::{self, OpenTask},
        tasks::History,
    },
};

/// Measures every signal. `open` holds the list's open tasks, and `blocked` is how many of them are blocked.
pub fn measure(open: &[ListedTask], blocked: usize, history: &History, now: Time, cx: &Context) -> Result<Vec<Signal>> {
    let open: Vec<OpenTask> = open.iter().map(|task| OpenTask { id: &task.id, state: task.state }).collect();
    signals::measure(&open, blocked, history, now, cx)
}
