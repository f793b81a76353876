use super::transcript::{Said, Transcript};
use crate::{
    agent::session::Shelf,
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint},
    error::Result,
    sys::words,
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
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read one again", "chime sessions show 3fa8")];
    type Report = Transcript;

    fn run(self, cx: &Context) -> Result<Transcript> {
        let shelf = Shelf::new(cx.settings)?;
        Ok(Transcript::of(&shelf.read(&shelf.find(&self.id)?)?))
    }
}

impl Render for Transcript {
    fn text(&self, page: &mut Page) {
        page.line(
            self.listing.id.strong()
                + format!("  {}  {}", self.listing.created_at, page.path(&self.listing.folder)).faint(),
        );
        for said in &self.messages {
            match said {
                Said::User { text } => {
                    page.gap();
                    page.block("you    ".command(), text);
                }
                Said::Assistant { text, tool_calls, .. } => {
                    page.block("chime  ".good(), text);
                    for call in tool_calls {
                        let label = if call.is_error { "failed ".bad() } else { "ran    ".faint() };
                        page.item(label, &words::shortened(&format!("{} {}", call.name, call.arguments), 200));
                    }
                }
            }
        }
    }
}
