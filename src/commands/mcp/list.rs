//! `chime mcp list`: lists the user's servers and those of the current project.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    mcp::client::{Journal, Server, Summary, Transport, Trust, servers_in},
    sys::{paths, words::ellipsize},
};

const MAX_TARGET_CHARS: usize = 300;

/// List the user's MCP servers and peers, and this project's, without starting any
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    servers: Vec<ServerRow>,
    /// The reason why the project's servers could not be read.
    #[serde(skip)]
    project_error: Option<Error>,
}

/// A configured MCP server.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Server")]
pub struct ServerRow {
    pub name: String,
    /// The file that defines the server.
    pub file: String,
    /// Whether that file is the project's `.mcp.json`.
    project: bool,
    transport: Option<Transport>,
    #[serde(flatten)]
    pub summary: Option<Summary>,
    disabled: bool,
    /// The server's trust, or null for a project's server whose current entry has not been trusted.
    pub trust: Option<Trust>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl ServerRow {
    pub fn new(server: &Server, cx: &Context) -> Self {
        let trust = Journal::of(server, cx.settings).and_then(|journal| journal.read_trust());
        let parsed = server.definition();
        let definition = parsed.as_ref().ok();
        Self {
            name: server.name.clone(),
            file: paths::to_text(&server.file),
            project: server.is_from_project,
            transport: definition.map(|definition| definition.transport()),
            summary: server.summary().ok(),
            disabled: definition.is_some_and(|definition| definition.disabled),
            trust: trust.as_ref().ok().copied().flatten(),
            error: parsed.err().or(trust.err()),
        }
    }
}

/// Returns the user's servers followed by the project's, and the error if the project's could not be read. A project's
/// server that has the same name as one of the user's is left out, with a warning.
pub(super) fn visible_servers(cx: &Context) -> Result<(Vec<Server>, Option<Error>)> {
    let mut servers = servers_in(cx).user_servers()?;
    let project_servers = match servers_in(cx).project_servers() {
        Ok(project_servers) => project_servers,
        Err(error) => return Ok((servers, Some(error))),
    };

    let user_names: HashSet<String> = servers.iter().map(|server| server.name.clone()).collect();
    for server in project_servers {
        if user_names.contains(&server.name) {
            cx.events.warn(&format!("the `{}` of {} is hidden by your own", server.name, server.file.display()));
        } else {
            servers.push(server);
        }
    }
    Ok((servers, None))
}

pub(super) fn styled_trust(trust: Option<Trust>) -> Line {
    match trust {
        Some(Trust::Allow) => "allow".good(),
        Some(Trust::Ask) => "ask".plain(),
        Some(Trust::Refuse) => "refuse".bad(),
        None => "untrusted".warn(),
    }
}

impl Capability for List {
    const NAME: &'static str = "mcp list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("List the servers and their trust", "chime mcp list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (servers, project_error) = visible_servers(cx)?;
        for warning in servers.iter().flat_map(Server::warnings) {
            cx.events.warn(&warning);
        }
        Ok(Report { servers: servers.iter().map(|server| ServerRow::new(server, cx)).collect(), project_error })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let server_errors = self.servers.iter().filter_map(|server| server.error.clone());
        let server_errors = server_errors.map(|error| Error { code: Code::Incomplete, ..error });
        Error::worst(self.project_error.clone().into_iter().chain(server_errors)).into()
    }

    fn text(&self, page: &mut Page) {
        if self.servers.is_empty() {
            page.paragraph(
                "no servers yet: add one with `chime mcp add`, or offer chime to a client with `chime mcp config CLIENT`",
            );
            return;
        }
        page.table(["SERVER", "TRUST", "FROM", "TARGET"], self.servers.iter().map(table_cells));
    }
}

fn table_cells(server: &ServerRow) -> [Line; 4] {
    let trust = if server.error.is_some() {
        "error".bad()
    } else if server.disabled {
        "disabled".faint()
    } else {
        styled_trust(server.trust)
    };
    let origin = if server.project { "project" } else { "you" };
    let target = match (&server.summary, &server.error) {
        (Some(summary), _) => ellipsize(&summary.target, MAX_TARGET_CHARS),
        (None, Some(error)) => ellipsize(&error.message, MAX_TARGET_CHARS),
        (None, None) => String::new(),
    };
    [server.name.strong(), trust, origin.faint(), target.plain()]
}
