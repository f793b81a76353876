//! Turns a command's outcome into the text that a model reads.

use serde_json::{Value, json};

use super::{outline::outline, wording};
use crate::{
    agent::truncate,
    capability::{CommandSpec, Context, Outcome, Toolset},
    error::{Code, Error},
    llm::ToolResult,
    sys::jsonc,
};

/// The result of running a call.
pub struct CallOutcome {
    pub result: ToolResult,
    /// The report, as `--json` prints it.
    pub report: Value,
    /// The error of a command that exited with 2 or more. Exit code 1 means "no", which is an ordinary result.
    pub error: Option<Error>,
    pub exited_zero: bool,
}

impl CallOutcome {
    /// Returns the outcome of a call that only gives this text.
    pub(super) fn of_text(text: &str, cx: &Context) -> Self {
        let result = ToolResult { content: truncate::result(text, cx), is_error: false, images: Vec::new() };
        Self { result, report: json!({"ok": true}), error: None, exited_zero: true }
    }

    /// Words a command's report and its error. After a call that does not fit, the text ends with the tool's schema, so
    /// that the model can correct its call.
    pub(super) fn of(
        outcome: &Outcome,
        command: Option<&CommandSpec>,
        schema: impl FnOnce() -> Option<Value>,
        cx: &Context,
    ) -> Self {
        let report = serde_json::to_value(outcome).unwrap_or_default();
        let error = consent_error_in_rows(&report).or_else(|| outcome.error().cloned());
        let text = outcome.model_text().unwrap_or_else(|| outline(&report));

        let mut parts = vec![truncate::result(&text, cx)];
        parts.retain(|text| !text.is_empty());
        if let Some(error) = outcome.error() {
            parts.push(describe_error(error, command, cx));
            if error.code == Code::Usage {
                parts.extend(schema().map(|schema| format!("Its arguments: {schema}")));
            }
        }
        let content = if parts.is_empty() { "Done.".to_owned() } else { parts.join("\n") };
        Self {
            result: ToolResult { content, is_error: error.is_some(), images: outcome.images().to_vec() },
            report,
            error,
            exited_zero: outcome.exit_code() == 0,
        }
    }
}

fn describe_error(error: &Error, command: Option<&CommandSpec>, cx: &Context) -> String {
    let Error { code, message, hint, .. } = error;
    match code {
        // The usual hint is to run the command again, which is the opposite of what the user wants.
        Code::Interrupted => {
            "[The person stopped this before it finished. Do not run it again unless you are asked to.]".to_owned()
        }
        // The whole schema follows, and says more than these hints.
        Code::Usage if hint.starts_with("see `chime") || hint.starts_with("its schema") => {
            format!("Error ({code}): {}", in_tool_words(message, command))
        }
        // The model passes these hints on to the user, who needs the command as it is typed.
        _ if *code == Code::NeedsConsent || cx.toolset() == Toolset::General => {
            format!("Error ({code}): {message}\nHint: {hint}")
        }
        _ => {
            let hint = in_tool_words(&wording::with_tool_names(hint, cx), command);
            let message = if *code == Code::Usage { in_tool_words(message, command) } else { message.clone() };
            format!("Error ({code}): {message}\nHint: {hint}")
        }
    }
}

fn in_tool_words(text: &str, command: Option<&CommandSpec>) -> String {
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with("see `chime")).collect();
    let text = lines.join("\n");
    command.map_or_else(|| text.clone(), |command| wording::with_argument_names(&text, command))
}

/// Returns the first refusal for lack of consent in the report of a command on several projects. Such a command puts
/// each project's error in that project's row.
fn consent_error_in_rows(report: &Value) -> Option<Error> {
    let rows = report["projects"].as_array()?;
    let error = rows.iter().map(|row| &row["error"]).find(|error| error["code"] == json!(Code::NeedsConsent))?;
    jsonc::from_value(error).ok()
}
