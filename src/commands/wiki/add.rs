use schemars::JsonSchema;
use serde::Serialize;

use super::list::Listed;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::text_args,
    error::Result,
    search::notes::Existing,
    sys::paths,
};

/// Write a page of the wiki
#[derive(clap::Args)]
pub struct Add {
    /// Its title, which also gives its name; a `/` makes a folder
    title: String,

    /// Markdown; `-` reads stdin
    #[arg(default_value = "-", allow_hyphen_values = true, value_parser = text_args::parse)]
    text: String,

    /// If there is such a page, add the text at its end
    #[arg(long)]
    append: bool,

    /// If there is such a page, move it to the wiki's .trash
    #[arg(long, conflicts_with = "append")]
    replace: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    page: Listed,
    /// Where the page that was replaced is now.
    trash: Option<String>,
}

impl Capability for Add {
    const NAME: &'static str = "wiki add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().destructive();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Write something down", "chime wiki add 'Release steps' 'Tag first, then publish.'"),
        ("Keep a page from the web", "chime web fetch https://semver.org --whole | chime wiki add Semver"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let existing = match (self.append, self.replace) {
            (true, _) => Existing::Append,
            (_, true) => Existing::Replace,
            _ => Existing::Refuse,
        };
        let (page, trash) =
            super::open(cx)?.add(&self.title, &text_args::or_stdin(self.text, cx)?, existing, cx.cancel)?;
        Ok(Report { page: Listed::from(&page), trash: trash.as_deref().map(paths::text) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("Wrote {}  ", self.page.name).plain() + page.path(&self.page.path).faint());
        self.trash.iter().for_each(|trash| page.line(format!("The old page is in {}", page.path(trash))));
    }
}
