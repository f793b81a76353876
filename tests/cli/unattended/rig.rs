//! Provides the fixtures of the unattended tests. The fake model picks an attempt's script by the first words of the
//! task.

use serde_json::{Value, json};

use crate::chat::{
    dialects::Received,
    fake::{Fake, Step, say},
};
pub use crate::delegation::rig::{Call, child, held, message, project, read, results, shell, write};

/// The first words of a witness's prompt, which select the witness's script.
pub const WITNESS: &str = "Review this change";
/// The path of the task list in the home.
pub const INBOX: &str = ".chime/mind/INBOX.md";
/// A valid answer to a research task, as it cites a source. Research needs no sandbox.
pub const NOTE: &str = "It is so: https://example.com/why";

/// Scripts this many approvals by witnesses.
pub fn approving(fake: &Fake, times: usize) -> &Fake {
    fake.lane(WITNESS, vec![say("It is right.\nVERDICT: APPROVE"); times])
}

/// Runs `chime tasks add` with these arguments, and returns the new task's id.
pub fn queue(fake: &Fake, line: &str) -> String {
    fake.json(&format!("tasks add {line}"), 0)["id"].as_str().unwrap().to_owned()
}

/// Runs `chime config set`.
pub fn set(fake: &Fake, key: &str, value: &str) {
    fake.json(&format!("config set {key} {value}"), 0);
}

/// Sets up the project `app` with `script`, and registers it with `check` as its gate.
pub fn gated(script: &str, check: Value) -> Fake {
    let fake = project(script);
    fake.register(json!([{"name": "app", "path": "app", "check": check}]));
    fake
}

/// Lists a task's attempts as `tier:failure`, such as "cheap:no-change balanced:". A success has no failure.
pub fn climb(task: &Value) -> String {
    let describe = |attempt: &Value| {
        format!("{}:{}", attempt["tier"].as_str().unwrap(), attempt["failure"].as_str().unwrap_or_default())
    };
    task["attempts"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
}

/// Reads the sealed ledger entry that a task produced.
pub fn entry(task: &Value) -> Value {
    serde_json::from_slice(&std::fs::read(task["entry"].as_str().unwrap()).unwrap()).unwrap()
}

/// Plays a model that always succeeds. It approves as a witness, writes a note as a researcher, and otherwise creates
/// `made.txt`.
pub fn diligent(request: &Received) -> Step {
    if request.is_in(WITNESS) {
        say("VERDICT: APPROVE")
    } else if request.body.to_string().contains("You are a researcher") {
        say(NOTE)
    } else if request.results().is_empty() {
        message(&[write("made.txt", "made")])
    } else {
        say("Made.")
    }
}

/// Counts the entries of a folder in the home, except hidden ones. A missing folder has none.
pub fn count_in(fake: &Fake, folder: &str) -> usize {
    let Ok(files) = fake.home.join(folder).read_dir() else { return 0 };
    files.flatten().filter(|file| !file.file_name().as_encoded_bytes().starts_with(b".")).count()
}
