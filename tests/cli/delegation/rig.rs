//! A subagent's script is the lane that its task starts with.

use serde_json::{Value, json};

use crate::chat::fake::{Fake, Step, say};
pub use crate::code::rig::{Call, message, project, read, replace, shell, tree, turn, write};

/// Its messages, and then its report.
pub fn child<'a>(fake: &'a Fake, task: &str, messages: &[&[Call]], report: &str) -> &'a Fake {
    fake.lane(task, messages.iter().map(|calls| message(calls)).chain([say(report)]))
}

pub fn delegate(agent: &str, task: &str) -> Call {
    ("subagent", json!({"agent": agent, "task": task}))
}

pub fn delegate_with(agent: &str, task: &str, flag: &str) -> Call {
    ("subagent", json!({"agent": agent, "task": task, flag: true}))
}

pub fn ask_parent(question: &str) -> Call {
    ("ask_parent", json!({"question": question}))
}

/// Until the test makes the file of this name in the home.
pub fn held(fake: &Fake, file: &str, step: Step) -> Step {
    Step::Once(fake.home.join(file), Box::new(step))
}

/// What that lane's model was last sent of its tools.
pub fn results(fake: &Fake, lane: &str) -> Vec<Value> {
    fake.in_lane(lane).pop().unwrap().results().iter().map(|result| serde_json::from_str(result).unwrap()).collect()
}

pub fn tools(fake: &Fake, lane: &str) -> Vec<String> {
    let tools = fake.in_lane(lane).pop().unwrap().body["tools"].as_array().unwrap().clone();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

pub fn define(fake: &Fake, name: &str, header: &str) {
    fake.write(&format!(".chime/agents/{name}.md"), format!("---\n{header}\n---\nYou are the {name}.\n"));
}

pub fn job(fake: &Fake, id: &str) -> Value {
    fake.json(&format!("jobs show {id}"), 0)
}
