use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    agent::{
        ModelFlags,
        definition::Definition,
        delegation::{
            JobRequest, Parent,
            launch::{self, Launched},
            view::Detail,
        },
        jobs::{Job, JobStore, MAX_AT_ONCE, MissionId},
    },
    capability::{Capability, Context, Effect, Mode, Page, Render, SubagentRule, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::jsonc,
    workspace::permissions::PermissionArgs,
};

const PREVIOUS: &str = "{previous}";

/// So that clap takes it for one value.
type Objects = Vec<Value>;

/// Delegate to subagents, each of which sees only its task and gives back a report
///
/// Give `agent` and `task`, or `tasks`, or `chain`. Writers that run at once each work in a copy, and their patches are
/// applied as they come back, whole or not at all. The group jobs has the tools to wait, reply, steer, stop and apply.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Subagent {
    /// scout, worker (which alone edits), reviewer, oracle, researcher, or another of agents_list
    agent: Option<String>,

    /// All that it needs to know
    #[arg(allow_hyphen_values = true)]
    task: Option<String>,

    /// Up to 8 of {agent, task}, to run at once
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    tasks: Option<Objects>,

    /// Up to 8 of {agent, task}, in order; each gets the last one's report, at {previous} or at its end
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    chain: Option<Objects>,

    /// Have a lone writer work in a copy too
    #[arg(long)]
    isolate: bool,

    /// Return at once; the parent is told when a job ends. Not for a chain
    #[arg(long)]
    background: bool,

    /// File the jobs under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<String>,
}

fn parse_list(text: &str) -> Result<Objects, serde_json::Error> {
    serde_json::from_str(text)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    agent: String,
    task: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// In the order of the tasks.
    jobs: Vec<Detail>,
    /// How many steps of a chain never began, as one before them did not end well.
    not_started: usize,
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Subagent {
    const NAME: &'static str = "subagent";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().parallel().subagents(SubagentRule::WhenDelegating);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Outside a session you are the parent", "chime subagent scout 'map the parser'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let own;
        let rights = match cx.rights {
            Some(rights) => rights,
            None => {
                own = PermissionArgs::default().rights(cx)?;
                &own
            }
        };
        let (steps, is_chain) = self.steps()?;
        let (parent, roster) = (Parent::new(rights, ModelFlags::default(), cx)?, super::roster(cx)?);
        let agents = steps.iter().map(|step| roster.named(&step.agent)).collect::<Result<Vec<_>>>()?;
        let mission = self.mission.as_deref().filter(|id| !id.trim().is_empty()).map(str::parse::<MissionId>);
        let mission = mission.transpose().map_err(|why| Error::new(Code::Usage, "that is no mission's id", why))?;
        let is_alone = !parent.has_company && (is_chain || steps.len() == 1);
        let brief = |(agent, Step { task, .. }): (&Definition, Step)| {
            let is_isolated = (self.isolate || !is_alone) && parent.mode_of(agent) != Mode::Plan;
            let order =
                JobRequest { task, is_isolated, is_background: self.background, mission, ..JobRequest::default() };
            parent.brief(agent, order, cx)
        };
        let briefs = agents.iter().zip(steps).map(brief).collect::<Result<Vec<_>>>()?;
        let (records, total) = (JobStore::create(cx.settings)?, briefs.len());
        let launch = |briefs| launch::all(records.add(briefs)?, &records, false, cx);
        let (mut launched, mut refusal): (Vec<Launched>, _) = (Vec::new(), None);
        if is_chain {
            for mut brief in briefs {
                match launched.last() {
                    Some(last) if !matches!(last.verdict(), Verdict::Yes) => break,
                    Some(last) => brief.task = following(&brief.task, &last.job),
                    None => {}
                }
                match cx.cancel.check().and_then(|()| launch(vec![brief])) {
                    Ok(more) => launched.extend(more),
                    Err(error) => refusal = Some(error),
                }
                if refusal.is_some() {
                    break;
                }
            }
        } else {
            launched = launch(briefs)?;
        }
        let failures = launched.iter().filter_map(Launched::failure).chain(refusal).chain(cx.cancel.check().err());
        Ok(Report {
            verdict: Error::worst(failures)
                .map_or((!launched.iter().any(Launched::has_conflict)).into(), Verdict::Incomplete),
            jobs: launched.iter().map(|it| Detail::of(&it.job, cx)).collect::<Result<_>>()?,
            not_started: total - launched.len(),
        })
    }
}

impl Subagent {
    /// With whether they are a chain. Some models fill in every argument, so an empty one is none.
    fn steps(&self) -> Result<(Vec<Step>, bool)> {
        let usage = |message: &str| Error::new(Code::Usage, message, "give `agent` and `task`, or `tasks`, or `chain`");
        let [agent, task] = [&self.agent, &self.task].map(|text| text.clone().filter(|text| !text.trim().is_empty()));
        let [tasks, chain] = [&self.tasks, &self.chain].map(|list| list.as_deref().filter(|list| !list.is_empty()));
        match (agent, task, tasks, chain) {
            (Some(agent), Some(task), None, None) => Ok((vec![Step { agent, task }], false)),
            (.., Some(_)) if self.background => Err(Error::new(
                Code::Usage,
                "a chain cannot run in the background",
                "start its first step, and the next when that has ended",
            )),
            (None, None, Some(list), None) | (None, None, None, Some(list)) if list.len() > MAX_AT_ONCE => {
                let message = format!("{} subagents are more than the {MAX_AT_ONCE} of one call", list.len());
                Err(Error::new(Code::JobLimit, message, "give fewer, and larger tasks"))
            }
            (None, None, Some(list), None) | (None, None, None, Some(list)) => {
                let steps = jsonc::typed(&list.into()).map_err(|why| usage(&format!("a step is wrong: {why}")))?;
                Ok((steps, chain.is_some()))
            }
            _ => Err(usage("it is not clear whom to give which task")),
        }
    }
}

/// A step's task, with what the one before it came to.
fn following(task: &str, last: &Job) -> String {
    let report = last.progress.text.trim();
    let files = Some(last.progress.changed_files.join(", ")).filter(|files| !files.is_empty());
    let files = files.map(|files| format!("\n\n[{} changed {files}.]", last.name())).unwrap_or_default();
    match task.contains(PREVIOUS) {
        true => task.replace(PREVIOUS, report) + &files,
        false => format!("{task}\n\n[The report of {}, which came before you:]\n{report}{files}", last.name()),
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    fn text(&self, page: &mut Page) {
        for job in &self.jobs {
            page.gap();
            page.line(job.summary.heading());
            job.show_result(page);
        }
    }
}
