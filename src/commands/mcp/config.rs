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

/// Print what to paste into a client's settings, so that it starts chime as a server
#[derive(clap::Args)]
pub struct Config {
    /// The client; claude is Claude Code
    #[arg(ignore_case = true)]
    client: Client,

    /// Who it is on the board and in the ledger [default: CLIENT]
    #[arg(long = "as", value_name = "NAME", value_parser = super::serve::parse_author)]
    author: Option<String>,

    #[command(flatten)]
    narrowing: ToolFilter,
}

#[derive(Clone, Copy, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Client {
    Claude,
    Codex,
    Gemini,
    Cursor,
}
display_as_json!(Client);

#[derive(Serialize, JsonSchema)]
pub struct Report {
    client: Client,
    /// Where the client keeps its servers.
    file: &'static str,
    /// TOML for codex, and JSON for the others.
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
        self.narrowing.offered(cx.catalog)?;
        let mut args = vec![
            "mcp".to_owned(),
            "serve".to_owned(),
            "--as".to_owned(),
            self.author.unwrap_or(self.client.to_string()),
        ];
        args.extend(self.narrowing.read_only.then(|| "--read-only".to_owned()));
        if !self.narrowing.groups.is_empty() {
            args.extend(["--groups".to_owned(), self.narrowing.groups.join(",")]);
        }
        let mut server = json!({"command": paths::text(&env::own_program()?), "args": args});
        // Clients pass on next to none of their environment.
        for variable in ["CHIME_HOME", "CHIME_HANDOFF_DIR"] {
            if let Some(folder) = env::value(variable) {
                server["env"][variable] = paths::text(&cx.resolve(folder.as_ref())?).into();
            }
        }
        let file = match self.client {
            Client::Claude => "~/.claude.json",
            Client::Codex => "~/.codex/config.toml",
            Client::Gemini => "~/.gemini/settings.json",
            Client::Cursor => "~/.cursor/mcp.json",
        };
        let text = match self.client {
            Client::Codex => toml::to_string(&json!({"mcp_servers": {"chime": server}})).map_err(|cause| {
                Error::new(Code::Usage, format!("cannot write that as TOML: {cause}"), "check --as")
            })?,
            _ => json_text(&json!({"mcpServers": {"chime": server}})),
        };
        cx.events.inform(&format!("merge this into {file}, and restart {}", self.client));
        Ok(Report { client: self.client, file, text })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.payload(&self.text);
    }
}
