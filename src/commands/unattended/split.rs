//! `chime split`: tells whether a task is really several tasks, and can have a model draft the parts.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::ModelFlags,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::{tasks::TargetArgs, text_args},
    error::Result,
    llm::spend::Usd,
    unattended::{
        split_proposal,
        tasks::{
            TaskDraft, TaskList,
            mutation::MutationId,
            split::{self, Kind},
        },
    },
};

/// Tell by fixed rules whether a task is really several tasks; with --propose, a model drafts the parts
#[derive(clap::Args)]
pub struct Split {
    /// The task's text, or the id of a task on the list; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    /// Have a model draft two to six independent parts, and queue them for `chime mutations approve`
    #[arg(long)]
    propose: bool,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    task: String,
    /// Whether the rules find several tasks.
    compound: bool,
    kind: Option<Kind>,
    /// The parts that the rules found, or with --propose the parts that the model drafted.
    parts: Vec<String>,
    /// The id of the mutation that --propose queued.
    mutation: Option<MutationId>,
    cost_usd: Usd,
}

impl Capability for Split {
    const NAME: &'static str = "split";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Apply the rules, which calls no model", "chime split 'Fix the parser; update the docs'"),
        ("Have a model split a parked task", "chime split t-3fa8c1 --propose"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let text = text_args::or_stdin(self.task.join(" "), cx)?;
        let is_id = text.starts_with("t-") && !text.contains(' ');
        let listed = if is_id { Some(TaskList::read(cx.settings)?.find(&text)?.clone()) } else { None };
        let draft = match &listed {
            Some(task) => task.draft.clone(),
            None if self.target.is_given() => self.target.draft(&text, cx)?,
            // A task can be split without a project, so the current folder need not be one.
            None => self.target.draft(&text, cx).or_else(|_| TaskDraft::new(&text))?,
        };

        let by_rule = split::by_rule(&draft.text);
        let report = Report {
            task: draft.text.clone(),
            compound: by_rule.is_some(),
            kind: by_rule.as_ref().map(|split| split.kind),
            parts: by_rule.map(|split| split.parts).unwrap_or_default(),
            mutation: None,
            cost_usd: Usd::default(),
        };
        if !self.propose {
            return Ok(report);
        }

        let (parts, cost_usd) = split_proposal::ask_for_parts(&draft.text, self.flags, cx)?;
        let mutation = split_proposal::queue_split(&draft, listed.map(|task| task.id), &parts, cx)?;
        Ok(Report { parts, mutation: Some(mutation), cost_usd, ..report })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for (part, number) in self.parts.iter().zip(1..) {
            page.block(format!("{number}  ").faint(), part);
        }
        page.gap();
        page.paragraph(&match (self.mutation, self.kind) {
            (Some(id), _) => {
                format!("Drafted for {}. `chime mutations approve {id}` puts them on the list.", self.cost_usd)
            }
            (None, Some(kind)) => format!("That is a {kind} task. With --propose a model drafts independent parts."),
            (None, None) => "By rule, that is one task.".to_owned(),
        });
    }
}
