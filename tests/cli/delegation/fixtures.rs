//! Fixtures for the subagent tests.
//!
//! Each subagent's replies come from a lane of the fake, which is named after the start of the subagent's task.

use serde_json::{Value, json};

use crate::chat::fake::{Fake, Step, say};
pub use crate::code::fixtures::{
    Call, message, project, read, replace, reports, shell, tells_of_failure, tree, turn, write,
};

/// Scripts the subagent whose task starts with `task`: a reply for each group of calls, and then its final `report`.
pub fn script_subagent<'a>(fake: &'a Fake, task: &str, messages: &[&[Call]], report: &str) -> &'a Fake {
    fake.lane(task, messages.iter().map(|calls| message(calls)).chain([say(report)]))
}

/// Returns a `subagent` call that gives `task` to `agent`.
pub fn delegate(agent: &str, task: &str) -> Call {
    ("subagent", json!({"agent": agent, "task": task}))
}

/// Returns a `subagent` call with the boolean argument `flag` set, such as `isolate` or `background`.
pub fn delegate_with(agent: &str, task: &str, flag: &str) -> Call {
    ("subagent", json!({"agent": agent, "task": task, flag: true}))
}

pub fn ask_parent(question: &str) -> Call {
    ("ask_parent", json!({"question": question}))
}

/// Delays `step` until the test creates `file` in the home folder.
pub fn delayed_until(fake: &Fake, file: &str, step: Step) -> Step {
    Step::AfterFileExists(fake.home.join(file), Box::new(step))
}

/// Returns the tool results in the lane's most recent request, parsed as JSON.
pub fn results(fake: &Fake, lane: &str) -> Vec<String> {
    fake.requests_in_lane(lane).pop().unwrap().results()
}

/// Returns the names of the tools offered in the lane's most recent request.
pub fn tools(fake: &Fake, lane: &str) -> Vec<String> {
    let tools = fake.requests_in_lane(lane).pop().unwrap().body["tools"].as_array().unwrap().clone();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

/// Writes an agent definition with this YAML header to the user's `.chime/agents` folder.
pub fn define_agent(fake: &Fake, name: &str, header: &str) {
    fake.write(&format!(".chime/agents/{name}.md"), format!("---\n{header}\n---\nYou are the {name}.\n"));
}

/// Returns the JSON report of `chime jobs show`.
pub fn job(fake: &Fake, id: &str) -> Value {
    fake.json(&format!("jobs show {id}"), 0)
}
