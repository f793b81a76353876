use schemars::JsonSchema;
use serde::Serialize;

use super::Queued;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
};

/// List the tasks, splits and changes of settings that await a person
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    extent: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The oldest first.
    mutations: Vec<Queued>,
}

impl Capability for List {
    const NAME: &'static str = "mutations list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What was suggested?", "chime mutations list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let only_pending = !self.extent.has_finished().unwrap_or(false);
        Ok(Report { mutations: super::history(cx)?.mutations(only_pending)?.into_iter().map(Queued::from).collect() })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.mutations.is_empty() {
            page.line("No mutation awaits you.");
        }
        let cells =
            |it: &Queued| [it.id.to_string().strong(), it.tinted_state(), it.mutation.from.plain(), it.summary.plain()];
        page.table(["ID", "STATE", "FROM", "CHANGE"], self.mutations.iter().map(cells));
    }
}
