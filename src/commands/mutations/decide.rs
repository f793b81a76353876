//! `chime mutations approve` and `chime mutations reject`: decide on a pending mutation.

use super::QueuedMutation;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::clock::Time,
    unattended::tasks::{TaskList, mutation::MutationId},
};

/// Approve a mutation, which makes the change that `mutations show` describes
#[derive(clap::Args)]
pub struct Approve {
    /// The mutation's id, such as Q1
    pub id: MutationId,
}

/// Reject a mutation without applying it
#[derive(clap::Args)]
pub struct Reject {
    /// The mutation's id, such as Q1
    pub id: MutationId,
}

impl Capability for Approve {
    const NAME: &'static str = "mutations approve";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Apply a suggested change", "chime mutations approve Q1")];
    type Report = QueuedMutation;

    fn run(self, cx: &Context) -> Result<QueuedMutation> {
        let history = super::open_history(cx)?;
        let now = Time::now()?;
        let mutation = history.approve(self.id, cx.settings, cx.cancel, now)?;
        if !mutation.tasks.is_empty() {
            history.record_first_seen(TaskList::read(cx.settings)?.open_tasks(), now)?;
        }
        Ok(QueuedMutation::new(self.id, mutation))
    }
}

impl Capability for Reject {
    const NAME: &'static str = "mutations reject";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Decline a suggested change", "chime mutations reject Q1")];
    type Report = QueuedMutation;

    fn run(self, cx: &Context) -> Result<QueuedMutation> {
        let mutation = super::open_history(cx)?.reject(self.id, Time::now()?)?;
        Ok(QueuedMutation::new(self.id, mutation))
    }
}
