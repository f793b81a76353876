//! Runs the tool calls of one turn, and keeps count of them.

use std::{collections::HashMap, thread};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    CurrentTurn, ParentTurn,
    session::{Content, Session},
    tools::{Finished, Resolved},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    llm::Call,
    sys::{events::Event, words},
};

const MAX_REPEATS: usize = 5;
const MAX_AT_ONCE: usize = 8;

#[derive(Clone, Serialize, JsonSchema)]
pub struct CallReport {
    pub name: String,
    pub arguments: Map<String, Value>,
    /// False where the model got an error in place of a result.
    ok: bool,
    pub error: Option<Error>,
    /// Its exit code was 0.
    #[serde(skip)]
    pub is_yes: bool,
}

#[derive(Default)]
pub struct Calls {
    pub reports: Vec<CallReport>,
    seen: HashMap<String, usize>,
}

impl Calls {
    /// In order, with neighbours that only read side by side, and so too neighbours that delegate.
    pub fn run(&mut self, calls: &[Call], sponsor: &ParentTurn, session: &mut Session, cx: &Context) -> Result<()> {
        let call_id = |index: usize| calls[index].id.as_deref();
        let calls: Vec<(usize, Resolved)> = calls.iter().map(|call| Resolved::new(call, cx)).enumerate().collect();
        for batch in
            calls.chunk_by(|one, next| one.1.may_run_beside(&next.1)).flat_map(|reads| reads.chunks(MAX_AT_ONCE))
        {
            cx.cancel.check()?;
            for (index, call) in batch {
                self.admit(call_id(*index), call, cx)?;
            }
            *cx.state.get::<CurrentTurn>().current() =
                Some(ParentTurn { is_parallel: batch.len() > 1, ..sponsor.clone() });
            let finished: Vec<Finished> = thread::scope(|scope| {
                let running: Vec<_> = batch.iter().map(|(_, call)| scope.spawn(|| call.run(cx))).collect();
                running
                    .into_iter()
                    .map(|call| call.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            for ((at, call), Finished { result, error, is_yes }) in batch.iter().zip(finished) {
                cx.events.emit(&Event::ToolFinished { id: call_id(*at), name: &call.name, error: error.as_ref() });
                self.reports.push(CallReport {
                    name: call.name.clone(),
                    arguments: call.arguments.clone(),
                    ok: error.is_none(),
                    error,
                    is_yes,
                });
                session.append(Content::Result { call: *at, result })?;
            }
        }
        cx.cancel.check()
    }

    /// After a change of files, running the tests or reading a file once more is no loop. Repeating `latest` still is.
    pub fn reset_repeats_except(&mut self, latest: &[Call], cx: &Context) {
        let latest =
            latest.iter().map(|call| Resolved::new(call, cx)).filter(|call| call.is_edit() || latest.len() == 1);
        let latest: Vec<String> = latest.map(|call| call.signature()).collect();
        self.seen.retain(|signature, _| latest.contains(signature));
    }

    fn admit(&mut self, id: Option<&str>, call: &Resolved, cx: &Context) -> Result<()> {
        let shown = words::shortened(&call.shown(), 160);
        let times = self.seen.entry(call.signature()).and_modify(|times| *times += 1).or_insert(1);
        if *times >= MAX_REPEATS {
            let message = format!("the model made the same call {MAX_REPEATS} times: {shown}");
            return Err(Error::new(Code::RepeatedCall, message, "put it another way, or try `--tier strong`"));
        }
        cx.events.emit(&Event::ToolStarted { id, name: &call.name, arguments: &call.arguments, summary: &shown });
        Ok(())
    }
}
