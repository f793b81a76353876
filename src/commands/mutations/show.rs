use super::Queued;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    unattended::tasks::mutation::MutationId,
};

/// Show all that approving a mutation would do
#[derive(clap::Args)]
pub struct Show {
    /// The mutation, such as Q1
    id: MutationId,
}

impl Capability for Show {
    const NAME: &'static str = "mutations show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read it first", "chime mutations show Q1")];
    type Report = Queued;

    fn run(self, cx: &Context) -> Result<Queued> {
        Ok((self.id, super::history(cx)?.mutation(self.id)?).into())
    }
}
