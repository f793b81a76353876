//! Holds the options and the state that the phases of a cycle share.

use std::time::Duration;

use crate::{
    agent::ModelFlags,
    capability::Context,
    error::Result,
    llm::spend::SharedBudget,
    sys::id::Id,
    unattended::tasks::{CycleId, History, heartbeat::Heartbeat},
};

/// The flags of `chime run` that affect a cycle.
pub struct CycleOptions {
    pub flags: ModelFlags,
    /// The id of the only task to work on, or `None` for the whole list.
    pub only_task: Option<String>,
    /// The interval between cycles, which is recorded in the heartbeat.
    pub every: Option<Duration>,
    /// The time limit of the act phase, or `None` to use the setting.
    pub time_limit: Option<Duration>,
}

/// The state that the phases of one cycle share.
pub struct CycleState<'a> {
    pub id: CycleId,
    pub history: History,
    pub options: &'a CycleOptions,
    pub budget: SharedBudget,
}

impl<'a> CycleState<'a> {
    /// Numbers the new cycle after the last one that the history or the heartbeat knows of.
    pub fn new(history: History, options: &'a CycleOptions, cx: &Context) -> Result<Self> {
        let last_in_history = history.last_cycle()?;
        let last_in_heartbeat = Heartbeat::read(cx.settings)?.map_or(0, |heartbeat| heartbeat.cycle);
        let id = Id(last_in_history.max(last_in_heartbeat) + 1);
        Ok(Self { id, history, options, budget: SharedBudget::new()? })
    }
}
