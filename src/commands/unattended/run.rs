use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::ModelFlags,
    capability::{Capability, CommandSpec, Context, Effect, Outcome, Page, Render, Styled, ToolPolicy, Verdict},
    commands::{
        tasks::{Place, queue},
        text_args,
    },
    error::{Code, Error, Result},
    sys::{
        clock,
        store::Locked,
        words::{count, first_line},
    },
    unattended::{
        cycle::{self, Options, Planned},
        tasks::{
            self, TaskDraft, TaskList,
            heartbeat::Heartbeat,
            result::{self, TaskResult},
        },
    },
};

/// Long enough for a briefing's look at the lock.
const LOCK_TIMEOUT: Duration = Duration::from_millis(300);

/// Work through the task list unattended, in private clones, and leave verified proposals
///
/// No project is touched. Exit 1 if a task was parked, 3 if one is blocked, and 6 at the cycle's or the hour's cap.
#[derive(clap::Args)]
#[command(mut_arg("tier", |it| it.help("The lowest tier to start a task at")))]
#[command(mut_arg("max_rounds", |it| it.help("How many times a first attempt may call the model [default: 50]")))]
#[command(mut_arg("max_tokens", |it| it.help("How long one reply may be, with its reasoning [default: 16384]")))]
#[command(mut_arg("max_cost", |it| it.help("The most that one cycle may cost, in US dollars, or off [default: 2]")))]
pub struct Run {
    /// Put this on the list, and take up only it; `-` reads it from stdin
    task: Vec<String>,

    #[command(flatten)]
    place: Place,

    /// How many cycles to run [default: 1, or with --every no end]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    cycles: Option<u32>,

    /// Start a cycle at this interval
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    every: Option<Duration>,

    /// How long one cycle may work on tasks [default: 2h]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    /// Say what a cycle would take up, and change nothing
    #[arg(long, conflicts_with_all = ["task", "cycles", "every"])]
    dry_run: bool,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    cycle: cycle::Report,
    /// The last one's is the worst of all the cycles.
    #[serde(skip)]
    verdict: Verdict,
}

impl Capability for Run {
    const NAME: &'static str = "run";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("One cycle over the list", "chime run"),
        ("One task, now", "chime run 'Retry failed uploads three times' --project web"),
        ("All night", "chime run --every 30m --cycles 16"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let wish = self.wish(cx)?;
        let mut options = Options { flags: self.flags, only: None, every: self.every, time_limit: self.time_limit };
        if self.dry_run {
            return Ok(Report { cycle: cycle::preview(&options, cx)?, verdict: Verdict::Yes });
        }
        let _alone =
            Locked::acquire_within(&tasks::running(cx.settings)?, LOCK_TIMEOUT, cx.cancel).map_err(|error| {
                let busy = Error::new(
                    Code::Locked,
                    "another `chime run` is at work",
                    "`chime tasks add` queues a task for it",
                );
                if error.code == Code::Locked { busy } else { error }
            })?;
        if let Some(wish) = wish {
            let same =
                TaskList::read(cx.settings)?.open_tasks().find(|task| task.draft == wish).map(|task| task.id.clone());
            options.only = Some(same.map_or_else(|| queue(cx, |_| vec![wish]).map(|mut it| it.remove(0).id), Ok)?);
        }
        let report = repeat(self.cycles.or(self.every.is_none().then_some(1)), &options, cx);
        if self.every.is_some() {
            Heartbeat::expect_no_more(cx.settings)?;
        }
        report
    }
}

impl Run {
    fn wish(&self, cx: &Context) -> Result<Option<TaskDraft>> {
        if self.task.is_empty() {
            let lone =
                Error::new(Code::Usage, "--project and --research go with a TASK", "give one, or leave them out");
            return if self.place.is_given() { Err(lone) } else { Ok(None) };
        }
        let text = text_args::or_stdin(self.task.join(" "), cx)?;
        // Chinese has no spaces, and names no command.
        if let [word] = Vec::from_iter(text.split_whitespace())[..]
            && word.is_ascii()
        {
            let likeness = |name: &&str| (strsim::jaro_winkler(name, &word.to_lowercase()) * 1000.0) as u32;
            let commands = cx
                .catalog
                .commands
                .iter()
                .filter(|it| !it.command().is_hide_set())
                .map(CommandSpec::top_level_name)
                .filter(|name| *name != Self::NAME);
            let hint = format!(
                "did you mean `chime {}`? A task is a sentence",
                commands.rev().max_by_key(likeness).unwrap_or_default()
            );
            return Err(Error::new(Code::Usage, format!("`{word}` is one word, and so no task"), hint));
        }
        if let Some(command) = cx.catalog.commands.iter().find(|it| it.name == text.trim()) {
            let hint = format!("did you mean `chime {}`?", command.name);
            return Err(Error::new(Code::Usage, format!("`{}` is a command, and so no task", command.name), hint));
        }
        self.place.wish(&text, cx).map(Some)
    }
}

fn repeat(cycles: Option<u32>, options: &Options, cx: &Context) -> Result<Report> {
    let (mut worst, mut done) = (Verdict::Yes, 0);
    loop {
        let (started, settings) = (Instant::now(), cx.settings.reloaded());
        let cycle = cycle::run(options, &cx.with_settings(&settings))?;
        let verdict = verdict(&cycle);
        worst = if verdict.exit_code() >= worst.exit_code() { verdict.clone() } else { worst };
        done += 1;
        // A slip that the person can still see ends it. One that comes up in the night may pass.
        let cannot_begin = done == 1 && cycle.failure.as_ref().is_some_and(|it| matches!(it.code.exit_code(), 2 | 4));
        if Some(done) == cycles || cannot_begin || cx.cancel.requested() {
            return Ok(Report { cycle, verdict: worst });
        }
        cx.prompt.show_line(&Outcome::of(Ok(Report { cycle, verdict })));
        cx.cancel.sleep(options.every.unwrap_or_default().saturating_sub(started.elapsed()))?;
    }
}

fn verdict(cycle: &cycle::Report) -> Verdict {
    let failure = |task: &TaskResult| {
        let reason = task.reason.clone()?;
        let message = format!("{} is {}: {reason}", task.id, task.outcome);
        match task.outcome {
            result::Outcome::Blocked => Some(Error::new(Code::TaskBlocked, message, reason.hint)),
            result::Outcome::Capped => Some(Error { message, ..reason }),
            _ => None,
        }
    };
    let has_parked = cycle.tasks.iter().any(|task| task.outcome == result::Outcome::Parked);
    let failures = cycle.failure.clone().into_iter().chain(cycle.tasks.iter().filter_map(failure));
    Error::worst(failures).map_or((!has_parked).into(), Verdict::Incomplete)
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }

    fn text(&self, page: &mut Page) {
        let cycle = &self.cycle;
        let parked = (!cycle.parked.is_empty()).then(|| count(cycle.parked.len(), "parked task"));
        let parked =
            parked.map(|tasks| format!(" It passes over {tasks}; see `chime escalations`.")).unwrap_or_default();
        if cycle.phases.is_empty() {
            let cells = |it: &Planned| {
                let budget = it.budget_usd.map_or("-".to_owned(), |budget| budget.to_string());
                [
                    it.id.strong(),
                    it.tier.to_string().plain(),
                    budget.plain(),
                    it.why.faint(),
                    first_line(&it.text, 70).plain(),
                ]
            };
            page.table(["ID", "TIER", "AT MOST", "WHY", "TASK"], cycle.plan.iter().map(cells));
            page.gap();
            return page.paragraph(&format!("A cycle would take up {}.{parked}", count(cycle.plan.len(), "task")));
        }
        for task in &cycle.tasks {
            page.item(super::tinted(task.outcome).padded(10) + task.id.strong() + "  ", &task.wish.title());
            let indent = " ".repeat(10);
            if !task.attempts.is_empty() {
                page.item(&indent, &format!("{}; {}; {}", page.path(task.wish.place()), task.climb(), task.cost_usd));
            }
            task.denied.iter().for_each(|denied| page.item(indent.plain() + "denied: ".warn(), denied));
            task.warnings.iter().for_each(|warning| page.item(indent.plain() + "note: ".warn(), warning));
            if let Some(reason) = &task.reason {
                page.item(&indent, &reason.message);
                page.item(indent.plain() + "hint: ".faint(), &reason.hint);
            }
            task.note.iter().for_each(|note| page.line(indent.plain() + page.path(note)));
            task.apply_command()
                .iter()
                .for_each(|command| page.line(indent.plain() + "$ ".faint() + command.command()));
        }
        page.gap();
        page.paragraph(&format!(
            "Cycle {}: {}, for {}.{parked}",
            cycle.cycle,
            cycle::tally(&cycle.tasks),
            cycle.cost_usd
        ));
    }
}
