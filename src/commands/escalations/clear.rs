use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::tasks,
    error::Result,
    sys::words::{count, some_of},
};

/// Let tasks start afresh: their failures, and what they have spent of their cap, no longer count
#[derive(clap::Args)]
pub struct Clear {
    /// The tasks' ids [default: all that `list` shows]
    #[arg(value_name = "ID")]
    ids: Vec<String>,

    /// All that `list` shows
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    cleared: Vec<String>,
}

impl Capability for Clear {
    const NAME: &'static str = "escalations clear";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("After rewording it", "chime escalations clear t-3fa8c1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, history) = tasks::read(cx)?;
        let cleared = match self.ids.is_empty() {
            true => super::escalated(&inbox, &history)?.into_iter().map(|task| task.id).collect(),
            false => {
                self.ids.iter().map(|id| inbox.find(id).map(|task| task.id.clone())).collect::<Result<Vec<_>>>()?
            }
        };
        cleared.iter().try_for_each(|id| history.clear(id)).map(|()| Report { cleared })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.paragraph(&match self.cleared.len() {
            0 => "No open task has failed.".to_owned(),
            number => format!("Cleared {}: {}", count(number, "task"), some_of(&self.cleared)),
        });
    }
}
