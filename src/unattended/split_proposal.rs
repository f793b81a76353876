//! Has a model draft the parts of a task, and queues them as a mutation for the user to approve.

use std::ops::RangeInclusive;

use super::tasks::{
    History, TaskDraft,
    mutation::{Change, MutationId},
    result::AUTHOR,
};
use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::Context,
    error::{Code, Error, Result},
    llm::{FinishReason, Message, Request, spend::Usd},
    sys::{clock::Time, words},
};

const ALLOWED_PART_COUNT: RangeInclusive<usize> = 2..=6;

const INSTRUCTIONS: &str = "Split the developer's task into two to six parts. Each goes to a different worker, who sees \
only that part and starts from the same commit, so each must be whole in itself and need none of the others. Together \
they must do all of the task and no more. Answer with only a JSON array of strings, in the task's language.";

/// Queues a mutation that adds `part_texts` as tasks with the tags of `draft`, in place of the task `replaces`.
pub fn queue_split(
    draft: &TaskDraft,
    replaces: Option<String>,
    part_texts: &[String],
    cx: &Context,
) -> Result<MutationId> {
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
pub fn ask_for_parts(task: &str, flags: ModelFlags, cx: &Context) -> Result<(Vec<String>, Usd)> {
    let mut setup = ModelSetup::resolve(flags, cx)?;
    let mut candidates = setup.unrouted_candidates(cx.settings)?;
    let mut budget = setup.new_budget(None, cx)?;
    let messages = [Message::user(task)];
    let request = Request {
        system: INSTRUCTIONS,
        tools: &[],
        messages: &messages,
        output_limit: setup.output_limit,
        effort: setup.effort,
    };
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
