//! Provides the fixtures of the unattended tests. The fake model picks an attempt's script by the first words of the
//! task.

use serde_json::{Value, json};

pub use crate::delegation::fixtures::{
    Call, delayed_until, message, project, read, results, script_subagent, shell, tells_of_failure, write,
};
use crate::{
    chat::{
        dialects::ReceivedRequest,
        fake::{Fake, Step, say},
    },
    world::column,
};

/// The first words of a witness's prompt, which select the witness's script.
pub const WITNESS: &str = "Review this change";
/// The path of the task list in the home.
pub const INBOX: &str = ".chime/mind/INBOX.md";
/// A valid answer to a research task, as it cites a source. Research needs no sandbox.
pub const NOTE: &str = "It is so: https://example.com/why";

/// Scripts this many approvals by witnesses.
pub fn script_approvals(fake: &Fake, times: usize) -> &Fake {
    fake.lane(WITNESS, vec![say("It is right.\nVERDICT: APPROVE"); times])
}

/// Runs `chime tasks add` with these arguments, and returns the new task's id.
pub fn queue(fake: &Fake, line: &str) -> String {
    fake.json(&format!("tasks add {line}"), 0)["id"].as_str().unwrap().to_owned()
}

/// Runs `chime config set`.
pub fn set_config(fake: &Fake, key: &str, value: &str) {
    fake.json(&format!("config set {key} {value}"), 0);
}

/// Sets up the project `app` with `script`, and registers it with `check` as its gate.
pub fn project_with_gate(script: &str, check: Value) -> Fake {
    let fake = project(script);
    fake.register(json!([{"name": "app", "path": "app", "check": check}]));
    fake
}

/// Runs a new task on `app`, which the model does with the shell command `change`. Returns the task's result.
#[track_caller]
pub fn propose(fake: &Fake, task: &str, change: &str) -> Value {
    script_approvals(script_subagent(fake, task, &[&[shell(change)]], "Done."), 1);
    fake.json(&format!("run '{task}' --project ./app --max-cost off"), 0)["tasks"][0].clone()
}

/// Returns the ids of the items that await a review.
pub fn waiting(fake: &Fake) -> String {
    column(&fake.json("review", 0)["items"], "id").join(" ")
}

/// Returns one signal of a briefing that exits with `code`.
#[track_caller]
pub fn signal(fake: &Fake, name: &str, code: i32) -> Value {
    let briefing = fake.json("briefing", code);
    briefing["signals"].as_array().unwrap().iter().find(|signal| signal["name"] == name).unwrap().clone()
}

/// Lists a task's attempts as `tier:failure`, such as "cheap:no-change balanced:". A success has no failure.
pub fn attempt_summary(task: &Value) -> String {
    let describe = |attempt: &Value| {
        format!("{}:{}", attempt["tier"].as_str().unwrap(), attempt["failure"].as_str().unwrap_or_default())
    };
    task["attempts"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
}

/// Reads the sealed ledger entry that a task produced.
pub fn ledger_entry(task: &Value) -> Value {
    serde_json::from_slice(&std::fs::read(task["entry"].as_str().unwrap()).unwrap()).unwrap()
}

/// Plays a model that always succeeds. It approves as a witness, writes a note as a researcher, and otherwise creates
/// `made.txt`.
pub fn successful_model(request: &ReceivedRequest) -> Step {
    if request.is_in_lane(WITNESS) || request.is_in_lane("Review this note") {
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
pub fn count_entries(fake: &Fake, folder: &str) -> usize {
    let Ok(files) = fake.home.join(folder).read_dir() else { return 0 };
    files.flatten().filter(|file| !file.file_name().as_encoded_bytes().starts_with(b".")).count()
}

/// Runs chime with `--json` on the given day of 2027, counted from 1, and returns its report whatever its exit code.
pub fn on_day(fake: &Fake, day: i64, line: &str) -> Value {
    let start: jiff::Timestamp = "2026-12-31T12:00:00Z".parse().unwrap();
    let now = start + jiff::SignedDuration::from_hours(24 * day);
    let run = fake.shell(&format!("CHIME_NOW={now} chime {line} --json"));
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{line}: {}", run.stderr))
}

/// Returns the state of the entity with this name.
pub fn state_of(fake: &Fake, name: &str) -> Value {
    fake.json(&format!("ontology show {name}"), 0)["state"].clone()
}

/// Returns a reply that ends with this block of JSON.
pub fn with_block(prose: &str, block: Value) -> Step {
    say(&format!("{prose}\n\n```json\n{block:#}\n```"))
}

/// Runs a cycle in which this many research tasks succeed. `successful_model` must be the fallback.
pub fn do_research(fake: &Fake, day: i64, tasks: usize) -> Value {
    let lines = (0..tasks).map(|number| format!("- [ ] Find out thing {day} {number} (research)\n"));
    fake.write(INBOX, lines.collect::<String>());
    on_day(fake, day, "run --max-cost off")
}
