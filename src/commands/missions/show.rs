//! `chime missions show`: shows one mission in full.

use schemars::JsonSchema;
use serde::Serialize;

use super::report::MissionReport;
use crate::{
    agent::{
        delegation::{access, notifications, view},
        jobs::MissionId,
    },
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    sys::{clock::Time, words::count},
};

/// Show a mission: its objective, jobs, decisions, links, state and cost
#[derive(clap::Args)]
pub struct Show {
    /// The mission, such as M1
    id: MissionId,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    mission: MissionReport,
    #[serde(skip)]
    now: Time,
}

impl Capability for Show {
    const NAME: &'static str = "missions show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Check on a mission", "chime missions show M1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = access::open_store(cx)?;
        let mission = MissionReport::read(self.id, &store, cx)?;
        notifications::mark_consents_shown(&mission.jobs, &store, cx)?;
        Ok(Report { mission, now: Time::now()? })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let mission = &self.mission;
        page.block(mission.heading(), &mission.objective);
        page.line(format!("{} for {}", count(mission.jobs.len(), "job"), mission.cost_usd).faint());
        page.gap_if(!mission.jobs.is_empty());
        view::table(page, &mission.jobs, self.now);

        page.gap_if(mission.decisions.len() + mission.links.len() + mission.needs_decision.len() > 0);
        for decision in &mission.decisions {
            let asked = decision
                .job
                .zip(decision.question.as_ref())
                .map(|(job, question)| format!("{job} asked: {question}\n"));
            page.block(
                "decided  ".faint(),
                &format!("{}{}: {}", asked.unwrap_or_default(), decision.by, decision.text),
            );
        }
        for link in &mission.links {
            let result = link.result.as_ref().map(|result| format!("  {result}")).unwrap_or_default();
            page.line("link     ".faint() + format!("{}  {}{result}", link.kind, link.url));
        }
        for job in mission.jobs.iter().filter(|job| mission.needs_decision.contains(&job.id)) {
            let reason = job.question.as_ref().map_or("its patch is in conflict", |question| &question.text);
            page.block("decide   ".warn(), &format!("{id}: {reason}\nsee `chime jobs show {id}`", id = job.id));
        }
    }
}
