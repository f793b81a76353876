//! `chime run`: works through the task list in one or more cycles.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::ModelFlags,
    capability::{Capability, CommandSpec, Context, Effect, Line, Outcome, Page, Render, Styled, ToolPolicy, Verdict},
    commands::{
        engines, review,
        tasks::{TargetArgs, queue},
        text_args,
    },
    error::{Code, Error, Result},
    sys::{
        clock,
        words::{count, first_line},
    },
    unattended::{
        cycle::{self, CycleOptions, CycleReport, PlannedTask},
        tasks::{TaskDraft, TaskList, result::TaskResult},
    },
};

/// Work through the task list unattended, in private clones, and leave verified proposals
///
/// Your files are never changed. Exits 1 if a task was parked, 3 if a task is blocked, 5 if the level of trust is T0,
/// and 6 if the cycle's cap or the hourly cap was reached.
#[derive(clap::Args)]
#[command(mut_arg("tier", |arg| arg.help("The lowest tier at which to start a task")))]
#[command(mut_arg("max_rounds", |arg| arg.help("The most model calls in a task's first attempt [default: 50]")))]
#[command(mut_arg("max_cost", |arg| arg.help("The most that one cycle may cost, in US dollars, or off [default: 2]")))]
pub struct Run {
    /// A task to add to the list and work on alone; `-` reads it from stdin
    task: Vec<String>,

    #[command(flatten)]
    target: TargetArgs,

    /// The number of cycles to run [default: 1, or unlimited with --every]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    cycles: Option<u32>,

    /// Start a cycle at this interval
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    every: Option<Duration>,

    /// The longest that one cycle may work on tasks [default: 2h]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    /// Show what a cycle would work on, and change nothing
    #[arg(long, conflicts_with_all = ["task", "cycles", "every"])]
    dry_run: bool,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    cycle: CycleReport,
    /// The cycle's verdict. In the last report of a run, it is the worst verdict of all the cycles.
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Run {
    const NAME: &'static str = "run";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run one cycle over the task list", "chime run"),
        ("Add one task and work on it at once", "chime run 'Retry failed uploads three times' --project web"),
        ("Run a cycle every half hour for eight hours", "chime run --every 30m --cycles 16"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let draft = self.given_task(cx)?;
        let mut options =
            CycleOptions { flags: self.flags, only_task: None, every: self.every, time_limit: self.time_limit };
        if self.dry_run {
            return Ok(Report { cycle: cycle::preview(&options, cx)?, verdict: Verdict::Yes });
        }

        let _lock = cycle::acquire_run_lock(cx)?;
        if let Some(draft) = draft {
            options.only_task = Some(find_or_queue(draft, cx)?);
        }
        let show = |cycle, verdict| cx.prompt.show_outcome_as_json_line(&Outcome::of(Ok(Report { cycle, verdict })));
        let (cycle, verdict) = cycle::run_series(self.cycles, &options, cx, show)?;
        Ok(Report { cycle, verdict })
    }
}

impl Run {
    /// Returns the task that was given on the command line, if there is one.
    fn given_task(&self, cx: &Context) -> Result<Option<TaskDraft>> {
        if self.task.is_empty() {
            if self.target.is_given() {
                let message = "--project and --research go with a TASK";
                return Err(Error::new(Code::Usage, message, "give one, or leave them out"));
            }
            return Ok(None);
        }
        let text = text_args::or_stdin(self.task.join(" "), cx)?;
        reject_mistyped_command(&text, cx)?;
        self.target.draft(&text, cx).map(Some)
    }
}

/// Fails if `text` is a single word or the name of a command. The user then probably meant to run another command.
fn reject_mistyped_command(text: &str, cx: &Context) -> Result<()> {
    let words: Vec<&str> = text.split_whitespace().collect();
    // Only ASCII can be a command, and a whole sentence in Chinese has no spaces.
    if let [word] = words[..]
        && word.is_ascii()
    {
        let hint = format!("did you mean `chime {}`? A task is a sentence", closest_command(word, cx));
        return Err(Error::new(Code::Usage, format!("`{word}` is one word, and so no task"), hint));
    }
    if let Some(command) = cx.catalog.commands.iter().find(|command| command.name == text.trim()) {
        let hint = format!("did you mean `chime {}`?", command.name);
        return Err(Error::new(Code::Usage, format!("`{}` is a command, and so no task", command.name), hint));
    }
    Ok(())
}

/// Returns the visible top-level command, other than `run`, whose name is closest to `word`. The first wins a tie.
fn closest_command(word: &str, cx: &Context) -> &'static str {
    let word = word.to_lowercase();
    let similarity = |name: &&str| (strsim::jaro_winkler(name, &word) * 1000.0) as u32;
    let visible = cx.catalog.commands.iter().filter(|command| !command.command().is_hide_set());
    let names = visible.map(CommandSpec::top_level_name).filter(|name| *name != Run::NAME);
    names.rev().max_by_key(similarity).unwrap_or_default()
}

/// Returns the id of the open task that equals `draft`, after adding it to the list if there is none.
fn find_or_queue(draft: TaskDraft, cx: &Context) -> Result<String> {
    let task_list = TaskList::read(cx.settings)?;
    if let Some(task) = task_list.open_tasks().find(|task| task.draft == draft) {
        return Ok(task.id.clone());
    }
    let mut added = queue(cx, |_| vec![draft])?;
    Ok(added.remove(0).id)
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    fn text(&self, page: &mut Page) {
        let cycle = &self.cycle;
        // Only a dry run has no phases.
        let mut summary = if cycle.phases.is_empty() {
            page.table(["ID", "TIER", "AT MOST", "WHY", "TASK"], cycle.plan.iter().map(plan_cells));
            format!("A cycle would take up {}.", count(cycle.plan.len(), "task"))
        } else {
            for task in &cycle.tasks {
                show_result(task, page);
            }
            for run in &cycle.engines {
                engines::show_briefly(run, page);
            }
            format!("Cycle {}: {}, for {}.", cycle.cycle, cycle::summarise_outcomes(&cycle.tasks), cycle.cost_usd)
        };
        if !cycle.parked.is_empty() {
            summary +=
                &format!(" It passes over {}; see `chime escalations`.", count(cycle.parked.len(), "parked task"));
        }
        if !cycle.held.is_empty() {
            summary +=
                &format!(" The level of trust holds back {}; see `chime trust`.", count(cycle.held.len(), "task"));
        }
        page.gap();
        page.paragraph(&summary);
    }
}

fn plan_cells(task: &PlannedTask) -> [Line; 5] {
    let budget = task.budget_usd.map_or("-".to_owned(), |budget| budget.to_string());
    [
        task.id.strong(),
        task.tier.to_string().plain(),
        budget.plain(),
        task.why.faint(),
        first_line(&task.text, 70).plain(),
    ]
}

fn show_result(task: &TaskResult, page: &mut Page) {
    page.item(super::styled_outcome(task.outcome).padded(10) + task.id.strong() + "  ", &task.draft.title());
    let indent = " ".repeat(10);
    if !task.attempts.is_empty() {
        let target = page.path(task.draft.target());
        page.item(&indent, &format!("{target}; {}; {}", task.attempts_summary(), task.cost_usd));
    }
    for denied in &task.denied {
        page.item(indent.plain() + "denied: ".warn(), denied);
    }
    for warning in &task.warnings {
        page.item(indent.plain() + "note: ".warn(), warning);
    }
    if let Some(reason) = &task.reason {
        page.item(&indent, &reason.message);
        page.item(indent.plain() + "hint: ".faint(), &reason.hint);
    }
    if let Some(note) = &task.note {
        page.line(indent.plain() + page.path(note));
    }
    if task.entry.is_some() {
        page.styled_item(indent.plain(), review::tests_line(task));
    }
    if let Some(delivery) = &task.delivery {
        for place in [&delivery.branch, &delivery.pull_request].into_iter().flatten() {
            page.line(indent.plain() + place);
        }
        page.block(indent.plain() + "note: ".warn(), delivery.problem.as_deref().unwrap_or_default());
    }
    if let Some(command) = task.review_command() {
        page.line(indent.plain() + "$ ".faint() + command.command());
    }
}
