//! `chime wiki list`: lists the wiki's pages.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Error, Result},
    search::notes::WikiPage,
    sys::paths,
};

/// List the wiki's pages
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pages: Vec<PageSummary>,
    #[serde(skip)]
    read_error: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WikiPage")]
pub(super) struct PageSummary {
    pub name: String,
    pub title: String,
    /// The path of the page's file.
    pub path: String,
}

impl From<&WikiPage> for PageSummary {
    fn from(page: &WikiPage) -> Self {
        Self { name: page.name.clone(), title: page.title(), path: paths::to_text(&page.path) }
    }
}

impl Capability for List {
    const NAME: &'static str = "wiki list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("List every page", "chime wiki list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let wiki = super::open(cx)?;
        let mut read_error = None;
        let pages = super::read_pages(&wiki, &mut read_error, cx)?.iter().map(PageSummary::from).collect();
        Ok(Report { pages, read_error })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.read_error.clone().into()
    }

    fn text(&self, page: &mut Page) {
        if self.pages.is_empty() && self.read_error.is_none() {
            page.paragraph("The wiki has no page yet. Write one with `chime wiki add TITLE TEXT`.");
        }
        page.table(["NAME", "TITLE"], self.pages.iter().map(|summary| [summary.name.strong(), summary.title.plain()]));
    }
}
