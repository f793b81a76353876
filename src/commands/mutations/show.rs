//! `chime mutations show`: shows one mutation in full.

use super::QueuedMutation;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    unattended::tasks::mutation::MutationId,
};

/// Show everything that approving a mutation would do
#[derive(clap::Args)]
pub struct Show {
    /// The mutation's id, such as Q1
    id: MutationId,
}

impl Capability for Show {
    const NAME: &'static str = "mutations show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read a mutation before you approve it", "chime mutations show Q1")];
    type Report = QueuedMutation;

    fn run(self, cx: &Context) -> Result<QueuedMutation> {
        let mutation = super::open_history(cx)?.mutation(self.id)?;
        Ok(QueuedMutation::new(self.id, mutation))
    }
}
