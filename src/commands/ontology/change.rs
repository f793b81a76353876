//! `chime ontology move`: moves an entity to another state.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::text_args,
    error::Result,
    unattended::{
        ontology::{Entity, State, lifecycle},
        tasks::mutation::MutationId,
    },
};

/// Move an entity one step on, from a live state to deprecated, or from deprecated or archived back to experimental
///
/// Any other move exits 2 and says why. A move to killed only queues a mutation, which shows what it would delete.
#[derive(clap::Args)]
pub struct Move {
    /// The entity's id, such as E3, or its name
    id: String,

    /// The new state
    #[arg(ignore_case = true)]
    state: State,

    /// The reason, for the record
    #[arg(long, value_name = "TEXT", default_value = "you moved it", hide_default_value = true, value_parser = text_args::parse)]
    reason: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    entity: Entity,
    /// The mutation that a move to killed has queued. The state changes once that is approved.
    mutation: Option<MutationId>,
}

impl Capability for Move {
    const NAME: &'static str = "ontology move";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Stop using a skill", "chime ontology move E7 deprecated --reason 'It is out of date'"),
        ("Give it another trial", "chime ontology move E7 experimental"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (entity, mutation) =
            lifecycle::move_for_user(&self.id, self.state, &self.reason, &super::open(cx)?, cx.settings)?;
        Ok(Report { entity, mutation })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let (label, state) = (self.entity.label().strong(), super::styled_state(self.entity.state));
        match self.mutation {
            None => page.line(label + " is now " + state + "."),
            Some(id) => {
                page.line(label + " stays " + state + format!(" until you approve {id}."));
                page.line("$ ".faint() + format!("chime mutations show {id}").command());
            }
        }
    }
}
