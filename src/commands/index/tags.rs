//! `chime index tags`: lists the tags of a project's folders.

use schemars::JsonSchema;
use serde::Serialize;

use super::ProjectArg;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    search::index::Index,
};

/// List the tags that `.index_tag` files give to folders
#[derive(clap::Args)]
pub struct Tags {
    #[command(flatten)]
    project: ProjectArg,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    tags: Vec<Tag>,
}

#[derive(Serialize, JsonSchema)]
struct Tag {
    name: String,
    /// The folders that have the tag, relative to the project's root.
    folders: Vec<String>,
    /// The number of indexed files in and below those folders.
    files: usize,
}

impl Capability for Tags {
    const NAME: &'static str = "index tags";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("List the values for --include-tag and --exclude-tag", "chime index tags")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (_, refreshed) = self.project.open_and_refresh(Index::open_or_temporary, cx)?;
        let tags = refreshed.tags.0.iter().map(|(name, folders)| Tag {
            name: name.clone(),
            folders: folders.iter().map(|folder| folder.strip_suffix('/').unwrap_or(".").to_owned()).collect(),
            files: refreshed.files.iter().filter(|path| refreshed.tags.covers(name, path)).count(),
        });
        Ok(Report { tags: tags.collect() })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if self.tags.is_empty() {
            page.paragraph("No folder has a tag. Give one with `echo legacy > old/.index_tag`.");
        }
        let row = |tag: &Tag| [tag.name.strong(), tag.files.to_string().plain(), tag.folders.join(", ").plain()];
        page.table(["TAG", "FILES", "FOLDERS"], self.tags.iter().map(row));
    }
}
