//! `chime mcp add`: adds a server to the user's `mcp.json`.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::list::ServerRow;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    mcp::client::{Definition, Journal, Server, servers_in},
    sys::{http, paths},
};

/// Add a server or a peer to ~/.chime/mcp.json
///
/// The server starts on first use. Write a secret as ${NAME} in single quotes, so that it is not
/// stored in the file. chime reads it from the environment or ~/.chime/env when it is needed.
#[derive(clap::Args)]
pub struct Add {
    /// A name for the server, made of letters, digits, `-` and `_`
    #[arg(value_name = "SERVER", value_parser = parse_name)]
    name: String,

    /// The server's URL or, after `--`, the program and arguments of a stdio server
    #[arg(value_name = "URL|COMMAND", required_unless_present = "url", conflicts_with = "url")]
    command: Vec<String>,

    /// The URL of a Streamable HTTP server
    #[arg(long, value_hint = clap::ValueHint::Url)]
    url: Option<String>,

    /// A header to send to an HTTP server, such as 'Authorization: Bearer ${TOKEN}'; repeatable
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,

    /// An environment variable for the program, which inherits almost none; repeatable
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,

    /// The folder in which the program starts [default: your home folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    cwd: Option<PathBuf>,
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain {
        return Err("the server's name comes first, and has only letters, digits, `-` and `_`");
    }
    Ok(name.to_owned())
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    server: ServerRow,
}

impl Capability for Add {
    const NAME: &'static str = "mcp add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        (
            "Add a server that runs as a program",
            "chime mcp add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes",
        ),
        (
            "Add another chime as a peer",
            "chime mcp add desk http://127.0.0.1:8723/mcp -H 'Authorization: Bearer ${DESK_TOKEN}'",
        ),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let definition = self.definition(cx)?;
        Definition::parse(&json!(definition))
            .map_err(|reason| usage_error(format!("that is no usable server: {reason}")))?;
        // The new server must not inherit the trust of an earlier server with the same name.
        let delete_old_journal = |server: &Server| Journal::of(server, cx.settings)?.delete();
        let server = servers_in(cx).add(&self.name, &definition, cx.cancel, delete_old_journal)?;
        Ok(Report { server: ServerRow::new(&server, cx) })
    }
}

impl Add {
    fn definition(&self, cx: &Context) -> Result<Definition> {
        let headers = parse_pairs(&self.header, ':', "--header as 'NAME: VALUE'")?;
        let headers = headers.into_iter().map(|(name, value)| (name, value.trim().to_owned().into())).collect();
        let env = parse_pairs(&self.env, '=', "--env as NAME=VALUE")?;
        let env = env.into_iter().map(|(name, value)| (name, value.into())).collect();

        if let Some(url) = self.url() {
            if !self.env.is_empty() || self.cwd.is_some() {
                return Err(usage_error("--env and --cwd are for a program, and this is an address"));
            }
            check_url(url, cx)?;
            return Ok(Definition {
                kind: Some("http".to_owned()),
                url: Some(url.trim().to_owned()),
                headers,
                ..Definition::default()
            });
        }

        if !self.header.is_empty() {
            return Err(usage_error(
                "--header is for an address that starts with http:// or https://, and this is a program",
            ));
        }
        let cwd = match &self.cwd {
            Some(folder) => Some(paths::to_text(&cx.resolve(folder)?)),
            None => None,
        };
        if let [word] = self.command.as_slice()
            && starts_with_host_and_port(word)
        {
            return Err(usage_error("that looks like an address, so start it with http:// or https://"));
        }

        let mut words = self.command.clone();
        if cwd.is_none() {
            make_paths_absolute(&mut words, cx)?;
        }
        let mut words = words.into_iter();
        let command = words.next();
        let args = words.map(Into::into).collect();
        Ok(Definition { command, args, env, cwd, ..Definition::default() })
    }

    /// Returns the value of `--url`, or else the only positional word if it looks like a URL.
    fn url(&self) -> Option<&str> {
        match (&self.url, self.command.as_slice()) {
            (Some(url), _) => Some(url),
            (None, [word]) if word.contains("://") => Some(word),
            _ => None,
        }
    }
}

/// Splits each value of a repeated flag into a trimmed name and a value. `expected_form` is shown in the error.
fn parse_pairs(texts: &[String], separator: char, expected_form: &str) -> Result<BTreeMap<String, String>> {
    let mut pairs = BTreeMap::new();
    for text in texts {
        let Some((name, value)) = text.split_once(separator).filter(|(name, _)| !name.trim().is_empty()) else {
            // The error does not quote the text, because it may be a secret.
            return Err(usage_error(format!("write {expected_form}")));
        };
        pairs.insert(name.trim().to_owned(), value.to_owned());
    }
    Ok(pairs)
}

/// Rejects an invalid URL, unless it has a variable that is expanded later. Warns about plain HTTP to another host.
fn check_url(text: &str, cx: &Context) -> Result<()> {
    match http::parse_url(text) {
        Err(reason) if !text.contains("${") => return Err(usage_error(format!("that is no web address: {reason}"))),
        Ok(url) if url.scheme() == "http" && !http::is_loopback(&url) => {
            cx.events.warn("this address has no TLS, so headers and results travel in clear");
        }
        _ => {}
    }
    Ok(())
}

/// Returns whether `word` looks like a URL without its scheme, such as `localhost:8723/mcp`.
fn starts_with_host_and_port(word: &str) -> bool {
    let authority = word.split('/').next().unwrap_or_default();
    authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
}

/// Replaces each word that is the relative path of an existing file, or of a folder such as `./data`, with its absolute
/// path. The program will start in the home folder, where `./server` or `main.py` would be a different file.
fn make_paths_absolute(words: &mut [String], cx: &Context) -> Result<()> {
    for (index, word) in words.iter_mut().enumerate() {
        let is_argument = index > 0;
        let looks_like_path = word.contains('/') || (is_argument && word.contains('.'));
        if !looks_like_path || word.starts_with(['/', '-']) {
            continue;
        }
        let path = cx.resolve(word.as_ref())?;
        if path.is_file() || (path.is_dir() && word.starts_with('.')) {
            *word = paths::to_text(&path);
        }
    }
    Ok(())
}

fn usage_error(message: impl Into<String>) -> Error {
    Error::new(Code::Usage, message, "see `chime mcp add --help`")
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Added ".plain() + self.server.name.strong() + " to " + page.path(&self.server.file));
        page.line("Try it with ".faint() + format!("chime mcp tools {}", self.server.name).command());
    }
}
