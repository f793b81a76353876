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
    pages: Vec<Listed>,
    #[serde(skip)]
    unread: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "WikiPage")]
pub(super) struct Listed {
    pub name: String,
    pub title: String,
    /// Its file.
    pub path: String,
}

impl From<&WikiPage> for Listed {
    fn from(page: &WikiPage) -> Self {
        Self { name: page.name.clone(), title: page.title(), path: paths::text(&page.path) }
    }
}

impl Capability for List {
    const NAME: &'static str = "wiki list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("What is written down?", "chime wiki list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (wiki, mut unread) = (super::open(cx)?, None);
        let pages = super::pages(&wiki, &mut unread, cx)?.iter().map(Listed::from).collect();
        Ok(Report { pages, unread })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.unread.clone().into()
    }

    fn text(&self, page: &mut Page) {
        if self.pages.is_empty() && self.unread.is_none() {
            page.paragraph("The wiki has no page yet. Write one with `chime wiki add TITLE TEXT`.");
        }
        page.table(["NAME", "TITLE"], self.pages.iter().map(|it| [it.name.strong(), it.title.plain()]));
    }
}
