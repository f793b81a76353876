//! `chime estimate`: predicts the cost of the open tasks from the cost of earlier ones.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::tasks,
    error::Result,
    llm::spend::Usd,
    sys::words::{count, first_line},
    unattended::estimate::{self, Basis, Prediction, TaskEstimate},
};

/// Predict the cost of the open tasks from earlier ones, without calling a model
#[derive(clap::Args)]
pub struct Estimate {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The open tasks, except those that are parked or have missing or invalid tags.
    tasks: Vec<TaskEstimate>,
    total_usd: Usd,
    /// The most that the tasks can still spend under their own caps. Null if the task cap is off.
    most_usd: Option<Usd>,
    cycle_cap_usd: Option<Usd>,
}

impl Capability for Estimate {
    const NAME: &'static str = "estimate";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Check the cost before a run", "chime estimate")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (task_list, history) = tasks::read(cx)?;
        let Prediction { tasks, most_usd, cycle_cap_usd } = estimate::predict_open_tasks(&task_list, &history, cx)?;
        let total_usd = tasks.iter().map(|task| task.cost_usd).sum();
        Ok(Report { tasks, total_usd, most_usd, cycle_cap_usd })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |task: &TaskEstimate| {
            let basis = if task.basis == Basis::Price { "a guess".to_owned() } else { count(task.samples, "task") };
            [
                task.id.strong(),
                task.tier.to_string().plain(),
                task.cost_usd.to_string().plain(),
                basis.faint(),
                first_line(&task.text, 70).plain(),
            ]
        };
        page.table(["ID", "TIER", "COST", "FROM", "TASK"], self.tasks.iter().map(cells));
        page.gap();

        let mut summary = format!("About {} for {}", self.total_usd, count(self.tasks.len(), "task"));
        if let Some(most) = self.most_usd
            && !self.tasks.is_empty()
        {
            summary += &format!(", and at most {most}");
        }
        summary.push('.');
        if let Some(cap) = self.cycle_cap_usd
            && self.total_usd > cap
        {
            summary += &format!(" A cycle stops at {cap}, so that takes several, or --max-cost.");
        }
        page.paragraph(&summary);
    }
}
