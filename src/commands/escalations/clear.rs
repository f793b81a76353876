//! `chime escalations clear`: resets the failures and spending of tasks, so that cycles try them again.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::tasks,
    error::Result,
    sys::words::{abbreviated_list, count},
};

/// Reset tasks, so that their failures and their spending so far stop counting
#[derive(clap::Args)]
pub struct Clear {
    /// The ids of the tasks to clear [default: every task that `escalations list` shows]
    #[arg(value_name = "ID")]
    ids: Vec<String>,

    /// Clear every task that `escalations list` shows
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The ids of the tasks that were cleared.
    cleared: Vec<String>,
}

impl Capability for Clear {
    const NAME: &'static str = "escalations clear";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Retry a parked task after rewording it", "chime escalations clear t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = tasks::read(cx)?;
        let cleared: Vec<String> = if self.ids.is_empty() {
            super::escalated_tasks(&task_list, &history)?.into_iter().map(|task| task.id).collect()
        } else {
            self.ids.iter().map(|id| task_list.find(id).map(|task| task.id.clone())).collect::<Result<_>>()?
        };
        for id in &cleared {
            history.clear(id)?;
        }
        Ok(Report { cleared })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.paragraph(&match self.cleared.len() {
            0 => "No open task has failed.".to_owned(),
            number => format!("Cleared {}: {}", count(number, "task"), abbreviated_list(&self.cleared)),
        });
    }
}
