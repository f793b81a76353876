use std::fmt::Write;

use schemars::JsonSchema;
use serde::Serialize;

use super::transcript::{Said, Transcript};
use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::{Error, Result},
};

/// Print a conversation as Markdown, or its whole file
#[derive(clap::Args)]
pub struct Export {
    /// The session's id, or its start
    id: String,

    /// markdown has the present branch, and jsonl all branches [default: markdown]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Jsonl,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    transcript: Transcript,
    /// The Markdown.
    text: String,
}

impl Capability for Export {
    const NAME: &'static str = "sessions export";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Share one", "chime sessions export 3fa8 > chat.md")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let shelf = SessionStore::new(cx.settings)?;
        let path = shelf.find(&self.id)?;
        let transcript = Transcript::of(&shelf.read(&path)?);
        let text = match self.format {
            Some(Format::Jsonl) => {
                String::from_utf8_lossy(&std::fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?)
                    .into_owned()
            }
            Some(Format::Markdown) | None => markdown(&transcript),
        };
        Ok(Report { transcript, text })
    }
}

fn markdown(transcript: &Transcript) -> String {
    let mut page = format!("# Session {}\n", transcript.listing.id);
    for said in &transcript.messages {
        let _ = match said {
            Said::User { text } => write!(page, "\n## You\n\n{text}\n"),
            Said::Assistant { text, model, tool_calls, .. } => write!(page, "\n## chime ({model})\n\n{text}\n")
                .and_then(|()| {
                    // An indented block has no fence for its text to close.
                    let lines = tool_calls.iter().map(|call| {
                        format!("{} {}\n{}", call.name, call.arguments, call.result).replace(['\r', '\n'], "\n    ")
                    });
                    lines.into_iter().try_for_each(|lines| write!(page, "\n    {lines}\n"))
                }),
        };
    }
    page
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.payload(&self.text);
    }
}
