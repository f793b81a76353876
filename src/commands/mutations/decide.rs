use super::Queued;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::clock::Time,
    unattended::tasks::{TaskList, mutation::MutationId},
};

/// Apply a mutation: add its tasks, or save its setting
#[derive(clap::Args)]
pub struct Approve {
    /// The mutation, such as Q1
    id: MutationId,
}

/// Turn a mutation down
#[derive(clap::Args)]
pub struct Reject {
    /// The mutation, such as Q1
    id: MutationId,
}

impl Capability for Approve {
    const NAME: &'static str = "mutations approve";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Make it so", "chime mutations approve Q1")];
    type Report = Queued;

    fn run(self, cx: &Context) -> Result<Queued> {
        let (history, now) = (super::history(cx)?, Time::now()?);
        let mutation = history.approve(self.id, cx.settings, cx.cancel, now)?;
        if !mutation.tasks.is_empty() {
            history.notice(TaskList::read(cx.settings)?.open_tasks(), now)?;
        }
        Ok((self.id, mutation).into())
    }
}

impl Capability for Reject {
    const NAME: &'static str = "mutations reject";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("No", "chime mutations reject Q1")];
    type Report = Queued;

    fn run(self, cx: &Context) -> Result<Queued> {
        Ok((self.id, super::history(cx)?.reject(self.id, Time::now()?)?).into())
    }
}
