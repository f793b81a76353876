use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use schemars::JsonSchema;
use serde::Serialize;
use url::Host;

use crate::{
    capability::{Caller, Capability, Context, Effect, Outcome, Page, Render, ToolPolicy},
    error::{Code, Error, Result},
    exchange::handoff::Agent,
    mcp::server::{self, Server, Token, ToolFilter},
    sys::{http::server::AccessPolicy, paths, process::MCP_TOKEN, words::count},
};

/// Offer chime's commands as tools to an MCP client, on stdin and stdout or over HTTP
///
/// A client has a model's rights, with nobody to ask: it cannot edit a project or clean Colima,
/// and `check` runs only a gate that your registry declares. Over HTTP it reaches only registered
/// projects and the ledger folder, and needs the token in CHIME_MCP_TOKEN or ~/.chime/mcp/token.
#[derive(clap::Args)]
pub struct Serve {
    /// Who the caller is on the board and in the ledger [default: its client's name]
    #[arg(long = "as", value_name = "NAME", value_parser = parse_author)]
    author: Option<String>,

    #[command(flatten)]
    narrowing: ToolFilter,

    /// Serve Streamable HTTP at /mcp on this address, such as 127.0.0.1:8723 or a port alone
    #[arg(long, value_name = "ADDR", value_parser = parse_address, help_heading = "HTTP")]
    http: Option<SocketAddr>,

    /// Ask for no token, for a client that cannot send a header; on loopback only
    #[arg(long, requires = "http", help_heading = "HTTP")]
    no_auth: bool,

    /// Serve an address other than loopback, though chime has no TLS to hide the token
    #[arg(long, requires = "http", help_heading = "HTTP")]
    without_tls: bool,

    /// A name by which clients or a proxy reach this server; repeatable
    #[arg(long, value_name = "NAME", requires = "http", conflicts_with = "no_auth", value_parser = parse_host, help_heading = "HTTP")]
    host: Vec<Host>,
}

pub(super) fn parse_author(name: &str) -> Result<String, &'static str> {
    name.parse::<Agent>().map(|_| name.trim().to_owned())
}

fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches(server::http::PATH);
    let port = text.strip_prefix("localhost:").or(text.strip_prefix(':')).unwrap_or(text).parse();
    let address = port.map(|port| SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), port)).or_else(|_| text.parse());
    address.map_err(|_| "write a port, or an IP address and a port, such as 127.0.0.1:8723 or [::1]:8723")
}

fn parse_host(name: &str) -> Result<Host, &'static str> {
    Host::parse(name.trim()).map_err(|_| "write a host's name, with no scheme or port")
}

/// Over HTTP, once it listens.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    url: Option<String>,
    /// Null with CHIME_MCP_TOKEN or --no-auth.
    token_file: Option<String>,
    tools: Vec<String>,
}

impl Capability for Serve {
    const NAME: &'static str = "mcp serve";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("What a client starts; `chime mcp config` sets that up", "chime mcp serve --as codex"),
        ("Be a peer that only reports", "chime mcp serve --http 127.0.0.1:8723 --read-only"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let caller = if self.http.is_some() { Caller::Remote } else { Caller::Client };
        let server = Server {
            cx: Context { caller, ..*cx },
            tools: self.narrowing.offered(cx.catalog)?,
            author: self.author.clone(),
        };
        match self.http {
            Some(address) => self.over_http(&server, address, cx)?,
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
    fn over_http(self, server: &Server, address: SocketAddr, cx: &Context) -> Result<()> {
        if !address.ip().is_loopback() && self.no_auth {
            return Err(Error::new(
                Code::Usage,
                format!("--no-auth is for loopback only, and {address} is not"),
                "leave it out",
            ));
        }
        if !address.ip().is_loopback() && !self.without_tls {
            let message = format!(
                "{address} is not loopback, and chime has no TLS: the token and all reports would travel in clear"
            );
            let hint =
                "serve 127.0.0.1 behind an SSH tunnel or a TLS proxy; on a network that encrypts, add --without-tls";
            return Err(Error::new(Code::Usage, message, hint));
        }
        let token = (!self.no_auth).then(|| Token::load(cx.settings, cx.cancel)).transpose()?;
        let unbound = |cause| {
            Error::new(
                Code::Io,
                format!("cannot listen on {address}: {cause}"),
                "choose another port or address; port 0 takes a free one",
            )
        };
        let listener = TcpListener::bind(address).map_err(unbound)?;
        let url = format!("http://{}{}", listener.local_addr().map_err(unbound)?, server::http::PATH);
        let token_file = token.as_ref().and_then(|token| token.file.as_deref()).map(paths::text);
        cx.events.inform(&format!("serving {} at {url}", count(server.tools.len(), "tool")));
        cx.events.inform(&match &token {
            Some(_) => format!("clients send the bearer token in {}", token_file.as_deref().unwrap_or(MCP_TOKEN)),
            None => "there is no token, so any program or user on this machine can call them".to_owned(),
        });
        if token.as_ref().is_some_and(|token| token.is_guessable) {
            cx.events.warn("the token is short enough to guess; without one of yours, chime makes a long one");
        }
        let tools = server.tools.iter().map(|tool| tool.tool_name()).collect();
        cx.prompt.show_line(&Outcome::of(Ok(Report { url: Some(url), token_file, tools })));
        let token = token.map(|token| token.bearer);
        let access = AccessPolicy { token, host_names: self.host, listen_address: address.ip() };
        server::http::run(server, &listener, &access)
    }
}

impl Render for Report {
    fn text(&self, _: &mut Page) {}
}
