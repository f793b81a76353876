//! An attempt's script is the lane that its task starts with.

use serde_json::{Value, json};

use crate::chat::{
    dialects::Received,
    fake::{Fake, Step, say},
};
pub use crate::delegation::rig::{Call, child, held, message, project, read, results, shell, write};

pub const WITNESS: &str = "Review this change";
pub const INBOX: &str = ".chime/mind/INBOX.md";
/// A note that has a source, and needs no sandbox.
pub const NOTE: &str = "It is so: https://example.com/why";

pub fn approving(fake: &Fake, times: usize) -> &Fake {
    fake.lane(WITNESS, vec![say("It is right.\nVERDICT: APPROVE"); times])
}

/// Gives its id.
pub fn queue(fake: &Fake, line: &str) -> String {
    fake.json(&format!("tasks add {line}"), 0)["id"].as_str().unwrap().to_owned()
}

pub fn set(fake: &Fake, key: &str, value: &str) {
    fake.json(&format!("config set {key} {value}"), 0);
}

pub fn gated(script: &str, check: Value) -> Fake {
    let fake = project(script);
    fake.register(json!([{"name": "app", "path": "app", "check": check}]));
    fake
}

/// Such as "cheap:no-change balanced:".
pub fn climb(task: &Value) -> String {
    let step = |it: &Value| format!("{}:{}", it["tier"].as_str().unwrap(), it["failure"].as_str().unwrap_or_default());
    Vec::from_iter(task["attempts"].as_array().unwrap().iter().map(step)).join(" ")
}

pub fn entry(task: &Value) -> Value {
    serde_json::from_slice(&std::fs::read(task["entry"].as_str().unwrap()).unwrap()).unwrap()
}

/// A model that needs no script: it approves, writes a note, or makes one file.
pub fn diligent(request: &Received) -> Step {
    match request.body.to_string() {
        _ if request.is_in(WITNESS) => say("VERDICT: APPROVE"),
        body if body.contains("You are a researcher") => say(NOTE),
        _ if request.results().is_empty() => message(&[write("made.txt", "made")]),
        _ => say("Made."),
    }
}

pub fn count_in(fake: &Fake, folder: &str) -> usize {
    let files = fake.home.join(folder).read_dir().into_iter().flatten().flatten();
    files.filter(|file| !file.file_name().as_encoded_bytes().starts_with(b".")).count()
}
