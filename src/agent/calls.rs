//! Runs the tool calls of one turn, records their results, and stops a model that repeats itself.

use std::{collections::HashMap, panic, thread};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    CurrentTurn, ParentTurn, coder,
    extensions::hooks::Hooks,
    instructions,
    session::{Content, Session},
    tools::{CallOutcome, ResolvedCall},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::ToolCall,
    sys::{events::Event, words},
    workspace::command,
};

/// The number of identical calls at which the turn fails.
const MAX_REPEATS: usize = 5;
const MAX_PARALLEL_CALLS: usize = 8;
const MAX_SUMMARY_CHARS: usize = 160;

/// One tool call that the model made.
#[derive(Clone, Serialize, JsonSchema)]
pub struct CallReport {
    pub name: String,
    pub arguments: Map<String, Value>,
    /// Whether the call succeeded. It is false for a command that failed or a search that found nothing, too.
    pub ok: bool,
    pub error: Option<Error>,
}

/// The runner of one turn's tool calls.
#[derive(Default)]
pub struct CallRunner {
    pub reports: Vec<CallReport>,
    /// The number of times that each call has been made, by its signature.
    repeat_counts: HashMap<String, usize>,
}

/// A call, with its place in the model's reply and the provider's id for it.
struct PendingCall<'a> {
    index: usize,
    id: Option<&'a str>,
    call: ResolvedCall<'a>,
}

impl CallRunner {
    /// Runs the calls of one reply in order, and appends their results to the session. Adjacent calls run in parallel
    /// if they only read, or if they all call one tool that allows it, such as `subagent`.
    pub fn run(
        &mut self,
        calls: &[ToolCall],
        parent_turn: &ParentTurn,
        hooks: &Hooks,
        session: &mut Session,
        cx: &Context,
    ) -> Result<()> {
        let pending_calls: Vec<PendingCall> = calls
            .iter()
            .enumerate()
            .map(|(index, call)| PendingCall { index, id: call.id.as_deref(), call: ResolvedCall::new(call, cx) })
            .collect();
        let batches = pending_calls
            .chunk_by(|previous, next| previous.call.can_run_in_parallel_with(&next.call))
            .flat_map(|group| group.chunks(MAX_PARALLEL_CALLS));

        for batch in batches {
            cx.cancel.check()?;
            apply_typed_mode(cx);
            for pending in batch {
                self.count_and_announce(pending, cx)?;
            }
            *cx.state.get::<CurrentTurn>().lock() =
                Some(ParentTurn { is_parallel: batch.len() > 1, ..parent_turn.clone() });

            let outcomes = run_in_parallel(batch, hooks, session, cx);
            for (PendingCall { index, id, call }, outcome) in batch.iter().zip(outcomes) {
                let CallOutcome { result, report, error, exited_zero: ok } = outcome;
                let name = &call.name;
                let output = &result.content;
                cx.events.emit(&Event::ToolFinished { id: *id, name, error: error.as_ref(), output, report: &report });
                instructions::load_for_call(&call.arguments, cx);
                self.reports.push(CallReport { name: name.clone(), arguments: call.arguments.clone(), ok, error });
                session.append(Content::Result { call: *index, result })?;
            }
            hooks.check_turn_may_go_on()?;
        }
        cx.cancel.check()
    }

    /// Forgets the repeat counts after files have changed, because it then makes sense to run the tests or read a file
    /// again. Repeating the change itself is still a loop, so this keeps the counts of the edits in `latest_calls`, or
    /// of its only call.
    pub fn reset_repeats_except(&mut self, latest_calls: &[ToolCall], cx: &Context) {
        let still_counted: Vec<String> = latest_calls
            .iter()
            .map(|call| ResolvedCall::new(call, cx))
            .filter(|call| call.is_edit() || latest_calls.len() == 1)
            .map(|call| call.signature())
            .collect();
        self.repeat_counts.retain(|signature, _| still_counted.contains(signature));
    }

    /// Reports that a call is starting, or fails if the model has made the same call too often.
    fn count_and_announce(&mut self, pending: &PendingCall, cx: &Context) -> Result<()> {
        let PendingCall { id, call, .. } = pending;
        let summary = words::ellipsize(&call.summary(), MAX_SUMMARY_CHARS);

        let count = self.repeat_counts.entry(call.signature()).or_default();
        *count += 1;
        if *count >= MAX_REPEATS && !call.is_polled() {
            let message = format!("the model made the same call {MAX_REPEATS} times: {summary}");
            return Err(Error::new(Code::RepeatedCall, message, "put it another way, or try `--tier strong`"));
        }

        cx.events.emit(&Event::ToolStarted {
            id: *id,
            name: &call.name,
            arguments: &call.arguments,
            summary: &summary,
        });
        Ok(())
    }
}

/// Applies the mode that the user has chosen with Shift-Tab, and a `/mode` that they have typed during the turn if it
/// allows less. One that allows more can wait.
fn apply_typed_mode(cx: &Context) {
    coder::apply_chosen_mode(cx);
    let (Some(rights), Some(typed)) = (cx.rights, cx.prompt.typed_mode()) else { return };
    let mode = rights.mode().narrower(typed);
    command::switch_mode(mode, rights, cx);
}

/// Runs each call between its hooks on a thread of its own, and returns the outcomes in the order of the calls.
fn run_in_parallel(batch: &[PendingCall], hooks: &Hooks, session: &Session, cx: &Context) -> Vec<CallOutcome> {
    thread::scope(|scope| {
        let run = |pending: &PendingCall| hooks.around_call(&pending.call, pending.id, session, cx);
        let threads: Vec<_> = batch.iter().map(|pending| scope.spawn(move || run(pending))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
            .collect()
    })
}
