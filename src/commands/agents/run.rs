use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        ModelFlags, TurnReport,
        delegation::{JobRequest, Parent, launch, view::Detail},
        jobs::{JobId, JobStore, MissionId, PatchStatus, Question, State},
    },
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Toolset, Verdict},
    commands::chat::ask,
    error::{Error, Result},
    sys::clock,
    workspace::permissions::PermissionArgs,
};

/// Give one agent a task, as a job that can be watched, steered and resumed
///
/// Its mode is the narrower of its file's and --mode, and `chime undo` takes back what it changes. The exit codes are
/// those of `ask`; 5 also means that it has a question, and 1 that its patch is in conflict.
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |it| it.help("How many times it may call the model [default: 50]")))]
#[command(mut_arg("max_tokens", |it| it.help("How long one reply may be, with its reasoning [default: 16384]")))]
pub struct Run {
    /// The agent, such as scout, worker, reviewer, oracle or researcher
    name: String,

    /// What to do; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    /// Append stdin to the task
    #[arg(long)]
    stdin: bool,

    /// Print the job's id and return. A writer then works in a copy, and `chime jobs apply` takes its changes
    #[arg(long)]
    background: bool,

    /// Have a writer work in a copy, and apply its changes only once it is done
    #[arg(long)]
    isolate: bool,

    /// File the job under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    /// How long it may work [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    flags: ModelFlags,

    #[command(flatten)]
    permissions: PermissionArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Not with --background.
    #[serde(flatten)]
    turn: Option<TurnReport>,
    job: JobId,
    state: State,
    question: Option<Question>,
    changed_files: Vec<String>,
    patch: Option<PatchStatus>,
    #[serde(skip)]
    detail: Detail,
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Run {
    const NAME: &'static str = "agents run";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Map the ground", "chime agents run scout 'where are uploads retried?'"),
        ("Work while you do something else", "chime agents run worker 'add a test for retries' --background"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let roster = super::roster(cx)?;
        let agent = roster.named(&self.name)?;
        for slip in &roster.slips {
            cx.events.warn(slip);
        }
        roster.bad_files.iter().for_each(|bad| cx.events.warn(&bad.error.message));
        let uses_files = |tool: &String| cx.catalog.named(tool).is_ok_and(|tool| tool.tool.toolset == Toolset::Coding);
        let rights = match self.permissions.rights(cx) {
            Err(_) if agent.tools.as_ref().is_some_and(|tools| !tools.iter().any(uses_files)) => {
                self.permissions.rights_in(cx.settings.empty_folder()?, cx)?
            }
            rights => rights?,
        };
        let (typed, attached) = ask::message(&self.task, self.stdin, cx)?;
        let order = JobRequest {
            task: Vec::from_iter([typed].into_iter().chain(attached)).join("\n\n"),
            is_isolated: self.isolate,
            is_background: self.background,
            mission: self.mission,
            time_limit: self.time_limit,
            ballot: None,
        };
        let brief = Parent::new(&rights, self.flags, cx)?.brief(&agent, order, cx)?;
        let (records, mut launched) = (JobStore::create(cx.settings)?, Err(Error::interrupted()));
        let mut launch =
            || launched = records.add(vec![brief.clone()]).and_then(|it| launch::all(it, &records, true, cx));
        if self.background {
            launch()
        } else {
            cx.prompt.listening(cx.cancel, &mut launch)
        }
        let launched = launched?.remove(0);
        let verdict = cx.cancel.check().map_or_else(Verdict::Incomplete, |()| launched.verdict());
        let (detail, progress) = (Detail::of(&launched.job, cx)?, launched.job.progress);
        Ok(Report {
            turn: launched.turn,
            job: launched.job.id,
            state: progress.state,
            question: progress.question,
            changed_files: progress.changed_files,
            patch: progress.patch,
            detail,
            verdict,
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    /// The answer was shown as it came.
    fn text(&self, page: &mut Page) {
        if self.state == State::Running {
            page.line(self.job.to_string());
            page.aside(&format!("`chime jobs wait {}` gives its result\n", self.job));
        }
        self.detail.show_changes(page);
    }
}
