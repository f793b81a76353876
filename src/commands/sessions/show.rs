use super::transcript::{self, Transcript};
use crate::{
    agent::session::SessionStore,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
};

/// Show a conversation: the branch that it stands on, with the tools that were called
#[derive(clap::Args)]
pub struct Show {
    /// The session's id, or its start
    id: String,
}

impl Capability for Show {
    const NAME: &'static str = "sessions show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read one again", "chime sessions show 3fa8")];
    type Report = Transcript;

    fn run(self, cx: &Context) -> Result<Transcript> {
        let shelf = SessionStore::new(cx.settings)?;
        Ok(Transcript::of(&shelf.read(&shelf.find(&self.id)?)?))
    }
}

impl Render for Transcript {
    fn text(&self, page: &mut Page) {
        page.line(
            self.listing.id.strong()
                + format!("  {}  {}", self.listing.created_at, page.path(&self.listing.folder)).faint(),
        );
        transcript::show(page, &self.messages);
    }
}
