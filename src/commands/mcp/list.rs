use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    mcp::client::{Journal, Server, Summary, Transport, Trust, servers_in},
    sys::{paths, words::shortened},
};

/// List the person's MCP servers and peers, and those of this project; it starts none
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    servers: Vec<Listed>,
    #[serde(skip)]
    unread: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Server")]
pub struct Listed {
    pub name: String,
    /// Where it is defined.
    pub file: String,
    /// That is the project's `.mcp.json`.
    project: bool,
    transport: Option<Transport>,
    #[serde(flatten)]
    pub summary: Option<Summary>,
    disabled: bool,
    /// Null for a project's server that is not trusted as it is written now.
    pub trust: Option<Trust>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Listed {
    pub fn new(server: &Server, cx: &Context) -> Self {
        let trust = Journal::of(server, cx.settings).and_then(|journal| journal.read_trust());
        let parsed = server.definition();
        let definition = parsed.as_ref().ok();
        Self {
            name: server.name.clone(),
            file: paths::text(&server.file),
            project: server.is_of_project,
            transport: definition.map(|it| it.transport()),
            summary: server.summary().ok(),
            disabled: definition.is_some_and(|it| it.disabled),
            trust: trust.as_ref().ok().copied().flatten(),
            error: parsed.err().or(trust.err()),
        }
    }
}

/// The person's servers and then the project's, with why the project's could not be read.
pub fn reachable(cx: &Context) -> Result<(Vec<Server>, Option<Error>)> {
    let mut servers = servers_in(cx).own()?;
    let own: std::collections::HashSet<String> = servers.iter().map(|server| server.name.clone()).collect();
    let of_project = servers_in(cx).of_project();
    for server in of_project.iter().flatten() {
        match own.contains(&server.name) {
            true => {
                cx.events.warn(&format!("the `{}` of {} is hidden by your own", server.name, server.file.display()))
            }
            false => servers.push(server.clone()),
        }
    }
    Ok((servers, of_project.err()))
}

pub fn tinted(trust: Option<Trust>) -> Line {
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
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Which servers are there, and how far are they trusted?", "chime mcp list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (servers, unread) = reachable(cx)?;
        for slip in servers.iter().flat_map(Server::slips) {
            cx.events.warn(&slip);
        }
        Ok(Report { servers: servers.iter().map(|server| Listed::new(server, cx)).collect(), unread })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let unusable = self.servers.iter().filter_map(|server| server.error.clone());
        Error::worst(
            self.unread.clone().into_iter().chain(unusable.map(|error| Error { code: Code::Incomplete, ..error })),
        )
        .into()
    }

    fn text(&self, page: &mut Page) {
        if self.servers.is_empty() {
            return page.paragraph("no servers yet: add one with `chime mcp add`, or offer chime to a client with `chime mcp config CLIENT`");
        }
        let cells = self.servers.iter().map(|server| {
            let trust = match (&server.error, server.disabled) {
                (Some(_), _) => "error".bad(),
                (None, true) => "disabled".faint(),
                (None, false) => tinted(server.trust),
            };
            let target =
                server.summary.as_ref().map(|it| &it.target).or(server.error.as_ref().map(|error| &error.message));
            let from = if server.project { "project" } else { "you" };
            [
                server.name.strong(),
                trust,
                from.faint(),
                target.map(|target| shortened(target, 300)).unwrap_or_default().plain(),
            ]
        });
        page.table(["SERVER", "TRUST", "FROM", "TARGET"], cells);
    }
}
