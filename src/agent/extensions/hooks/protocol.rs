//! Words what a hook reads on stdin, and reads its answer, by Claude Code's protocol.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::HookEvent;
use crate::{
    agent::tools::{ResolvedCall, claude_names},
    capability::Mode,
    sys::{paths, process::Output, text::strip_escapes, words},
};

const MAX_MESSAGE_CHARS: usize = 10_000;
/// The exit code with which a hook refuses.
const EXIT_REFUSE: i32 = 2;
/// The lowest exit code with which a shell reports a program that could not start or was killed.
const EXIT_CANNOT_RUN: i32 = 126;

/// What an interpreter says when it exits 1 because it cannot load a script, which has then judged nothing.
const LOAD_ERRORS: [&str; 5] =
    ["Cannot find module", "ModuleNotFoundError", "ImportError", "SyntaxError", "(LoadError)"];

/// The object on a hook's stdin.
#[derive(Serialize)]
pub struct Input<'a> {
    pub session_id: &'a str,
    pub transcript_path: String,
    pub cwd: String,
    pub permission_mode: &'static str,
    pub hook_event_name: HookEvent,
    /// The tool's name. It is the one that the hook's matcher fits, and otherwise Claude Code's if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_name: Option<&'a str>,
    #[serde(flatten)]
    pub details: &'a Details<'a>,
}

/// The part of the input that depends on the event.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Details<'a> {
    Session {
        source: &'static str,
    },
    Message {
        prompt: &'a str,
    },
    Call {
        chime_tool_name: &'a str,
        tool_use_id: Option<&'a str>,
        tool_input: &'a Map<String, Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tool_response: Option<&'a Value>,
    },
    Stop {
        stop_hook_active: bool,
        last_assistant_message: &'a str,
    },
}

/// A hook's answer.
#[derive(Default)]
pub struct Answer {
    pub decision: Decision,
    /// Text for the model.
    pub context: Option<String>,
    /// Text for the user.
    pub warning: Option<String>,
}

#[derive(Default)]
pub enum Decision {
    /// The hook has no objection. It cannot grant anything, so "allow" means this too.
    #[default]
    GoOn,
    Refuse(String),
    /// The hook refuses, and wants no more work in this turn.
    EndTurn(String),
    /// The hook wants the user to be asked.
    Ask(String),
    /// The hook could not be run, for this reason.
    Failed(String),
}

/// The JSON that a hook may print.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Printed {
    decision: Option<String>,
    reason: Option<String>,
    #[serde(rename = "continue")]
    goes_on: Option<bool>,
    stop_reason: Option<String>,
    system_message: Option<String>,
    hook_specific_output: Option<SpecificOutput>,
    /// Hooks that are written for several programs put this at the top level.
    #[serde(alias = "additional_context")]
    additional_context: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SpecificOutput {
    permission_decision: Option<String>,
    permission_decision_reason: Option<String>,
    updated_input: Option<Value>,
    additional_context: Option<String>,
}

pub fn permission_mode(mode: Option<Mode>) -> &'static str {
    match mode {
        Some(Mode::Build) => "acceptEdits",
        Some(Mode::Plan) => "plan",
        Some(Mode::Yolo) => "bypassPermissions",
        Some(Mode::Ask) | None => "default",
    }
}

/// Returns the names that a matcher may have for a call's tool, and the arguments under both programs' names.
pub fn describe_call(call: &ResolvedCall, folder: &Path, home: Option<&Path>) -> (Vec<String>, Map<String, Value>) {
    let mut names: Vec<String> = claude_names::from_chime(&call.name).map(str::to_owned).collect();
    let mut input = call.arguments.clone();
    let text_of = |key: &str| call.arguments.get(key).and_then(Value::as_str);
    if let ("mcp_call", Some(server), Some(tool)) = (call.name.as_str(), text_of("server"), text_of("tool")) {
        names.push(format!("mcp__{server}__{tool}"));
        let arguments = match input.remove("args") {
            Some(Value::String(json)) => serde_json::from_str(&json).unwrap_or_default(),
            arguments => arguments.unwrap_or_default(),
        };
        input = arguments.as_object().cloned().unwrap_or_default();
    }
    names.push(call.name.clone());

    for (_, own_name, claude_name) in claude_names::ARGUMENTS.iter().filter(|(tool, ..)| *tool == call.name) {
        let value = match (call.arguments.get(*own_name), *claude_name) {
            (Some(Value::String(written)), "file_path") => paths::to_text(&real_path(written, folder, home)).into(),
            (Some(value), _) => value.clone(),
            (None, _) => continue,
        };
        input.insert((*claude_name).to_owned(), value);
    }
    (names, input)
}

/// Returns the file that a tool will open, so that a link or a look-alike name does not get past a guard.
fn real_path(written: &str, folder: &Path, home: Option<&Path>) -> PathBuf {
    let path = paths::resolve(Path::new(written), folder, home);
    paths::resolve_symlinks(&paths::find_lookalike(&path).unwrap_or(path))
}

impl Answer {
    pub fn failed(reason: String) -> Self {
        Self { decision: Decision::Failed(reason), ..Self::default() }
    }

    pub fn of(output: &Output, event: HookEvent) -> Self {
        let stderr = message(&output.stderr_tail);
        match output.exit_code() {
            Some(0) => Self::of_stdout(&output.stdout, event),
            Some(EXIT_REFUSE) => Self { decision: Decision::Refuse(stderr), ..Self::default() },
            Some(code @ EXIT_CANNOT_RUN..) => {
                Self::failed(format!("it ended with exit code {code}: {}", words::first_line(&stderr, 300)))
            }
            Some(_)
                if let Some(line) =
                    stderr.lines().find(|line| LOAD_ERRORS.iter().any(|error| line.contains(error))) =>
            {
                Self::failed(words::ellipsize(line.trim(), 300))
            }
            Some(code) => {
                let last_line = words::ellipsize(stderr.lines().next_back().unwrap_or_default(), 300);
                Self {
                    warning: Some(format!("it failed with exit code {code}, which refuses nothing: {last_line}")),
                    ..Self::default()
                }
            }
            None => Self::failed(format!("it {}", output.ending())),
        }
    }

    fn of_stdout(stdout: &[u8], event: HookEvent) -> Self {
        // A script may print something else before its answer.
        let last_line = stdout.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        let Ok(object @ Value::Object(_)) =
            serde_json::from_slice(stdout).or_else(|_| serde_json::from_slice(last_line))
        else {
            let is_for_model = matches!(event, HookEvent::SessionStart | HookEvent::UserPromptSubmit);
            return Self {
                context: Some(message(stdout)).filter(|text| is_for_model && !text.is_empty()),
                ..Self::default()
            };
        };
        let printed: Printed = match serde_json::from_value(object) {
            Ok(printed) => printed,
            Err(cause) => return Self::failed(format!("its answer has the wrong shape: {cause}")),
        };

        let specific = printed.hook_specific_output.unwrap_or_default();
        let reasons =
            [specific.permission_decision_reason, printed.reason, printed.stop_reason, printed.system_message.clone()];
        let reason = message(reasons.into_iter().flatten().next().unwrap_or_default().as_bytes());
        let decisions =
            [specific.permission_decision, printed.decision].map(|word| word.unwrap_or_default().to_lowercase());
        let says = |word: &str| decisions.iter().any(|decision| decision == word);
        let decision = match printed.goes_on {
            Some(false) if event == HookEvent::Stop => Decision::GoOn,
            Some(false) => Decision::EndTurn(reason),
            _ if says("deny") || says("block") => Decision::Refuse(reason),
            // Running the call unchanged would do what the hook meant to prevent.
            _ if let Some(input) = specific.updated_input => {
                Decision::Refuse(format!("it asks for these arguments instead: {input}"))
            }
            _ if says("ask") => Decision::Ask(reason),
            _ => Decision::GoOn,
        };
        let context = specific.additional_context.or(printed.additional_context).map(|text| message(text.as_bytes()));
        Self { decision, context: context.filter(|text| !text.is_empty()), warning: printed.system_message }
    }
}

fn message(bytes: &[u8]) -> String {
    words::ellipsize(strip_escapes(&String::from_utf8_lossy(bytes)).trim(), MAX_MESSAGE_CHARS)
}
