//! `chime shell`: runs a shell command in the project's sandbox.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::background;
use crate::{
    agent::truncate,
    capability::{Caller, Capability, Context, Effect, Page, Render, Rights, ToolPolicy, Verdict},
    config::SHELL_TIMEOUT,
    error::{Code, Error, Result},
    sys::{clock, events::Event, text::strip_escapes},
    workspace::{
        command,
        permissions::PermissionArgs,
        sandbox::{BackgroundCommands, BackgroundState, BackgroundStatus, CommandOutput, SearchPath, ShellCommand},
    },
};

/// The longest time limit that a model may ask for. A larger number is a time in milliseconds, given from habit.
const MAX_MODEL_TIMEOUT: Duration = Duration::from_secs(3600);
/// How long the start of a background command waits for its first output, or for an early failure.
const START_PATIENCE: Duration = Duration::from_secs(2);

/// Run a shell command in the project's sandbox; exit 1 if it fails
///
/// Each command starts afresh, with no stdin. It can write to the project, $TMPDIR and private package caches, but not
/// to .git. It reaches only granted hosts, and has its own localhost. Long output is cut, and saved whole to a file.
#[derive(clap::Args)]
pub struct Shell {
    /// The command for bash
    command: String,

    /// The time limit, in seconds or such as 10m [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,

    /// Keep it running with no time limit, as for a server, whose ports later commands reach
    #[arg(long, hide = true)]
    background: bool,

    /// Ask the person to run it outside the sandbox, if it cannot work inside
    #[arg(long, hide = true, conflicts_with = "background")]
    outside: bool,

    #[command(flatten)]
    permissions: PermissionArgs,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The exit code, or null if the command timed out or was stopped. If a signal ended the command, this is 128 plus
    /// the signal's number.
    exit_code: Option<i32>,
    stdout: String,
    stderr: String,
    timed_out: bool,
    /// Whether the user stopped the command. The output is what it had written by then.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stopped: bool,
    duration_ms: u64,
    sandboxed: bool,
    /// The hosts that the command tried to reach without a grant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked_hosts: Vec<String>,
    /// The read-only paths that the command created. chime moved them out of the project, and counts the command as
    /// failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<String>,
    /// The state of a command that a model has started in the background.
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<BackgroundStatus>,
    /// Whether the model has a tool with which to ask for the blocked hosts.
    #[serde(skip)]
    may_request_hosts: bool,
}

impl Capability for Shell {
    const NAME: &'static str = "shell";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const PEOPLE_ONLY: &'static [&'static str] = &["mode", "allow_host", "allow_path"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run an untrusted project's tests", "chime shell 'make test'"),
        ("Let a build download its packages", "chime shell --allow-host '*.crates.io' 'cargo build'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let rights_from_flags;
        let rights = match cx.rights {
            Some(rights) => rights,
            None => {
                rights_from_flags = self.permissions.rights(cx)?;
                &rights_from_flags
            }
        };
        let cx = &cx.with_rights(rights);

        if self.background {
            return self.start_in_background(rights, cx);
        }
        if cx.is_in_conversation && self.timeout.is_some_and(|timeout| timeout > MAX_MODEL_TIMEOUT) {
            let message = "that timeout is over an hour, as a bare number is in seconds";
            return Err(Error::new(Code::Usage, message, "give one such as 120 or 10m, or use --background"));
        }

        let control = cx.control(self.timeout.map_or_else(|| cx.settings.get(&SHELL_TIMEOUT), Ok)?);
        let show_output = |bytes: &[u8]| cx.events.emit(&Event::CommandOutput(bytes));
        let job = ShellCommand {
            on_output: cx.prompt.screen().map(|_| &show_output as _),
            merges_output: cx.is_in_conversation,
            search_path: SearchPath::VenvFirst,
            ..ShellCommand::in_shell(&self.command, cx.folder)
        };
        let (CommandOutput { output, blocked_hosts, set_aside }, sandboxed) = if self.outside {
            (command::run_outside(&job, &self.command, rights, control, cx)?, false)
        } else {
            command::run(&job, &self.command, rights, control, cx)?
        };
        let exit_code = output.exit_code();
        // A process keeps merged streams as its stderr, and a reader of the report looks for them in `stdout`.
        let (stdout, stderr) =
            if job.merges_output { (output.stderr_tail, output.stdout) } else { (output.stdout, output.stderr_tail) };
        let stopped = cx.cancel.is_requested() && exit_code != Some(0);
        let report = Report {
            exit_code,
            stdout: text_for_caller(&stdout, cx),
            stderr: text_for_caller(&stderr, cx),
            timed_out: exit_code.is_none() && !stopped,
            stopped,
            duration_ms: clock::millis(output.elapsed),
            sandboxed,
            blocked_hosts,
            set_aside,
            background: None,
            may_request_hosts: rights.has_tool("request_network_access"),
        };
        if cx.caller != Caller::User {
            report.announce_problems(cx);
        }
        Ok(report)
    }
}

impl Shell {
    fn start_in_background(&self, rights: &Rights, cx: &Context) -> Result<Report> {
        if !cx.is_in_conversation {
            let message = "a background command ends with its session, and this call has none";
            return Err(Error::new(Code::Usage, message, "leave out --background"));
        }
        // After a final `&` the shell would exit at once, and that would end what it had started.
        let wait = if self.command.trim_end().ends_with('&') { "\nwait $!" } else { "" };
        let (id, sandboxed) = command::start_in_background(&format!("{}{wait}", self.command), cx.folder, rights, cx)?;
        let status =
            background::shortened(cx.state.get::<BackgroundCommands>().read(id, START_PATIENCE, cx.cancel)?, cx);
        if status.state == BackgroundState::Running {
            cx.events.inform(&format!("  running in the background as {id}"));
        }
        let report = Report { exit_code: status.exit_code, sandboxed, background: Some(status), ..Report::default() };
        report.announce_problems(cx);
        Ok(report)
    }
}

/// Decodes a command's output. For a tool call, also removes its colours and shortens it.
fn text_for_caller(bytes: &[u8], cx: &Context) -> String {
    let mut text = String::from_utf8_lossy(bytes);
    if cx.caller == Caller::User {
        return text.into_owned();
    }
    // Most output has no escapes, and a copy of a long one would double the memory that it takes.
    if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        text = strip_escapes(&text).into();
    }
    truncate::stream(&text, cx)
}

impl Report {
    /// Describes the timeout, blocked hosts and read-only paths that the command ran into.
    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.timed_out {
            problems.push("the command ran past its --timeout, and was ended".to_owned());
        }
        let hosts = self.blocked_hosts.join(", ");
        if !hosts.is_empty() {
            problems.push(format!("the sandbox has no grant for {hosts}; see --allow-host"));
        }
        let names = self.set_aside.join(", ");
        if !names.is_empty() {
            problems.push(format!("no command may make {names}; see ~/.chime/set-aside"));
        }
        problems
    }

    /// Tells the user what went wrong in a tool call, whose report only the model sees.
    fn announce_problems(&self, cx: &Context) {
        // A screen shows the exit code with the call.
        if let Some(code) = self.exit_code
            && code != 0
            && cx.prompt.screen().is_none()
        {
            cx.events.inform(&format!("  exit {code}"));
        }
        for problem in self.problems() {
            cx.events.inform(&format!("  {problem}"));
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        if self.stopped {
            return Verdict::Incomplete(Error::interrupted());
        }
        if let Some(status) = &self.background {
            return (status.state == BackgroundState::Running || status.exit_code == Some(0)).into();
        }
        (self.exit_code == Some(0) && self.set_aside.is_empty()).into()
    }

    fn model_text(&self) -> Option<String> {
        if let Some(status) = &self.background {
            return Some(background::describe(status));
        }
        let mut lines = vec![self.stdout.trim_end().to_owned()];
        lines.retain(|output| !output.is_empty());
        match self.exit_code {
            Some(0) if lines.is_empty() => lines.push("[Exit code 0, and no output.]".to_owned()),
            Some(0) => {}
            Some(code) => lines.push(format!("[Exit code {code}.]")),
            None if self.timed_out => lines.push(format!(
                "[It timed out after {} s, and was ended. Raise timeout, or use background.]",
                self.duration_ms / 1000
            )),
            None => {}
        }
        lines.extend(background::sandbox_notes(&self.blocked_hosts, &self.set_aside, self.may_request_hosts));
        Some(lines.join("\n"))
    }

    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.stdout);
        page.write_stderr(&self.stderr);
        for problem in self.problems() {
            page.write_stderr(&format!("chime: {problem}\n"));
        }
    }
}
