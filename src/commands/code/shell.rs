use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::truncate,
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    config::SHELL_TIMEOUT,
    error::Result,
    sys::{clock, env, text::without_styles},
    workspace::{
        command,
        permissions::PermissionArgs,
        sandbox::{CommandOutput, Job},
    },
};

/// Run a shell command in the project's sandbox; exit 1 if it fails
///
/// It can write to the project, $TMPDIR and private package caches, but not to any .git, so clone into $TMPDIR. It has
/// no network but for granted hosts, and no stdin. What it leaves running is ended.
#[derive(clap::Args)]
pub struct Shell {
    /// The command for bash, as one string
    command: String,

    /// End it after this long [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,

    #[command(flatten)]
    permissions: PermissionArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// Null after a timeout. A command that a signal ended has 128 plus the signal's number.
    exit_code: Option<i32>,
    stdout: String,
    stderr: String,
    timed_out: bool,
    duration_ms: u64,
    sandboxed: bool,
    /// Hosts that it tried to reach without a grant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked_hosts: Vec<String>,
    /// Read-only names that it made. They were moved out of the project, and the command counts as failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<String>,
}

impl Capability for Shell {
    const NAME: &'static str = "shell";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const PEOPLE_ONLY: &'static [&'static str] = &["mode", "allow_host", "allow_path"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run a stranger's tests", "chime shell 'make test'"),
        ("Let it fetch its packages", "chime shell --allow-host '*.crates.io' 'cargo build'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let own;
        let rights = match cx.rights {
            Some(rights) => rights,
            None => {
                own = self.permissions.rights(cx)?;
                &own
            }
        };
        let cx = &cx.with_rights(rights);
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&SHELL_TIMEOUT), Ok)?;
        let shell = env::on_path("bash").next().unwrap_or("/bin/sh".into());
        let words = vec![shell.into(), "-c".into(), "--".into(), self.command.clone().into()];
        let job = Job { words, folder: cx.folder, is_merged: false };
        let (CommandOutput { output, blocked_hosts, set_aside }, sandboxed) =
            command::run(&job, &self.command, rights, cx.control(timeout), cx)?;
        let [stdout, stderr] = [&output.stdout, &output.tail].map(|bytes| {
            let text = String::from_utf8_lossy(bytes);
            if cx.caller == Caller::Person {
                text.into_owned()
            } else {
                truncate::stream(&without_styles(&text), cx.settings)
            }
        });
        let (exit_code, duration_ms) = (output.exit_code(), clock::millis(output.elapsed));
        let timed_out = exit_code.is_none();
        let report = Report { exit_code, stdout, stderr, timed_out, duration_ms, sandboxed, blocked_hosts, set_aside };
        if cx.caller != Caller::Person {
            let failed = exit_code.filter(|code| *code != 0).map(|code| format!("exit {code}"));
            failed.into_iter().chain(report.troubles()).for_each(|trouble| cx.events.inform(&format!("  {trouble}")));
        }
        Ok(report)
    }
}

impl Report {
    fn troubles(&self) -> impl Iterator<Item = String> {
        let named = |names: &[String]| Some(names.join(", ")).filter(|names| !names.is_empty());
        let troubles = [
            self.timed_out.then(|| "the command ran past its --timeout, and was ended".to_owned()),
            named(&self.blocked_hosts).map(|hosts| format!("the sandbox has no grant for {hosts}; see --allow-host")),
            named(&self.set_aside).map(|names| format!("no command may make {names}; see ~/.chime/set-aside")),
        ];
        troubles.into_iter().flatten()
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (self.exit_code == Some(0) && self.set_aside.is_empty()).into()
    }

    fn text(&self, page: &mut Page) {
        page.payload(&self.stdout);
        page.aside(&self.stderr);
        self.troubles().for_each(|trouble| page.aside(&format!("chime: {trouble}\n")));
    }
}
