//! `chime mutations list`: lists the pending mutations, or all of them.

use schemars::JsonSchema;
use serde::Serialize;

use super::QueuedMutation;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
};

/// List the suggested tasks, splits and setting changes that await a decision
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    filter: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The mutations, oldest first.
    mutations: Vec<QueuedMutation>,
}

impl Capability for List {
    const NAME: &'static str = "mutations list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See the suggested changes", "chime mutations list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let only_pending = !self.filter.includes_finished().unwrap_or(false);
        let rows = super::open_history(cx)?.mutations(only_pending)?;
        let mutations = rows.into_iter().map(|(id, mutation)| QueuedMutation::new(id, mutation)).collect();
        Ok(Report { mutations })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.mutations.is_empty() {
            page.line("No mutation awaits you.");
        }
        let cells = |row: &QueuedMutation| {
            [row.id.to_string().strong(), row.styled_state(), row.mutation.from.plain(), row.summary.plain()]
        };
        page.table(["ID", "STATE", "FROM", "CHANGE"], self.mutations.iter().map(cells));
    }
}
