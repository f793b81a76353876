//! `chime sessions export`: prints a saved conversation as Markdown or as JSON lines.

use std::fs;

use schemars::JsonSchema;
use serde::Serialize;

use super::transcript::{Transcript, TranscriptMessage};
use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::{Error, Result},
};

/// Print a conversation as Markdown, or print its whole session file
#[derive(clap::Args)]
pub struct Export {
    /// The session's id, or a unique prefix of it
    id: String,

    /// The output format: markdown has the current branch, and jsonl has all branches [default: markdown]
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
    /// The exported text, in the chosen format.
    text: String,
}

impl Capability for Export {
    const NAME: &'static str = "sessions export";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Save a conversation as Markdown", "chime sessions export 3fa8 > chat.md")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let store = SessionStore::new(cx.settings)?;
        let path = store.find(&self.id)?;
        let transcript = Transcript::from_session(&store.read(&path)?);
        let text = match self.format {
            Some(Format::Jsonl) => {
                let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
                String::from_utf8_lossy(&bytes).into_owned()
            }
            Some(Format::Markdown) | None => to_markdown(&transcript),
        };
        Ok(Report { transcript, text })
    }
}

fn to_markdown(transcript: &Transcript) -> String {
    let mut markdown = format!("# Session {}\n", transcript.summary.id);
    for message in &transcript.messages {
        match message {
            TranscriptMessage::User { text, images } => {
                markdown += &format!("\n## You\n\n{text}\n");
                if !images.is_empty() {
                    markdown += &format!("\nAttached: {}\n", images.join(", "));
                }
            }
            TranscriptMessage::Assistant { text, model, tool_calls, .. } => {
                markdown += &format!("\n## chime ({model})\n\n{text}\n");
                for call in tool_calls {
                    // The block is indented and not fenced, because the call's own text could close a fence.
                    let call_text = format!("{} {}\n{}", call.name, call.arguments, call.result);
                    let indented = call_text.replace(['\r', '\n'], "\n    ");
                    markdown += &format!("\n    {indented}\n");
                }
            }
        }
    }
    markdown
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.text);
    }
}
