//! `chime mcp batch`: makes a list of tool calls in order, with one connection to each server.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::{call_for_caller, render_result};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    mcp::{
        client::{ServerHandle, TimeoutArgs, ToolResult},
        messages::Object,
    },
    sys::{jsonc, shell::quote, text, words::count},
};

const MAX_CALLS: usize = 10_000;
const FORMAT_HINT: &str = r#"give a JSON list such as [{"tool": "echo", "args": {"message": "hi"}}]"#;

/// Run a JSON list of calls in order, over one connection; exit 1 if a tool reports a failure
///
/// Each call is {"tool": NAME, "args": {…}}, and needs a "server" unless SERVER is given.
#[derive(clap::Args)]
pub struct Batch {
    /// The server for calls that do not name one
    server: Option<String>,

    /// A file that holds the calls; omit it or use `-` to read stdin
    #[arg(conflicts_with = "calls", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The calls, as a JSON list
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    calls: Option<Calls>,

    /// Stop after the first call that fails
    #[arg(long)]
    stop_on_error: bool,

    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

/// A list of calls. The alias hides the `Vec` from clap, which would otherwise make the flag repeatable.
type Calls = Vec<Value>;

fn parse_list(text: &str) -> Result<Calls, serde_json::Error> {
    serde_json::from_str(text)
}

/// One item in the list of calls.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `tool`")]
struct CallSpec {
    server: Option<String>,
    #[serde(alias = "name")]
    tool: String,
    #[serde(alias = "arguments")]
    args: Option<Object>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The results, in the order of the calls.
    results: Vec<Row>,
    /// The number of calls that were not made because of --stop-on-error or an interrupt.
    skipped: usize,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    server: String,
    tool: String,
    ok: bool,
    #[serde(flatten)]
    result: Option<ToolResult>,
    /// The reason why the call has no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Capability for Batch {
    const NAME: &'static str = "mcp batch";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const PEOPLE_ONLY: &'static [&'static str] = &["file"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        (
            "Make two calls over one connection",
            r#"chime mcp batch desk --calls '[{"tool": "handoff_list"}, {"tool": "status"}]'"#,
        ),
        ("Read the calls from a file", "chime mcp batch files calls.json --stop-on-error"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let calls = self.parse_calls(cx)?;

        // Every server is looked up first, so that a typo in a name fails before any call is made.
        let mut handles = HashMap::new();
        for (server, _) in &calls {
            if let Entry::Vacant(entry) = handles.entry(server.clone()) {
                match ServerHandle::open(server, self.timeout_args, cx) {
                    Err(error) if error.code == Code::UnknownServer => return Err(error),
                    handle => entry.insert(handle),
                };
            }
        }

        let total = calls.len();
        let mut results = Vec::new();
        cx.events.start_items(total);
        for (server, CallSpec { tool, args, .. }) in calls {
            let Some(handle) = handles.get_mut(&server) else { continue };
            let row = match call_unless_unreachable(handle, &tool, &args.unwrap_or_default(), cx) {
                Ok(result) => Row { server, tool, ok: !result.is_error, result: Some(result), error: None },
                Err(error) => Row { server, tool, ok: false, result: None, error: Some(error) },
            };
            cx.events.finish_item(&row.tool);

            let should_stop = !row.ok && (self.stop_on_error || cx.cancel.is_requested());
            results.push(row);
            if should_stop {
                break;
            }
        }
        Ok(Report { skipped: total - results.len(), results })
    }
}

/// Makes one call. If the server fails before it has listed its tools, the error replaces the handle, so that the
/// server's remaining calls fail at once and do not each wait for the timeout.
fn call_unless_unreachable(
    handle_or_error: &mut Result<ServerHandle>,
    tool: &str,
    arguments: &Object,
    cx: &Context,
) -> Result<ToolResult> {
    let handle = handle_or_error.as_mut().map_err(|error| error.clone())?;
    let result = call_for_caller(handle, tool, arguments, cx);
    if let Err(error) = &result
        && !handle.has_listed_tools()
    {
        *handle_or_error = Err(error.clone());
    }
    result
}

impl Batch {
    /// Returns each call with the name of its server.
    fn parse_calls(&self, cx: &Context) -> Result<Vec<(String, CallSpec)>> {
        if let Some(file) = &self.server
            && file.ends_with(".json")
            && self.file.is_none()
        {
            let hint = format!("give the server first, or run `chime mcp batch < {}`", quote(file));
            return Err(Error::new(Code::Usage, format!("`{file}` stands where the server's name belongs"), hint));
        }

        let items = self.read_list(cx)?.ok_or_else(|| format_error("there is no list of calls"))?;
        if items.len() > MAX_CALLS {
            let message = format!("there are over {MAX_CALLS} calls");
            return Err(Error::new(Code::Usage, message, "split them into several batches"));
        }

        let mut calls = Vec::new();
        for (item, number) in items.iter().zip(1_usize..) {
            let call: CallSpec =
                jsonc::from_value(item).map_err(|reason| format_error(format!("call {number} is wrong: {reason}")))?;
            let Some(server) = call.server.clone().or(self.server.clone()) else {
                let message = format!("call {number} has no server");
                return Err(Error::new(Code::Usage, message, "give SERVER, or a `server` in each call"));
            };
            calls.push((server, call));
        }
        Ok(calls)
    }

    /// Reads the list from `--calls`, the file or stdin. Returns `None` if the input holds no JSON value.
    fn read_list(&self, cx: &Context) -> Result<Option<Calls>> {
        if let Some(calls) = &self.calls {
            return Ok(Some(calls.clone()));
        }

        if let Some(file) = &self.file
            && file != Path::new("-")
        {
            let Some(content) = text::read(&cx.input_file(file)?)? else {
                let message = format!("there is no file at `{}`", file.display());
                return Err(Error::new(Code::BadFile, message, "name a file, or give the list with --calls"));
            };
            return jsonc::parse(&content, file);
        }

        let bytes = cx
            .stdin(text::MAX_FILE_BYTES)?
            .map_err(|cause| format_error(format!("cannot read the calls from stdin: {cause}")).with_source(cause))?;
        let content = text::decode(&bytes).into_text().map_err(|reason| format_error(format!("stdin {reason}")))?;
        jsonc::parse(&content, Path::new("stdin"))
    }
}

fn format_error(message: impl Into<String>) -> Error {
    Error::new(Code::Usage, message, FORMAT_HINT)
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let errors = || self.results.iter().filter_map(|row| row.error.as_ref());
        let Some(worst) = Error::worst(errors()) else {
            return self.results.iter().all(|row| row.ok).into();
        };
        let message = format!("no result for {}: {}", count(errors().count(), "call"), worst.message);
        Verdict::Incomplete(Error { message, ..worst.clone() })
    }

    fn text(&self, page: &mut Page) {
        for (row, number) in self.results.iter().zip(1..) {
            page.gap();
            let status = if row.ok { "ok".good() } else { "failed".bad() };
            page.line(format!("{number}. {} {}  ", row.server, row.tool).strong() + status);
            if let Some(result) = &row.result {
                render_result(page, result);
            }
            if let Some(error) = &row.error {
                page.item("  ", &error.message);
            }
        }
        if self.skipped > 0 {
            page.gap();
            page.line(format!("{} not made", count(self.skipped, "call")).faint());
        }
    }
}
