//! `chime mcp serve`: runs chime as an MCP server, on stdio or over HTTP.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;
use url::Host;

use crate::{
    capability::{Caller, Capability, Context, Effect, Outcome, Page, Render, ToolPolicy},
    error::{Code, Error, Result},
    exchange::handoff::AgentName,
    mcp::server::{self, Server, Token, ToolFilter},
    sys::{
        clock,
        http::server::{AccessPolicy, require_loopback},
        paths,
        process::MCP_TOKEN_VARIABLE,
        words::count,
    },
};

/// Offer chime's commands as tools to an MCP client, on stdin and stdout or over HTTP
///
/// A client has the same rights as a model, and chime cannot ask you for consent. So a client cannot
/// edit a project or clean Colima, and `check` runs only a gate that your registry declares. Over
/// HTTP, a client reaches only registered projects and the ledger folder, and must send the token
/// in CHIME_MCP_TOKEN or ~/.chime/mcp/token.
#[derive(clap::Args)]
pub struct Serve {
    /// The caller's author name on the board and in the ledger [default: the client's name]
    #[arg(long = "as", value_name = "NAME", value_parser = parse_author)]
    author: Option<String>,

    #[command(flatten)]
    filter: ToolFilter,

    /// How long jobs_wait waits if a call gives no timeout; many clients give up after 60s
    #[arg(long, value_name = "TIME", default_value = "50s", value_parser = clock::parse_duration)]
    wait_timeout: Duration,

    /// Serve Streamable HTTP at /mcp on this address, such as 127.0.0.1:8723 or a port alone
    #[arg(long, value_name = "ADDR", value_parser = parse_address, help_heading = "HTTP")]
    http: Option<SocketAddr>,

    /// Require no token, for a client that cannot send a header; loopback only
    #[arg(long, requires = "http", help_heading = "HTTP")]
    no_auth: bool,

    /// Allow an address other than loopback, although chime has no TLS to protect the token
    #[arg(long, requires = "http", help_heading = "HTTP")]
    without_tls: bool,

    /// A host name by which clients or a proxy reach this server; repeatable
    #[arg(
        long,
        value_name = "NAME",
        requires = "http",
        conflicts_with = "no_auth",
        value_parser = parse_host,
        help_heading = "HTTP"
    )]
    host: Vec<Host>,
}

pub(super) fn parse_author(name: &str) -> Result<String, &'static str> {
    name.parse::<AgentName>()?;
    Ok(name.trim().to_owned())
}

/// Parses an IP address and port, or a port alone for 127.0.0.1. Also accepts the URL that the server prints.
fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches(server::http::PATH);
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text);
    if let Ok(port) = port.parse() {
        return Ok(SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port));
    }
    text.parse().map_err(|_| "write a port, or an IP address and a port, such as 127.0.0.1:8723 or [::1]:8723")
}

fn parse_host(name: &str) -> Result<Host, &'static str> {
    Host::parse(name.trim()).map_err(|_| "write a host's name, with no scheme or port")
}

/// The HTTP server's details, which are printed once it is listening.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    url: Option<String>,
    /// The file that holds the token, or null with CHIME_MCP_TOKEN or --no-auth.
    token_file: Option<String>,
    tools: Vec<String>,
}

impl Capability for Serve {
    const NAME: &'static str = "mcp serve";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Serve a client on stdio, as `chime mcp config` sets it up", "chime mcp serve --as codex"),
        ("Run as a read-only peer", "chime mcp serve --http 127.0.0.1:8723 --read-only"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let caller = if self.http.is_some() { Caller::Remote } else { Caller::Client };
        let server = Server {
            cx: cx.with_caller(caller),
            tools: self.filter.select(cx.catalog)?,
            author: self.author.clone(),
            wait_timeout: self.wait_timeout,
        };
        match self.http {
            Some(address) => self.serve_http(&server, address, cx)?,
            None if cx.is_json => {
                return Err(Error::new(
                    Code::Usage,
                    "stdout is the connection, so there is no --json",
                    "leave it out, or add --http",
                ));
            }
            None => {
                if cx.prompt.is_interactive() {
                    cx.events
                        .inform("waiting for an MCP client on stdin; `chime mcp config` sets one up, and Ctrl-C stops");
                }
                server::stdio::run(&server)?;
            }
        }
        Ok(Report::default())
    }
}

impl Serve {
    fn serve_http(self, server: &Server, address: SocketAddr, cx: &Context) -> Result<()> {
        self.check_address_allowed(address)?;
        let token = if self.no_auth { None } else { Some(Token::load(cx.settings, cx.cancel)?) };

        let listen_error = |cause: io::Error| {
            let message = format!("cannot listen on {address}: {cause}");
            Error::new(Code::Io, message, "choose another port or address; port 0 takes a free one").with_source(cause)
        };
        let listener = TcpListener::bind(address).map_err(listen_error)?;
        let url = format!("http://{}{}", listener.local_addr().map_err(listen_error)?, server::http::PATH);
        announce(server, url, token.as_ref(), cx);

        let token = token.map(|token| token.bearer);
        let access = AccessPolicy { token, host_names: self.host, listen_address: address.ip(), has_pages: false };
        server::http::run(server, &listener, &access)
    }

    /// Fails for an address other than loopback, unless a token is required and `--without-tls` is given.
    fn check_address_allowed(&self, address: SocketAddr) -> Result<()> {
        if address.ip().is_loopback() {
            return Ok(());
        }
        if self.no_auth {
            let message = format!("--no-auth is for loopback only, and {address} is not");
            return Err(Error::new(Code::Usage, message, "leave it out"));
        }
        if self.without_tls { Ok(()) } else { require_loopback(address.ip()) }
    }
}

/// Tells the user where the server listens and where its token is. The token itself is never printed.
fn announce(server: &Server, url: String, token: Option<&Token>, cx: &Context) {
    let token_file = token.and_then(|token| token.file.as_deref()).map(paths::to_text);
    cx.events.inform(&format!("serving {} at {url}", count(server.tools.len(), "tool")));
    match token {
        Some(token) => {
            let source = token_file.as_deref().unwrap_or(MCP_TOKEN_VARIABLE);
            cx.events.inform(&format!("clients send the bearer token in {source}"));
            if token.is_guessable {
                cx.events.warn("the token is short enough to guess; without one of yours, chime makes a long one");
            }
        }
        None => cx.events.inform("there is no token, so any program or user on this machine can call them"),
    }

    let tools = server.tools.iter().map(|tool| tool.tool_name()).collect();
    cx.prompt.show_outcome_as_json_line(&Outcome::of(Ok(Report { url: Some(url), token_file, tools })));
}

impl Render for Report {
    fn text(&self, _: &mut Page) {}
}
