//! The one way to a server, which keeps its journal and passes the gate.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use serde_json::json;

use super::{Called, Change, Connection, Journal, Pool, Server, Servers, Summary, Tool, ToolResult, Trust};
use crate::{
    capability::{Action, Caller, Context},
    config::MCP_TIMEOUT,
    error::{Code, Error, Result},
    mcp::messages::Object,
    sys::{
        clock::{Time, parse_duration},
        shell::{self, quote},
        words::some_of,
    },
};

const MAX_HINT_BYTES: usize = 1000;

#[derive(Clone, Copy, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TimeoutArgs {
    /// How long a server or peer may take [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
}

pub struct ServerHandle<'a> {
    pub server: Server,
    /// As of the last list of tools.
    pub trust: Trust,
    connection: Arc<Mutex<Connection>>,
    tools: Option<Vec<Tool>>,
    timeout: Duration,
    cx: &'a Context<'a>,
}

impl<'a> ServerHandle<'a> {
    /// It starts nothing yet.
    pub fn open(name: &str, patience: TimeoutArgs, cx: &'a Context) -> Result<Self> {
        cx.authorize(Action::StartPeer, "use another server", "chime mcp call")?;
        let server = servers_in(cx).named(name)?;
        for slip in server.slips() {
            cx.events.warn(&slip);
        }
        let trust = usable(Journal::of(&server, cx.settings)?.read_trust()?, &server)?;
        if cx.rights.is_some() && server.may_run_project_code() {
            let plan = format!("use the server `{name}`, which runs outside the sandbox and among the project's files");
            cx.authorize(Action::Run { is_sandboxed: false }, &plan, &format!("chime mcp tools {}", quote(name)))?;
        }
        Ok(Self {
            trust,
            timeout: patience.timeout.map_or_else(|| cx.settings.get(&MCP_TIMEOUT), Ok)?,
            connection: cx.state.get::<Pool>().connection(&server, cx.settings)?,
            tools: None,
            server,
            cx,
        })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }

    pub fn protocol_version(&self) -> Option<&'static str> {
        self.connection().version()
    }

    pub fn has_answered(&self) -> bool {
        self.tools.is_some()
    }

    /// As last listed.
    pub fn known_tools(&self) -> &[Tool] {
        self.tools.as_deref().unwrap_or_default()
    }

    /// Lists the tools afresh, and gives how they have changed.
    pub fn refresh(&mut self) -> Result<Vec<Change>> {
        let tools = self.connection().tools(self.cx.control(self.timeout))?;
        let (trust, changes) =
            Journal::of(&self.server, self.cx.settings)?.observe(&tools, Time::now()?, self.cx.cancel)?;
        (self.trust, self.tools) = (usable(trust, &self.server)?, Some(tools));
        Ok(changes)
    }

    /// A model's call is judged by the tools as they are just then, since a server need not say that they changed.
    pub fn tools(&mut self) -> Result<&[Tool]> {
        if self.tools.is_none() || self.cx.caller != Caller::Person || self.connection().is_list_stale() {
            let changes = self.refresh()?;
            if !changes.is_empty() {
                let what = changes.iter().map(|change| change.tool.as_deref().unwrap_or("its definition"));
                let drop =
                    if changes.iter().any(|change| change.lowered_trust) { ", so its trust is now `ask`" } else { "" };
                let (name, what) = (&self.server.name, some_of(&Vec::from_iter(what)));
                self.cx.events.warn(&format!(
                    "the server `{name}` has changed ({what}){drop}; see `chime mcp journal {}`",
                    quote(name)
                ));
            }
        }
        Ok(self.known_tools())
    }

    pub fn tool(&mut self, name: &str) -> Result<Tool> {
        let (noun, fallback) =
            (format!("tool of `{}`", self.server.name), format!("see `chime mcp tools {}`", quote(&self.server.name)));
        let tools = self.tools()?;
        let names = tools.iter().map(|tool| tool.name.as_str());
        let tool = tools.iter().find(|tool| tool.name == name).cloned();
        tool.ok_or_else(|| Error::unknown(Code::UnknownTool, &noun, name, names, &fallback))
    }

    pub fn call(&mut self, name: &str, arguments: &Object) -> Result<ToolResult> {
        let (mut permitted, mut may_resend) = (None, true);
        loop {
            let tool = self.tool(name)?;
            let judged = Some((tool.definition.clone(), self.trust));
            if permitted != judged {
                self.permit(name, arguments)?;
                permitted = judged;
            }
            match self.connection().call(&tool, arguments, self.cx.control(self.timeout))? {
                Called::Answered(result) => return Ok(result),
                Called::NotRun(_) if std::mem::take(&mut may_resend) => {}
                Called::NotRun(error) => return Err(error),
            }
        }
    }

    /// The person sees all of the arguments, since what was cut could be what matters.
    fn permit(&self, tool: &str, arguments: &Object) -> Result<()> {
        let (server, written) = (&self.server.name, json!(arguments).to_string());
        let by_hand = shell::join([
            "chime",
            "mcp",
            "call",
            server,
            tool,
            "--args",
            if written.len() > MAX_HINT_BYTES { "…" } else { &written },
        ]);
        let need = Action::CallPeer { is_allowed: self.trust == Trust::Allow };
        self.cx.authorize(need, &format!("call `{tool}` on the server `{server}` with {written}"), &by_hand).map_err(
            |error| {
                let hint = format!("{}, or `chime mcp trust {} allow`", error.hint, quote(server));
                if error.code == Code::NeedsConsent { error.with_hint(hint) } else { error }
            },
        )
    }
}

fn usable(trust: Option<Trust>, server: &Server) -> Result<Trust> {
    let (name, lift) = (&server.name, format!("`chime mcp trust {} ask`", quote(&server.name)));
    let (message, hint) = match trust {
        Some(Trust::Refuse) => {
            (format!("the trust of the server `{name}` is `refuse`"), format!("a person can run {lift}"))
        }
        Some(trust) => return Ok(trust),
        None => {
            let Summary { target, reads, .. } = server.summary()?;
            let reads = Vec::from_iter(reads).join(", ");
            let gets = if reads.is_empty() { reads } else { format!(", and would get your {reads}") };
            (
                format!("the project's server `{name}` is not trusted as it is written now: it is `{target}`{gets}"),
                format!("a person can read {}, and then run {lift}", server.file.display()),
            )
        }
    };
    Err(Error::new(Code::NeedsConsent, message, hint))
}

pub fn servers_in<'a>(cx: &Context<'a>) -> Servers<'a> {
    Servers { settings: cx.settings, folder: cx.folder }
}
