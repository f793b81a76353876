//! `chime split`: tells whether a task is really several tasks, and can have a model draft the parts.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::{tasks::TargetArgs, text_args},
    error::{Code, Error, Result},
    llm::{FinishReason, Message, Request, spend::Usd},
    sys::{clock::Time, words},
    unattended::tasks::{
        History, TaskDraft, TaskList,
        mutation::{Change, MutationId},
        result::AUTHOR,
        split::{self, Kind},
    },
};

const ALLOWED_PART_COUNT: RangeInclusive<usize> = 2..=6;
const INSTRUCTIONS: &str = "Split the developer's task into two to six parts. Each goes to a different worker, who sees \
only that part and starts from the same commit, so each must be whole in itself and need none of the others. Together \
they must do all of the task and no more. Answer with only a JSON array of strings, in the task's language.";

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

        let (parts, cost_usd) = ask_for_parts(&draft.text, self.flags, cx)?;
        let mutation = queue_split(&draft, listed.map(|task| task.id), &parts, cx)?;
        Ok(Report { parts, mutation: Some(mutation), cost_usd, ..report })
    }
}

/// Queues a mutation that adds `part_texts` as tasks with the tags of `draft`, in place of the task `replaces`.
fn queue_split(draft: &TaskDraft, replaces: Option<String>, part_texts: &[String], cx: &Context) -> Result<MutationId> {
    if draft.project.is_none() && !draft.research {
        cx.events.warn("the parts name no project, so add that to their lines, or give --project or --research");
    }
    let mut parts = Vec::new();
    for text in part_texts {
        parts.push(TaskDraft { text: TaskDraft::new(text)?.text, source: None, ..draft.clone() });
    }
    let change = Change::Split { of: draft.text.clone(), replaces, parts };
    let (id, _) = History::create(cx.settings)?.propose(change, None, AUTHOR, Time::now()?)?;
    Ok(id)
}

/// Asks a model to split `task`. Returns the parts and the cost of the call.
fn ask_for_parts(task: &str, flags: ModelFlags, cx: &Context) -> Result<(Vec<String>, Usd)> {
    let mut setup = ModelSetup::resolve(flags, cx)?;
    let mut candidates = setup.unrouted_candidates(cx.settings)?;
    let mut budget = setup.new_budget(None, cx)?;
    let messages = [Message::User(task.to_owned())];
    let request = Request { system: INSTRUCTIONS, tools: &[], messages: &messages, max_tokens: setup.max_tokens };
    let answer = setup.client(&mut budget, cx).complete(&mut candidates, request, false)?;

    let parts = parse_parts(&answer.reply.text);
    if answer.finish_reason != FinishReason::Done || !ALLOWED_PART_COUNT.contains(&parts.len()) {
        let reply = words::ellipsize(answer.reply.text.trim(), 300);
        let message = format!("the model did not draft two to six parts, so nothing was queued; it said: {reply}");
        return Err(Error::new(Code::ModelRefused, message, "try `--tier strong`, or add the parts yourself"));
    }
    Ok((parts, budget.spent()))
}

/// Extracts the parts from a model's reply. Models often put prose or a code fence around the JSON array that they were
/// asked for, or write a Markdown list instead.
fn parse_parts(reply: &str) -> Vec<String> {
    let parts = parse_json_array(reply).unwrap_or_else(|| reply.lines().filter_map(parse_list_item).collect());
    parts.iter().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).collect()
}

fn parse_json_array(reply: &str) -> Option<Vec<String>> {
    let start = reply.find('[')?;
    let end = reply.rfind(']')?;
    serde_json::from_str(reply.get(start..=end)?).ok()
}

fn parse_list_item(line: &str) -> Option<String> {
    let after_number = line.trim().trim_start_matches(|c: char| c.is_ascii_digit());
    let text = after_number.strip_prefix(['.', ')', '-', '*'])?.strip_prefix(' ')?;
    Some(text.to_owned())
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
