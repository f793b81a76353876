//! `chime shell`: runs a shell command in the project's sandbox.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::truncate,
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    config::SHELL_TIMEOUT,
    error::{Error, Result},
    sys::{clock, env, text::strip_escapes},
    workspace::{
        command,
        permissions::PermissionArgs,
        sandbox::{CommandOutput, ShellCommand},
    },
};

/// Run a shell command in the project's sandbox; exit 1 if it fails
///
/// It can write to the project, $TMPDIR and private package caches, but not to any .git, so clone into $TMPDIR. It can
/// reach only granted hosts, and has no stdin. Leftover processes are killed.
#[derive(clap::Args)]
pub struct Shell {
    /// The command for bash, as one string
    command: String,

    /// The command's time limit [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,

    #[command(flatten)]
    permissions: PermissionArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The exit code, or null if the command timed out or was stopped. If a signal ended the command, this is 128 plus the signal's number.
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

        let timeout = self.timeout.map_or_else(|| cx.settings.get(&SHELL_TIMEOUT), Ok)?;
        let shell = env::find_on_path("bash").next().unwrap_or("/bin/sh".into());
        let words = vec![shell.into(), "-c".into(), "--".into(), self.command.clone().into()];
        let job = ShellCommand { argv: words, folder: cx.folder, merges_output: false };
        let (CommandOutput { output, blocked_hosts, set_aside }, sandboxed) =
            command::run(&job, &self.command, rights, cx.control(timeout), cx)?;

        let exit_code = output.exit_code();
        let stopped = cx.cancel.is_requested() && exit_code != Some(0);
        let report = Report {
            exit_code,
            stdout: text_for_caller(&output.stdout, cx),
            stderr: text_for_caller(&output.stderr_tail, cx),
            timed_out: exit_code.is_none() && !stopped,
            stopped,
            duration_ms: clock::millis(output.elapsed),
            sandboxed,
            blocked_hosts,
            set_aside,
        };
        if cx.caller != Caller::User {
            report.announce_problems(cx);
        }
        Ok(report)
    }
}

/// Decodes a command's output. For a tool call, also removes its colours and shortens it.
fn text_for_caller(bytes: &[u8], cx: &Context) -> String {
    let text = String::from_utf8_lossy(bytes);
    if cx.caller == Caller::User { text.into_owned() } else { truncate::stream(&strip_escapes(&text), cx.settings) }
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
        if let Some(code) = self.exit_code
            && code != 0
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
        (self.exit_code == Some(0) && self.set_aside.is_empty()).into()
    }

    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.stdout);
        page.write_stderr(&self.stderr);
        for problem in self.problems() {
            page.write_stderr(&format!("chime: {problem}\n"));
        }
    }
}
