//! `chime wiki remove`: moves a wiki page to the trash.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
    sys::paths,
};

/// Move a page to the wiki's .trash
#[derive(clap::Args)]
pub struct Remove {
    /// The page's name or title
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    name: String,
    /// The page's path in the trash.
    trash: String,
}

impl Capability for Remove {
    const NAME: &'static str = "wiki remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Remove a page that is out of date", "chime wiki remove release-steps")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (name, trash) = super::open(cx)?.remove(&self.name, cx.cancel)?;
        Ok(Report { name, trash: paths::to_text(&trash) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("Moved {} to {}", self.name, page.path(&self.trash)));
    }
}
