//! `chime mcp config`: prints the settings with which an MCP client starts chime as a server.

use std::collections::BTreeMap;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, json_text},
    error::{Code, Error, Result},
    mcp::server::ToolFilter,
    sys::{env, paths, words::display_as_json},
};

/// How long a client should wait for one call. By default Codex waits 5 minutes at most and Gemini CLI 10, and a
/// `check` of many projects can take longer.
const CALL_TIMEOUT_SECONDS: u32 = 30 * 60;

/// Print the settings that make an MCP client start chime as a server
#[derive(clap::Args)]
pub struct Config {
    /// The client to configure; claude means Claude Code
    #[arg(ignore_case = true)]
    client: Client,

    /// The client's author name on the board and in the ledger [default: CLIENT]
    #[arg(long = "as", value_name = "NAME", value_parser = super::serve::parse_author)]
    author: Option<String>,

    #[command(flatten)]
    filter: ToolFilter,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Client {
    Claude,
    Codex,
    Gemini,
    Cursor,
}
display_as_json!(Client);

impl Client {
    fn settings_file(self) -> &'static str {
        match self {
            Self::Claude => "~/.claude.json",
            Self::Codex => "~/.codex/config.toml",
            Self::Gemini => "~/.gemini/settings.json",
            Self::Cursor => "~/.cursor/mcp.json",
        }
    }
}

/// chime's entry in a client's list of servers. The clients fix the spelling of these keys.
#[derive(Serialize)]
struct ServerEntry {
    command: String,
    args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    env: BTreeMap<&'static str, String>,
    #[serde(rename = "tool_timeout_sec", skip_serializing_if = "Option::is_none")]
    codex_timeout_seconds: Option<u32>,
    #[serde(rename = "timeout", skip_serializing_if = "Option::is_none")]
    gemini_timeout_ms: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    client: Client,
    /// The file in which the client lists its servers.
    file: &'static str,
    /// The settings to merge into that file: TOML for codex, and JSON for the other clients.
    text: String,
}

impl Capability for Config {
    const NAME: &'static str = "mcp config";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Let Claude Code use chime", "chime mcp config claude"),
        ("Let Codex use the board only", "chime mcp config codex --groups handoff >> ~/.codex/config.toml"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        // An invalid filter should fail here, and not later when the client starts the server.
        let tools = self.filter.select(cx.catalog)?;

        let author = self.author.unwrap_or(self.client.to_string());
        let mut args = vec!["mcp".to_owned(), "serve".to_owned(), "--as".to_owned(), author];
        if self.filter.read_only {
            args.push("--read-only".to_owned());
        }
        if self.filter.share_model {
            args.push("--share-model".to_owned());
        }
        if !self.filter.groups.is_empty() {
            args.extend(["--groups".to_owned(), self.filter.groups.join(",")]);
        }
        let mut server = ServerEntry {
            command: paths::to_text(&env::stable_executable()?),
            args,
            env: BTreeMap::new(),
            codex_timeout_seconds: (self.client == Client::Codex).then_some(CALL_TIMEOUT_SECONDS),
            gemini_timeout_ms: (self.client == Client::Gemini).then_some(CALL_TIMEOUT_SECONDS * 1000),
        };
        // Clients pass almost none of their environment to a server, so the entry must set these variables.
        for variable in ["CHIME_HOME", "CHIME_HANDOFF_DIR"] {
            if let Some(folder) = env::value(variable) {
                server.env.insert(variable, paths::to_text(&cx.resolve(folder.as_ref())?));
            }
        }

        let file = self.client.settings_file();
        let text = match self.client {
            Client::Codex => toml::to_string(&json!({"mcp_servers": {"chime": server}})).map_err(|cause| {
                Error::new(Code::Usage, format!("cannot write that as TOML: {cause}"), "check --as").with_source(cause)
            })?,
            _ => json_text(&json!({"mcpServers": {"chime": server}})),
        };
        cx.events.inform(&format!("merge this into {file}, and restart {}", self.client));
        if self.client == Client::Cursor && self.filter.groups.is_empty() {
            cx.events.inform(&format!(
                "Cursor warns when its servers have too many tools in all, and this adds {}; \
                 to offer fewer, add --groups, such as --groups status,doctor,check,index",
                tools.len()
            ));
        }
        Ok(Report { client: self.client, file, text })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.text);
    }
}
