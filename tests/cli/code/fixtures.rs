//! Fixtures for the coding tests: a project in the folder `app`, and a scripted model that works in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    chat::fake::{Fake, Step, call, say},
    world::{Run, World},
};

/// A tool call: the tool's name and its arguments.
pub type Call = (&'static str, Value);

/// Returns a test environment in which the shell `script` has set up the folder `app`.
pub fn project(script: &str) -> Fake {
    let fake = Fake::with_script([]);
    fake.run_script("app", script);
    fake
}

/// Returns one model reply that makes all these calls.
pub fn message(calls: &[Call]) -> Step {
    let serialised: Vec<(&str, String)> =
        calls.iter().map(|(name, arguments)| (*name, arguments.to_string())).collect();
    let borrowed: Vec<(&str, &str)> = serialised.iter().map(|(name, arguments)| (*name, arguments.as_str())).collect();
    call(&borrowed)
}

/// Scripts one turn: a reply for each group of calls in `messages`, and then the answer "Done".
pub fn script<'a>(fake: &'a Fake, messages: &[&[Call]]) -> &'a Fake {
    fake.then(messages.iter().map(|calls| message(calls)).chain([say("Done")]))
}

/// Scripts one turn and runs it with `chime code task`. Asserts the exit `code` and returns the JSON report.
#[track_caller]
pub fn turn(fake: &Fake, flags: &str, messages: &[&[Call]], code: i32) -> Value {
    let run = script(fake, messages).chime(&format!("-C app code task --events {flags}"));
    run.assert().code(code);
    let lines: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut report = lines.last().unwrap().clone();
    assert_eq!(report.as_object_mut().unwrap().shift_remove("type").unwrap(), "result");
    assert_eq!(report["ok"], code == 0, "{report:#}");
    *fake.event_lines.lock().unwrap() = lines;
    report
}

/// Runs one turn in `yolo` mode in which the model runs `command`. Returns the JSON report.
#[track_caller]
pub fn shell_turn(fake: &Fake, command: &str) -> Value {
    turn(fake, "--mode yolo", &[&[shell(command)]], 0)
}

/// Runs a `chime code` conversation that reads these lines from stdin.
pub fn converse(fake: &Fake, flags: &str, lines: &[&str]) -> Run {
    fake.write("lines", lines.join("\n"));
    fake.chime(&format!("-C app code {flags} < lines"))
}

/// Returns the JSON report of each tool call in the last `turn`, without those of its subagents.
pub fn reports(fake: &Fake) -> Vec<Value> {
    let lines = fake.event_lines.lock().unwrap();
    let own_calls = lines.iter().filter(|line| line["type"] == "tool-finished" && line["jobs"].is_null());
    own_calls.map(|line| line["report"].clone()).collect()
}

/// Returns the tool results in the most recent request, as the model reads them.
pub fn results(fake: &Fake) -> Vec<String> {
    fake.last().results()
}

/// Returns whether a tool's result tells the model of an error or of a command that failed.
pub fn tells_of_failure(result: &str) -> bool {
    result.contains("Error (") || (result.contains("[Exit code ") && !result.contains("[Exit code 0"))
}

/// Returns the system prompt of the most recent request.
pub fn system_prompt(fake: &Fake) -> String {
    fake.last().body["system"][0]["text"].as_str().unwrap().to_owned()
}

/// Returns the anchor of a line: its number and the start of the hash of its text.
pub fn anchor(number: usize, text: &str) -> String {
    let hash = Sha256::digest(text);
    format!("{number}:{:02x}{:02x}", hash[0], hash[1])
}

pub fn read(path: &str) -> Call {
    ("file_read", json!({"path": path}))
}

pub fn write(path: &str, text: &str) -> Call {
    ("file_write", json!({"path": path, "text": text}))
}

/// Returns a `file_replace` call. `start` and `end` are each a line's number and text.
pub fn replace(path: &str, start: (usize, &str), end: (usize, &str), text: &str) -> Call {
    (
        "file_replace",
        json!({"path": path, "start": anchor(start.0, start.1), "end": anchor(end.0, end.1), "text": text}),
    )
}

pub fn shell(command: &str) -> Call {
    ("shell", json!({"command": command}))
}

/// The mode and content of each path in a project. A symbolic link's content is its target.
pub type Tree = BTreeMap<PathBuf, (u32, Vec<u8>)>;

/// Reads everything in `app` except `.git`.
pub fn tree(world: &World) -> Tree {
    fn add(root: &Path, path: &Path, tree: &mut Tree) {
        let metadata = path.symlink_metadata().unwrap();
        let bytes = match fs::read_link(path) {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => fs::read(path).unwrap_or_default(),
        };
        tree.insert(path.strip_prefix(root).unwrap().to_owned(), (metadata.mode(), bytes));
        if metadata.is_dir() {
            for child in path.read_dir().unwrap() {
                let child = child.unwrap();
                if child.file_name() != ".git" {
                    add(root, &child.path(), tree);
                }
            }
        }
    }
    let root = world.home.join("app");
    let mut tree = Tree::new();
    add(&root, &root, &mut tree);
    tree
}
