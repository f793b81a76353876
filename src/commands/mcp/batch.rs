use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call;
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
const FORM: &str = r#"give a JSON list such as [{"tool": "echo", "args": {"message": "hi"}}]"#;

/// Run a JSON list of calls in order, over one connection; exit 1 if a tool says that it failed
///
/// Each call is {"tool": NAME, "args": {…}}, with a "server" unless SERVER gives it.
#[derive(clap::Args)]
pub struct Batch {
    /// The server of each call that names none
    server: Option<String>,

    /// A file with the calls; none, or `-`, reads stdin
    #[arg(conflicts_with = "calls", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The calls themselves
    #[arg(long, value_name = "JSON", value_parser = parse_list)]
    calls: Option<Calls>,

    /// Make no further call after one has failed
    #[arg(long)]
    stop_on_error: bool,

    #[command(flatten)]
    patience: TimeoutArgs,
}

/// By another name, or clap would take the flag for a repeatable one.
type Calls = Vec<Value>;

fn parse_list(text: &str) -> Result<Calls, serde_json::Error> {
    serde_json::from_str(text)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `tool`")]
struct Wanted {
    server: Option<String>,
    #[serde(alias = "name")]
    tool: String,
    #[serde(alias = "arguments")]
    args: Option<Object>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// In the order of the calls.
    results: Vec<Row>,
    /// How many calls were not made, after --stop-on-error or an interrupt.
    skipped: usize,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    server: String,
    tool: String,
    ok: bool,
    #[serde(flatten)]
    result: Option<ToolResult>,
    /// Why there is no result.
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
            "Two calls, with one start",
            r#"chime mcp batch desk --calls '[{"tool": "handoff_list"}, {"tool": "status"}]'"#,
        ),
        ("From a file", "chime mcp batch files calls.json --stop-on-error"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let calls = self.wanted(cx)?;
        // A slip in a name should not come to light halfway through.
        let mut links = HashMap::new();
        for (server, _) in &calls {
            if let Entry::Vacant(place) = links.entry(server.clone()) {
                place.insert(match ServerHandle::open(server, self.patience, cx) {
                    Err(error) if error.code == Code::UnknownServer => return Err(error),
                    link => link,
                });
            }
        }
        let (mut results, total) = (Vec::new(), calls.len());
        cx.events.start(total);
        for (server, Wanted { tool, args, .. }) in calls {
            let Some(link) = links.get_mut(&server) else { continue };
            let called = link.as_mut().map_err(|error| error.clone());
            let called = called.and_then(|link| call::call(link, &tool, &args.unwrap_or_default(), cx));
            let (result, error) = called.map_or_else(|error| (None, Some(error)), |result| (Some(result), None));
            // One that cannot be reached would make each of its calls wait as long again.
            if let Some(error) = error.as_ref().filter(|_| link.as_ref().is_ok_and(|it| !it.has_answered())) {
                *link = Err(error.clone());
            }
            cx.events.advance(&tool);
            let ok = result.as_ref().is_some_and(|result| !result.is_error);
            results.push(Row { server, tool, ok, result, error });
            if !ok && (self.stop_on_error || cx.cancel.requested()) {
                break;
            }
        }
        Ok(Report { skipped: total - results.len(), results })
    }
}

impl Batch {
    fn wanted(&self, cx: &Context) -> Result<Vec<(String, Wanted)>> {
        let refuse = |why: String| Error::new(Code::Usage, why, FORM);
        if let Some(file) = self.server.as_ref().filter(|word| word.ends_with(".json") && self.file.is_none()) {
            let hint = format!("give the server first, or run `chime mcp batch < {}`", quote(file));
            return Err(Error::new(Code::Usage, format!("`{file}` stands where the server's name belongs"), hint));
        }
        let calls = match (&self.calls, self.file.as_deref().filter(|file| *file != Path::new("-"))) {
            (Some(calls), _) => Some(calls.clone()),
            (None, Some(file)) => {
                let missing = || {
                    Error::new(
                        Code::BadFile,
                        format!("there is no file at `{}`", file.display()),
                        "name a file, or give the list with --calls",
                    )
                };
                jsonc::parse(&text::read(&cx.input_file(file)?)?.ok_or_else(missing)?, file)?
            }
            (None, None) => {
                let bytes = cx
                    .stdin(text::MAX_FILE_BYTES)?
                    .map_err(|cause| refuse(format!("cannot read the calls from stdin: {cause}")))?;
                jsonc::parse(
                    &text::decode(&bytes).checked().map_err(|why| refuse(format!("stdin {why}")))?,
                    Path::new("stdin"),
                )?
            }
        };
        let calls: Vec<Value> = calls.ok_or_else(|| refuse("there is no list of calls".to_owned()))?;
        if calls.len() > MAX_CALLS {
            return Err(Error::new(
                Code::Usage,
                format!("there are over {MAX_CALLS} calls"),
                "split them into several batches",
            ));
        }
        let wanted = |(call, number): (&Value, usize)| {
            let wanted: Wanted = jsonc::typed(call).map_err(|why| refuse(format!("call {number} is wrong: {why}")))?;
            let unnamed = || {
                Error::new(
                    Code::Usage,
                    format!("call {number} has no server"),
                    "give SERVER, or a `server` in each call",
                )
            };
            Ok((wanted.server.clone().or(self.server.clone()).ok_or_else(unnamed)?, wanted))
        };
        calls.iter().zip(1..).map(wanted).collect()
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let errors = || self.results.iter().filter_map(|row| row.error.as_ref());
        Error::worst(errors()).map_or(self.results.iter().all(|row| row.ok).into(), |worst| {
            let message = format!("no result for {}: {}", count(errors().count(), "call"), worst.message);
            Verdict::Incomplete(Error { message, ..worst.clone() })
        })
    }

    fn text(&self, page: &mut Page) {
        for (row, number) in self.results.iter().zip(1..) {
            page.gap();
            let standing = if row.ok { "ok".good() } else { "failed".bad() };
            page.line(format!("{number}. {} {}  ", row.server, row.tool).strong() + standing);
            row.result.iter().for_each(|result| call::show(page, result));
            row.error.iter().for_each(|error| page.item("  ", &error.message));
        }
        if self.skipped > 0 {
            page.gap();
            page.line(format!("{} not made", count(self.skipped, "call")).faint());
        }
    }
}
