//! `chime review list`: lists what awaits the user.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    sys::{paths, words::first_line},
    unattended::review::{self, Item},
};

/// List the patches, mutations, questions, denied hosts and parked tasks that await you
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The patches first, and the oldest of each kind first.
    pub(super) items: Vec<Item>,
}

impl Capability for List {
    const NAME: &'static str = "review list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See what awaits you", "chime review list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Ok(Report { items: review::awaiting(&super::open_history(cx)?, cx)? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.items.is_empty() {
            return page.line("Nothing awaits you.");
        }
        let cells = |item: &Item| {
            let project = item.project.as_ref().map(|project| paths::file_name(project.as_ref()).to_string());
            let tests = super::checks_label(item);
            [
                item.id.strong(),
                item.kind.to_string().plain(),
                project.unwrap_or_default().plain(),
                tests,
                first_line(&item.title, 60).plain(),
            ]
        };
        page.table(["ID", "KIND", "PROJECT", "CHECKS", "WHAT"], self.items.iter().map(cells));
        page.gap();
        let command = match self.items.iter().find(|item| !item.damaged) {
            Some(item) => format!("chime review show {}", item.id),
            None => format!("chime review retry {} --comment TEXT", self.items[0].id),
        };
        page.line("$ ".faint() + command.command());
    }
}
