//! `chime ontology list`: lists the entities with their states.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    sys::words::first_line,
    unattended::ontology::{Entity, Kind, State},
};

/// List the skills, agents, MCP tools and versions of the plan, each with its state
#[derive(clap::Args)]
pub struct List {
    /// List only this kind
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,

    /// List only this state
    #[arg(long, ignore_case = true)]
    state: Option<State>,

    #[command(flatten)]
    read_args: super::ReadArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The entities, oldest first.
    entities: Vec<Entity>,
}

impl Capability for List {
    const NAME: &'static str = "ontology list";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["no_update"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what is on trial", "chime ontology list --state experimental")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut entities = self.read_args.open(cx)?.entities()?;
        entities.retain(|entity| self.kind.is_none_or(|kind| kind == entity.kind));
        entities.retain(|entity| self.state.is_none_or(|state| state == entity.state));
        Ok(Report { entities })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.entities.is_empty() {
            return page.line("No entity is of that kind and in that state.");
        }
        let cells = |entity: &Entity| {
            [
                entity.id.to_string().strong(),
                entity.kind.to_string().plain(),
                entity.name.plain(),
                super::styled_state(entity.state),
                entity.origin.to_string().faint(),
                first_line(&entity.description, 50).faint(),
            ]
        };
        page.table(["ID", "KIND", "NAME", "STATE", "ORIGIN", "DESCRIPTION"], self.entities.iter().map(cells));
    }
}
