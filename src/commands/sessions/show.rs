//! `chime sessions show`: shows a saved conversation.

use super::transcript::{self, Transcript};
use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
};

/// Show a conversation's current branch, with the tools that were called
#[derive(clap::Args)]
pub struct Show {
    /// The session's id, or a unique prefix of it
    id: String,
}

impl Capability for Show {
    const NAME: &'static str = "sessions show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read an earlier conversation", "chime sessions show 3fa8")];
    type Report = Transcript;

    fn run(self, cx: &Context) -> Result<Transcript> {
        let store = SessionStore::new(cx.settings)?;
        let path = store.find(&self.id)?;
        let session = store.read(&path)?;
        Ok(Transcript::from_session(&session))
    }
}

impl Render for Transcript {
    fn text(&self, page: &mut Page) {
        let details = format!("  {}  {}", self.summary.created_at, page.path(&self.summary.folder));
        page.line(self.summary.id.strong() + details.faint());
        transcript::show(page, &self.messages);
    }
}
