//! `chime tasks add`: adds a task to the list.

use super::{ListedTask, TargetArgs};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::Result,
    llm::Tier,
    unattended::tasks::{History, TaskDraft},
};

/// Add a task to the list that `chime run` works through
#[derive(clap::Args)]
pub struct Add {
    /// The work to be done; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    #[command(flatten)]
    target: TargetArgs,

    /// The lowest tier at which to start [default: chosen from the task's words]
    #[arg(long)]
    tier: Option<Tier>,
}

impl Capability for Add {
    const NAME: &'static str = "tasks add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Queue a change to a project", "chime tasks add 'Retry failed uploads three times' --project web"),
        ("Queue a question to research", "chime tasks add 'What changed in Node 24?' --research"),
    ];
    type Report = ListedTask;

    fn run(self, cx: &Context) -> Result<ListedTask> {
        let text = text_args::or_stdin(self.task.join(" "), cx)?;
        let draft = TaskDraft { tier: self.tier, ..self.target.draft(&text, cx)? };
        let added = super::queue(cx, |_| vec![draft])?;
        ListedTask::new(&added[0], &History::open(cx.settings)?)
    }
}
