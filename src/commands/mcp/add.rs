use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::list::Listed;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::{Code, Error, Result},
    mcp::client::{Definition, Journal, servers_in},
    sys::{http, paths},
};

/// Add a server or a peer to ~/.chime/mcp.json; it starts on first use
///
/// Write a secret as ${NAME} in single quotes. It is then read when needed, from the environment
/// or ~/.chime/env, and not stored here.
#[derive(clap::Args)]
pub struct Add {
    /// What to call it: letters, digits, `-` and `_`
    #[arg(value_name = "SERVER", value_parser = parse_name)]
    name: String,

    /// Its address, or after `--` the program that serves on stdio, with its arguments
    #[arg(value_name = "URL|COMMAND", required_unless_present = "url", conflicts_with = "url")]
    command: Vec<String>,

    /// The address of a Streamable HTTP server
    #[arg(long, value_hint = clap::ValueHint::Url)]
    url: Option<String>,

    /// A header for an address, such as 'Authorization: Bearer ${TOKEN}'; repeatable
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,

    /// A variable for a program, which inherits next to none; repeatable
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,

    /// Where a program starts [default: your home folder]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    cwd: Option<PathBuf>,
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let is_plain =
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    is_plain.then(|| name.to_owned()).ok_or("the server's name comes first, and has only letters, digits, `-` and `_`")
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    server: Listed,
}

impl Capability for Add {
    const NAME: &'static str = "mcp add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("A program", "chime mcp add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes"),
        (
            "Another chime, as a peer",
            "chime mcp add desk http://127.0.0.1:8723/mcp -H 'Authorization: Bearer ${DESK_TOKEN}'",
        ),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let definition = self.definition(cx)?;
        Definition::parse(&json!(definition)).map_err(|why| usage(format!("that is no usable server: {why}")))?;
        // Trust that was given to an earlier server of this name is not this one's.
        let server =
            servers_in(cx).add(&self.name, &definition, cx.cancel, |it| Journal::of(it, cx.settings)?.forget())?;
        Ok(Report { server: Listed::new(&server, cx) })
    }
}

fn usage(message: impl Into<String>) -> Error {
    Error::new(Code::Usage, message, "see `chime mcp add --help`")
}

impl Add {
    fn definition(&self, cx: &Context) -> Result<Definition> {
        // What is wrong may be a secret, so it is not quoted.
        let pairs = |written: &[String], separator: char, form: &str| {
            let pair = |text: &String| {
                let (name, value) = text.split_once(separator).filter(|(name, _)| !name.trim().is_empty())?;
                Some((name.trim().to_owned(), if separator == ':' { value.trim() } else { value }.to_owned().into()))
            };
            written.iter().map(pair).collect::<Option<_>>().ok_or_else(|| usage(format!("write {form}")))
        };
        let (headers, env) =
            (pairs(&self.header, ':', "--header as 'NAME: VALUE'")?, pairs(&self.env, '=', "--env as NAME=VALUE")?);
        let lone_address = self.command.first().filter(|word| self.command.len() == 1 && word.contains("://"));
        if let Some(url) = self.url.as_ref().or(lone_address) {
            if !self.env.is_empty() || self.cwd.is_some() {
                return Err(usage("--env and --cwd are for a program, and this is an address"));
            }
            match http::parse_url(url) {
                Err(why) if !url.contains("${") => return Err(usage(format!("that is no web address: {why}"))),
                Ok(url) if url.scheme() == "http" && !http::is_loopback(&url) => {
                    cx.events.warn("this address has no TLS, so headers and results travel in clear");
                }
                _ => {}
            }
            return Ok(Definition {
                kind: Some("http".to_owned()),
                url: Some(url.trim().to_owned()),
                headers,
                ..Definition::default()
            });
        }
        if !self.header.is_empty() {
            return Err(usage(
                "--header is for an address that starts with http:// or https://, and this is a program",
            ));
        }
        let cwd = self.cwd.as_ref().map(|folder| cx.resolve(folder)).transpose()?.map(|folder| paths::text(&folder));
        let mut words = self.command.clone();
        if let [word] = words.as_slice()
            && word
                .split('/')
                .next()
                .and_then(|host| host.rsplit_once(':'))
                .is_some_and(|(_, port)| port.parse::<u16>().is_ok())
        {
            return Err(usage("that looks like an address, so start it with http:// or https://"));
        }
        // It will start in the home folder, where `./server` or `main.py` would be another file.
        let may_be_path = |(at, word): &(usize, &mut String)| {
            cwd.is_none() && !word.starts_with(['/', '-']) && (word.contains('/') || (*at > 0 && word.contains('.')))
        };
        for (_, word) in words.iter_mut().enumerate().filter(may_be_path) {
            let path = cx.resolve(word.as_ref())?;
            if path.is_file() || (path.is_dir() && word.starts_with('.')) {
                *word = paths::text(&path);
            }
        }
        let mut words = words.into_iter();
        Ok(Definition {
            command: words.next(),
            args: words.map(Into::into).collect(),
            env,
            cwd,
            ..Definition::default()
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Added ".plain() + self.server.name.strong() + " to " + page.path(&self.server.file));
        page.line("Try it with ".faint() + format!("chime mcp tools {}", self.server.name).command());
    }
}
