//! `chime mutations list`: lists the pending mutations, or all of them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::QueuedMutation;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::open_or_all::OpenOrAllArgs,
    error::Result,
    sys::clock::Time,
    unattended::tasks::mutation::ChangeKind,
};

/// List the suggested tasks, settings, skills, plans and notes that await a decision
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    filter: OpenOrAllArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The mutations, oldest first.
    mutations: Vec<QueuedMutation>,
    /// The kinds that chime and its models no longer suggest, because most of them were rejected.
    unwanted_kinds: BTreeSet<ChangeKind>,
}

impl Capability for List {
    const NAME: &'static str = "mutations list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See the suggested changes", "chime mutations list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let only_pending = !self.filter.includes_finished().unwrap_or(false);
        let history = super::open_history(cx)?;
        let rows = history.mutations(only_pending)?;
        let mutations = rows.into_iter().map(|(id, mutation)| QueuedMutation::new(id, mutation)).collect();
        Ok(Report { mutations, unwanted_kinds: history.unwanted_kinds(Time::now()?)? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.mutations.is_empty() {
            page.line("No mutation awaits you.");
        }
        let cells = |row: &QueuedMutation| {
            let repeats = row.mutation.repeats;
            let times = if repeats > 0 { format!(" ({} times)", repeats + 1) } else { String::new() };
            let change = row.summary.plain() + times.faint();
            [row.id.to_string().strong(), row.styled_state(), row.mutation.from.plain(), change]
        };
        page.table(["ID", "STATE", "FROM", "CHANGE"], self.mutations.iter().map(cells));
        for kind in &self.unwanted_kinds {
            page.line(
                format!("No more of the kind `{kind}` are suggested for now, as you rejected most of them.").faint(),
            );
        }
    }
}
