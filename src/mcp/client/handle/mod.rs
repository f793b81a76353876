//! Gives commands their only way to reach a server, so that every use updates the journal and checks permissions.

mod peer;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::json;

pub use self::peer::PeerStatus;
use super::{
    Change, ConnectionPool, Journal, Server, Servers, Summary, Tool, ToolResult, Trust,
    connection::{CallOutcome, Connection},
};
use crate::{
    capability::{Action, Caller, Context},
    config::MCP_TIMEOUT,
    error::{Code, Error, Result},
    mcp::messages::Object,
    sys::{
        clock::{Time, parse_duration},
        shell::{self, quote},
        words::abbreviated_list,
    },
};

/// The size above which a call's arguments are left out of the command that a hint suggests.
const MAX_HINT_ARGUMENT_BYTES: usize = 1000;

/// The `--timeout` flag of the commands that reach a server.
#[derive(Clone, Copy, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TimeoutArgs {
    /// How long a server or peer may take [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
}

/// A server that the caller is allowed to use.
pub struct ServerHandle<'a> {
    pub server: Server,
    /// The server's trust, which is updated each time that the tools are listed.
    pub trust: Trust,
    connection: Arc<Mutex<Connection>>,
    /// The tools as last listed, or `None` before the first list.
    tools: Option<Vec<Tool>>,
    /// The status of a server that is a chime, once it has been asked.
    peer: Option<PeerStatus>,
    timeout: Duration,
    cx: &'a Context<'a>,
}

impl<'a> ServerHandle<'a> {
    /// Finds the server `name`, and checks that the caller may use it. The server does not start until it is needed.
    pub fn open(name: &str, timeout_args: TimeoutArgs, cx: &'a Context) -> Result<Self> {
        cx.authorize(Action::StartPeer, "use another server", "chime mcp call")?;
        cx.state.get::<ConnectionPool>().require_server(name)?;
        let server = servers_in(cx).find(name)?;
        for warning in server.warnings() {
            cx.events.warn(&warning);
        }

        let trust = require_trusted(Journal::of(&server, cx.settings)?.read_trust()?, &server)?;
        if cx.rights.is_some() && server.may_run_project_code() {
            let plan = format!("use the server `{name}`, which runs outside the sandbox and among the project's files");
            cx.authorize(Action::Run { is_sandboxed: false }, &plan, &format!("chime mcp tools {}", quote(name)))?;
        }

        let timeout = match timeout_args.timeout {
            Some(timeout) => timeout,
            None => cx.settings.get(&MCP_TIMEOUT)?,
        };
        let connection = cx.state.get::<ConnectionPool>().connection(&server, cx.settings)?;
        Ok(Self { server, trust, connection, tools: None, peer: None, timeout, cx })
    }

    pub fn protocol_version(&self) -> Option<&'static str> {
        self.connection.lock().protocol_version()
    }

    pub fn has_listed_tools(&self) -> bool {
        self.tools.is_some()
    }

    /// Returns the tools as last listed, without contacting the server.
    pub fn cached_tools(&self) -> &[Tool] {
        self.tools.as_deref().unwrap_or_default()
    }

    /// Lists the tools again, records them in the journal, and returns how they have changed.
    pub fn refresh(&mut self) -> Result<Vec<Change>> {
        let mut tools = self.connection.lock().list_tools(self.cx.control(self.timeout))?;
        let journal = Journal::of(&self.server, self.cx.settings)?;
        let (trust, changes) = journal.record_tools(&tools, Time::now()?, self.cx.cancel)?;
        self.trust = require_trusted(trust, &self.server)?;
        let pool = self.cx.state.get::<ConnectionPool>();
        tools.retain(|tool| !pool.withholds(&self.server.name, &tool.name));
        self.tools = Some(tools);
        Ok(changes)
    }

    /// Returns the current tools, and warns if they have changed. For a model the tools are listed every time, because
    /// its calls are judged by their definitions and a server need not announce a change.
    pub fn tools(&mut self) -> Result<&[Tool]> {
        if self.tools.is_none() || self.cx.caller != Caller::User || self.connection.lock().is_list_stale() {
            let changes = self.refresh()?;
            if !changes.is_empty() {
                self.warn_about(&changes);
            }
        }
        Ok(self.cached_tools())
    }

    fn warn_about(&self, changes: &[Change]) {
        let name = &self.server.name;
        let subjects: Vec<&str> =
            changes.iter().map(|change| change.tool.as_deref().unwrap_or("its definition")).collect();
        let subjects = abbreviated_list(&subjects);
        let lowered_trust = changes.iter().any(|change| change.lowered_trust);
        let consequence = if lowered_trust { ", so its trust is now `ask`" } else { "" };
        self.cx.events.warn(&format!(
            "the server `{name}` has changed ({subjects}){consequence}; see `chime mcp journal {}`",
            quote(name)
        ));
    }

    /// Returns the current definition of the tool `name`.
    pub fn tool(&mut self, name: &str) -> Result<Tool> {
        if let Some(tool) = self.tools()?.iter().find(|tool| tool.name == name) {
            return Ok(tool.clone());
        }
        let noun = format!("tool of `{}`", self.server.name);
        let fallback_hint = format!("see `chime mcp tools {}`", quote(&self.server.name));
        let known_names = self.cached_tools().iter().map(|tool| tool.name.as_str());
        Err(Error::unknown(Code::UnknownTool, &noun, name, known_names, &fallback_hint))
    }

    /// Checks permission and calls a tool. If the session was lost before the tool ran, the call is sent once more, and
    /// permission is checked again only if the tool's definition or the server's trust has changed.
    pub fn call(&mut self, name: &str, arguments: &Object) -> Result<ToolResult> {
        let mut authorized_for = None;
        let mut may_resend = true;
        loop {
            let tool = self.tool(name)?;
            self.require_peer_allows(name)?;
            let current = Some((tool.definition.clone(), self.trust));
            if authorized_for != current {
                self.authorize_call(name, arguments)?;
                authorized_for = current;
            }
            match self.connection.lock().call(&tool, arguments, self.cx.control(self.timeout))? {
                CallOutcome::Answered(result) => return Ok(result),
                CallOutcome::NotRun(_) if may_resend => may_resend = false,
                CallOutcome::NotRun(error) => return Err(error),
            }
        }
    }

    /// Runs the permission check. The user is shown the arguments in full, because a part that was cut could matter.
    fn authorize_call(&self, tool: &str, arguments: &Object) -> Result<()> {
        let server = &self.server.name;
        let arguments = json!(arguments).to_string();
        let hint_arguments = if arguments.len() > MAX_HINT_ARGUMENT_BYTES { "…" } else { &arguments };
        let manual_command = shell::join(["chime", "mcp", "call", server, tool, "--args", hint_arguments]);

        let action = Action::CallPeer { is_allowed: self.trust == Trust::Allow };
        let plan = format!("call `{tool}` on the server `{server}` with {arguments}");
        match self.cx.authorize(action, &plan, &manual_command) {
            Err(error) if error.code == Code::NeedsConsent => {
                let hint = format!("{}, or `chime mcp trust {} allow`", error.hint, quote(server));
                Err(error.with_hint(hint))
            }
            result => result,
        }
    }
}

/// Returns `ask` or `allow`. Fails if the server is refused, or is a project's server that the user has not trusted.
fn require_trusted(trust: Option<Trust>, server: &Server) -> Result<Trust> {
    let name = &server.name;
    let trust_command = format!("`chime mcp trust {} ask`", quote(name));
    match trust {
        Some(Trust::Refuse) => {
            let message = format!("the trust of the server `{name}` is `refuse`");
            Err(Error::new(Code::NeedsConsent, message, format!("a person can run {trust_command}")))
        }
        Some(trust) => Ok(trust),
        None => {
            let Summary { target, reads, .. } = server.summary()?;
            let mut message =
                format!("the project's server `{name}` is not trusted as it is written now: it is `{target}`");
            if !reads.is_empty() {
                let variables: Vec<String> = reads.into_iter().collect();
                message += &format!(", and would get your {}", variables.join(", "));
            }
            let hint = format!("a person can read {}, and then run {trust_command}", server.file.display());
            Err(Error::new(Code::NeedsConsent, message, hint))
        }
    }
}

/// Returns the servers that are configured for the context's folder.
pub fn servers_in<'a>(cx: &Context<'a>) -> Servers<'a> {
    Servers { settings: cx.settings, folder: cx.folder }
}
