//! `chime wiki show`: prints a wiki page.

use schemars::JsonSchema;
use serde::Serialize;

use super::list::PageSummary;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
};

/// Print a wiki page
#[derive(clap::Args)]
pub struct Show {
    /// The page's name or title
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    page: PageSummary,
    text: String,
}

impl Capability for Show {
    const NAME: &'static str = "wiki show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Read a page", "chime wiki show release-steps")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let wiki = super::open(cx)?;
        let page = wiki.read(&wiki.find(&self.name)?)?;
        Ok(Report { page: PageSummary::from(&page), text: page.text })
    }
}

impl Render for Report {
    fn model_text(&self) -> Option<String> {
        Some(self.text.clone())
    }

    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.text);
    }
}
