//! `chime shell-output`, `shell-stop` and `shell-forward`: the tools for a command that `shell` left running.

use std::{net::TcpStream, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::truncate,
    capability::{Action, Capability, Context, Effect, Mode, Page, Render, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::{clock, text::strip_escapes},
    workspace::sandbox::{BackgroundCommands, BackgroundId, BackgroundState, BackgroundStatus, Sandbox},
};

const MAX_WAIT: Duration = Duration::from_secs(600);
const BESIDE_SHELL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::Beside("shell"));

/// Show a background command's state, and its output since the last look
#[derive(clap::Args)]
#[command(hide = true)]
pub struct ShellOutput {
    /// The command, such as B1
    id: BackgroundId,

    /// Wait up to this long for new output or for its end, in seconds or such as 2m; at most 10m
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = clock::parse_duration)]
    wait: Duration,
}

/// End a background command and all that it started, and show its last output
#[derive(clap::Args)]
#[command(hide = true)]
pub struct ShellStop {
    /// The command, such as B1
    id: BackgroundId,
}

/// Ask the user to let their browser reach a port that a background command listens on
#[derive(clap::Args)]
#[command(hide = true)]
pub struct ShellForward {
    /// The port in the sandbox
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    status: BackgroundStatus,
}

#[derive(Serialize, JsonSchema)]
pub struct ForwardReport {
    /// The address on this machine that leads to the port.
    url: String,
}

impl Capability for ShellOutput {
    const NAME: &'static str = "shell-output";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = BESIDE_SHELL.polled();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Wait for a server's next lines, as the coding agent does", "chime shell-output B1 --wait 10")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let status = cx.state.get::<BackgroundCommands>().read(self.id, self.wait.min(MAX_WAIT), cx.cancel)?;
        Ok(Report { status: shortened(status, cx) })
    }
}

impl Capability for ShellStop {
    const NAME: &'static str = "shell-stop";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = BESIDE_SHELL;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("End a server, as the coding agent does", "chime shell-stop B1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let commands = cx.state.get::<BackgroundCommands>();
        commands.stop(self.id)?;
        Ok(Report { status: shortened(commands.read(self.id, Duration::ZERO, cx.cancel)?, cx) })
    }
}

impl Capability for ShellForward {
    const NAME: &'static str = "shell-forward";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Offer a development server to your browser, as the coding agent does", "chime shell-forward 5173")];
    type Report = ForwardReport;

    fn run(self, cx: &Context) -> Result<ForwardReport> {
        let (commands, sandbox) = (cx.state.get::<BackgroundCommands>(), cx.state.get::<Sandbox>());
        let port = self.port;
        let report = |port: u16| Ok(ForwardReport { url: format!("http://127.0.0.1:{port}/") });
        let Some(rights) = cx.rights.filter(|_| cx.is_in_conversation) else {
            return Err(Error::new(
                Code::Usage,
                "a forwarded port ends with its session, and this call has none",
                "see `chime code`",
            ));
        };
        if let Some(outer_port) = commands.forwarded(port) {
            return report(outer_port);
        }

        let outer_port = match sandbox.network() {
            Some(network) => {
                let plan =
                    format!("let this machine's programs, such as your browser, reach port {port} of the sandbox");
                cx.authorize(Action::OpenNetwork, &plan, "chime code -i TASK")?;
                commands.forward(port, network)?
            }
            None if cfg!(target_os = "macos") && rights.mode() != Mode::Yolo => open_own_port(port, &sandbox, cx)?,
            // A command that has no sandbox listens on the machine itself.
            None if rights.mode() == Mode::Yolo || !commands.running().is_empty() => port,
            None => {
                let hint = "start the server with shell and background first";
                return Err(Error::new(Code::WrongState, "no command runs in the background", hint));
            }
        };
        cx.events.inform(&format!("port {port} is at http://127.0.0.1:{outer_port}/ until this session ends"));
        report(outer_port)
    }
}

/// Lets later commands use a port of the machine itself, as the sandbox has no network of its own on macOS. The rule
/// also lets them connect to the port, so it must not be one on which a program of the user's listens.
fn open_own_port(port: u16, sandbox: &Sandbox, cx: &Context) -> Result<u16> {
    if sandbox.is_port_open(port) {
        return Ok(port);
    }
    if TcpStream::connect(("localhost", port)).is_ok() {
        return Err(Error::new(
            Code::WrongState,
            format!("a program on this machine uses port {port}"),
            "choose another",
        ));
    }
    let plan = format!("let the sandbox's commands listen on port {port} of this machine, and connect to it");
    cx.authorize(Action::OpenNetwork, &plan, "chime code -i TASK")?;
    sandbox.open_port(port);
    Ok(port)
}

/// Removes the colours from a command's output, and shortens it for a model.
pub(super) fn shortened(status: BackgroundStatus, cx: &Context) -> BackgroundStatus {
    if !status.set_aside.is_empty() {
        cx.events.warn(&format!(
            "{} appeared while {} ran; see ~/.chime/set-aside",
            status.set_aside.join(", "),
            status.id
        ));
    }
    BackgroundStatus { output: truncate::stream(&strip_escapes(&status.output), cx), ..status }
}

/// Words a background command's new output and its state for a model.
pub(super) fn describe(status: &BackgroundStatus) -> String {
    let BackgroundStatus { id, state, exit_code, output, dropped_bytes, blocked_hosts, set_aside } = status;
    let mut lines = Vec::new();
    if *dropped_bytes > 0 {
        lines.push(format!("[{dropped_bytes} earlier bytes were dropped unread.]"));
    }
    lines.extend(Some(output.trim_end().to_owned()).filter(|output| !output.is_empty()));
    lines.push(match (state, exit_code) {
        (BackgroundState::Running, _) => {
            format!(
                r#"[{id} is running in the background. The tools shell_output and shell_stop take {{"id": "{id}"}}.]"#
            )
        }
        (_, Some(code)) => format!("[{id} has ended with exit code {code}.]"),
        (_, None) => format!("[{id} was stopped.]"),
    });
    lines.extend(sandbox_notes(blocked_hosts, set_aside, false));
    lines.join("\n")
}

/// Tells a model what the sandbox stopped a command from doing.
pub(super) fn sandbox_notes(blocked_hosts: &[String], set_aside: &[String], may_request_hosts: bool) -> Vec<String> {
    let mut notes = Vec::new();
    if !blocked_hosts.is_empty() {
        let remedy = if may_request_hosts {
            r#" If you need them, call request_network_access with {"domains": […]}."#
        } else {
            ""
        };
        notes.push(format!("[The sandbox blocked these hosts: {}.{remedy}]", blocked_hosts.join(", ")));
    }
    if !set_aside.is_empty() {
        notes.push(format!("[No command may make {}, so chime moved that out of the project.]", set_aside.join(", ")));
    }
    notes
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.untrusted_text(&format!("{}\n", describe(&self.status)));
    }

    fn model_text(&self) -> Option<String> {
        Some(describe(&self.status))
    }
}

impl Render for ForwardReport {
    fn text(&self, page: &mut Page) {
        page.line(&self.url);
    }

    fn model_text(&self) -> Option<String> {
        let advice = "Only a command that starts from now on can listen there, so start the server again.";
        cfg!(target_os = "macos").then(|| format!("{}\n{advice}", self.url))
    }
}
