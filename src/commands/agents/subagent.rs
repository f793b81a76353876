//! `chime subagent`: the tool with which a model delegates tasks, singly, in parallel or as a chain.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    agent::{
        ModelFlags,
        definition::Definition,
        delegation::{JobRequest, Launched, Parent, launch, view::JobDetail},
        jobs::{Job, JobSpec, JobStore, MAX_AT_ONCE, MissionId},
    },
    capability::{Capability, Context, Effect, Mode, Page, Render, SubagentRule, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::{jsonc, words},
    workspace::permissions::PermissionArgs,
};

/// The placeholder in a chain step's task for the previous step's report.
const PREVIOUS_PLACEHOLDER: &str = "{previous}";

/// A JSON array. The alias makes clap treat it as one value, rather than as a repeated flag.
type JsonList = Vec<Value>;

/// Delegate to subagents; each sees only its task and returns a report
///
/// Give agent and task, or tasks, or chain. Those that edit in parallel get a copy each, whose patch is applied whole
/// or not at all.
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Subagent {
    /// scout, worker (which alone edits), reviewer, oracle, researcher, or another in agents_list
    agent: Option<String>,

    /// The task, with all the context it needs
    #[arg(allow_hyphen_values = true)]
    task: Option<String>,

    /// Up to 8, in parallel
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    tasks: Option<JsonList>,

    /// Up to 8, in order; each gets the previous report, at {previous} or its end
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    chain: Option<JsonList>,

    /// Edit in a copy even if only one subagent runs
    #[arg(long)]
    isolate: bool,

    /// Return at once, and be told when a job ends
    #[arg(long)]
    background: bool,

    /// File the jobs under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<String>,
}

fn parse_list(text: &str) -> Result<JsonList, serde_json::Error> {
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
    /// The jobs, in the order of the tasks.
    jobs: Vec<JobDetail>,
    /// The number of steps in a chain that never started, because an earlier step did not succeed.
    not_started: usize,
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Subagent {
    const NAME: &'static str = "subagent";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().parallel().subagents(SubagentRule::WhenDelegating);
    const SECONDARY: &'static [&'static str] = &["isolate", "mission"];
    const ITEM_FIELDS: &'static [&'static str] = &["agent", "task"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Delegate a task from the command line", "chime subagent scout 'map the parser'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let default_rights;
        let rights = match cx.rights {
            Some(rights) => rights,
            None => {
                default_rights = PermissionArgs::default().rights(cx)?;
                &default_rights
            }
        };
        let (steps, is_chain) = self.steps()?;
        let parent = Parent::new(rights, ModelFlags::default(), cx)?;
        let definitions = super::load_definitions(cx)?;
        let agents = steps.iter().map(|step| definitions.find(&step.agent)).collect::<Result<Vec<_>>>()?;
        let mission = self.mission.as_deref().filter(|id| !id.trim().is_empty()).map(str::parse::<MissionId>);
        let mission = mission.transpose().map_err(|why| Error::new(Code::Usage, "that is no mission's id", why))?;

        let is_alone = !parent.is_parallel && (is_chain || steps.len() == 1);
        let build_spec = |(agent, Step { task, .. }): (&Definition, Step)| {
            let is_isolated = (self.isolate || !is_alone) && parent.mode_of(agent) != Mode::Plan;
            let request =
                JobRequest { task, is_isolated, is_background: self.background, mission, ..JobRequest::default() };
            parent.job_spec(agent, request, cx)
        };
        let specs = agents.iter().zip(steps).map(build_spec).collect::<Result<Vec<_>>>()?;

        let store = JobStore::create(cx.settings)?;
        let total = specs.len();
        let (launched, launch_error) =
            if is_chain { run_chain(specs, &store, cx) } else { (start(specs, &store, cx)?, None) };

        let failures = launched.iter().filter_map(Launched::failure).chain(launch_error).chain(cx.cancel.check().err());
        let verdict = match Error::worst(failures) {
            Some(error) => Verdict::Incomplete(error),
            None if launched.iter().any(Launched::has_conflict) => Verdict::No,
            None => Verdict::Yes,
        };
        let jobs = launched.iter().map(|launched| JobDetail::of(&launched.job, cx)).collect::<Result<_>>()?;
        Ok(Report { jobs, not_started: total - launched.len(), verdict })
    }
}

impl Subagent {
    /// Returns the steps, and whether they form a chain. Some models fill in every argument, so an empty argument
    /// counts as absent.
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
                let steps = jsonc::from_value(&list.into()).map_err(|why| usage(&format!("a step is wrong: {why}")))?;
                Ok((steps, chain.is_some()))
            }
            _ => Err(usage("it is not clear whom to give which task")),
        }
    }
}

fn start(specs: Vec<JobSpec>, store: &JobStore, cx: &Context) -> Result<Vec<Launched>> {
    launch::all(store.add(specs)?, store, false, cx)
}

/// Runs the jobs in order until one does not succeed. Also returns the error, if a step could not be launched.
fn run_chain(specs: Vec<JobSpec>, store: &JobStore, cx: &Context) -> (Vec<Launched>, Option<Error>) {
    let mut launched: Vec<Launched> = Vec::new();
    for mut spec in specs {
        if let Some(previous) = launched.last() {
            if !matches!(previous.verdict(), Verdict::Yes) {
                break;
            }
            spec.task = with_previous_report(&spec.task, &previous.job);
        }
        if let Err(error) = cx.cancel.check() {
            return (launched, Some(error));
        }
        match start(vec![spec], store, cx) {
            Ok(step) => launched.extend(step),
            Err(error) => return (launched, Some(error)),
        }
    }
    (launched, None)
}

/// Returns a chain step's task, with the previous job's report and changed files added.
fn with_previous_report(task: &str, previous: &Job) -> String {
    let report = previous.progress.text.trim();
    let changed = previous.progress.changed_files.join(", ");
    let files =
        if changed.is_empty() { String::new() } else { format!("\n\n[{} changed {changed}.]", previous.name()) };
    if task.contains(PREVIOUS_PLACEHOLDER) {
        task.replace(PREVIOUS_PLACEHOLDER, report) + &files
    } else {
        format!("{task}\n\n[The report of {}, which came before you:]\n{report}{files}", previous.name())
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

    fn model_text(&self) -> Option<String> {
        let mut parts: Vec<String> = self.jobs.iter().map(JobDetail::model_text).collect();
        if self.not_started > 0 {
            parts.push(format!("[{} of the chain never started.]", words::count(self.not_started, "step")));
        }
        Some(parts.join("\n\n"))
    }
}
