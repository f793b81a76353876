use super::{Listed, Place};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::Result,
    llm::Tier,
    unattended::tasks::{History, TaskDraft},
};

/// Put a task on the list, for `chime run` to take up
#[derive(clap::Args)]
pub struct Add {
    /// What is to be done; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    #[command(flatten)]
    place: Place,

    /// The lowest tier to start at [default: by its words]
    #[arg(long)]
    tier: Option<Tier>,
}

impl Capability for Add {
    const NAME: &'static str = "tasks add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("A change", "chime tasks add 'Retry failed uploads three times' --project web"),
        ("A question", "chime tasks add 'What changed in Node 24?' --research"),
    ];
    type Report = Listed;

    fn run(self, cx: &Context) -> Result<Listed> {
        let wish =
            TaskDraft { tier: self.tier, ..self.place.wish(&text_args::or_stdin(self.task.join(" "), cx)?, cx)? };
        Listed::of(&super::queue(cx, |_| vec![wish])?[0], &History::open(cx.settings)?)
    }
}
