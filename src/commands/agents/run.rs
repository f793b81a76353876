//! `chime agents run`: gives one agent a task, as a job.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        ModelFlags, TurnReport,
        delegation::{JobRequest, Parent, launch, view::JobDetail},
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
/// The job runs in the narrower of --mode and the mode in the agent's file, and `chime undo` reverts its changes. The
/// exit codes are those of `ask`. Exit 5 can also mean that the job has a question, and exit 1 that its patch is in
/// conflict.
#[derive(clap::Args)]
#[command(mut_arg("max_rounds", |arg| arg.help("The most times that the agent may call the model [default: 50]")))]
pub struct Run {
    /// The agent, such as scout, worker, reviewer, oracle or researcher
    name: String,

    /// The task; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    /// Append stdin to the task
    #[arg(long)]
    stdin: bool,

    /// Print the job's id and return at once. An agent that edits files then works in a copy, and `chime jobs apply`
    /// applies its changes
    #[arg(long)]
    background: bool,

    /// Run an agent that edits files in a private copy, and apply its changes only when it is done
    #[arg(long)]
    isolate: bool,

    /// File the job under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    /// The longest that the job may work [default: 30m]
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
    /// The report of the job's turn. Absent with --background.
    #[serde(flatten)]
    turn: Option<TurnReport>,
    job: JobId,
    state: State,
    question: Option<Question>,
    changed_files: Vec<String>,
    patch: Option<PatchStatus>,
    #[serde(skip)]
    detail: JobDetail,
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Run {
    const NAME: &'static str = "agents run";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Find your way around the code", "chime agents run scout 'where are uploads retried?'"),
        ("Run a task in the background", "chime agents run worker 'add a test for retries' --background"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let definitions = super::load_definitions(cx)?;
        let agent = definitions.find(&self.name)?;
        for warning in &definitions.warnings {
            cx.events.warn(warning);
        }
        for bad_file in &definitions.bad_files {
            cx.events.warn(&bad_file.error.message);
        }

        // An agent that has none of the coding tools needs no project, so an empty folder will do.
        let uses_files = |tool: &String| cx.catalog.named(tool).is_ok_and(|tool| tool.tool.toolset == Toolset::Coding);
        let rights = match self.permissions.rights(cx) {
            Err(_) if agent.tools.as_ref().is_some_and(|tools| !tools.iter().any(uses_files)) => {
                self.permissions.rights_in(cx.settings.empty_folder()?, cx)?
            }
            rights => rights?,
        };

        let input = ask::read_message(&self.task, self.stdin, cx)?;
        let task = [vec![input.typed], input.appended].concat().join("\n\n");
        let request = JobRequest {
            task,
            is_isolated: self.isolate,
            is_background: self.background,
            mission: self.mission,
            time_limit: self.time_limit,
            panel_vote: None,
        };
        let spec = Parent::new(&rights, self.flags, cx)?.job_spec(&agent, request, cx)?;

        let store = JobStore::create(cx.settings)?;
        // `while_listening` takes a closure that returns nothing, so the result comes back through this variable.
        let mut launched = Err(Error::interrupted());
        let mut launch = || {
            launched = store.add(vec![spec.clone()]).and_then(|locks| launch::all(locks, &store, true, cx));
        };
        if self.background {
            launch()
        } else {
            cx.prompt.while_listening(cx.cancel, &mut launch)
        }
        let launched = launched?.remove(0);

        let verdict = match cx.cancel.check() {
            Ok(()) => launched.verdict(),
            Err(error) => Verdict::Incomplete(error),
        };
        let detail = JobDetail::of(&launched.job, cx)?;
        let progress = launched.job.progress;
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

    /// Prints everything but the answer, which was streamed as it arrived.
    fn text(&self, page: &mut Page) {
        if self.state == State::Running {
            page.line(self.job.to_string());
            page.write_stderr(&format!("`chime jobs wait {}` gives its result\n", self.job));
        }
        self.detail.show_changes(page);
    }
}
