//! `chime wiki add`: writes a wiki page, or appends to one.

use schemars::JsonSchema;
use serde::Serialize;

use super::list::PageSummary;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::text_args,
    error::Result,
    search::notes::IfExists,
    sys::paths,
};

/// Write a wiki page
#[derive(clap::Args)]
pub struct Add {
    /// The page's title, from which its name is made; a `/` makes a folder
    title: String,

    /// The page's text in Markdown; `-` reads stdin
    #[arg(default_value = "-", allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// If the page exists, add the text at its end
    #[arg(long)]
    append: bool,

    /// If the page exists, replace it and move the old version to the wiki's .trash
    #[arg(long, conflicts_with = "append")]
    replace: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    page: PageSummary,
    /// The path of the old version in the trash, if a page was replaced.
    trash: Option<String>,
}

impl Capability for Add {
    const NAME: &'static str = "wiki add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Write a short page", "chime wiki add 'Release steps' 'Tag first, then publish.'"),
        ("Save a web page", "chime web fetch https://semver.org --whole | chime wiki add Semver"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let if_exists = if self.append {
            IfExists::Append
        } else if self.replace {
            IfExists::Replace
        } else {
            IfExists::Refuse
        };
        let wiki = super::open(cx)?;
        let text = text_args::or_stdin(self.text, cx)?;
        let (page, trash) = wiki.add(&self.title, &text, if_exists, cx.cancel)?;
        Ok(Report { page: PageSummary::from(&page), trash: trash.as_deref().map(paths::to_text) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("Wrote {}  ", self.page.name).plain() + page.path(&self.page.path).faint());
        if let Some(trash) = &self.trash {
            page.line(format!("The old page is in {}", page.path(trash)));
        }
    }
}
