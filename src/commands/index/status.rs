//! `chime index status`: shows what the index holds, and which paths it skips.

use schemars::JsonSchema;
use serde::Serialize;

use super::{EmbeddingsArg, ProjectArg};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    search::{
        embed::Embedder,
        index::{Coverage, Index, SkippedFile, VectorState},
    },
    sys::{paths, size, words::count},
};

/// Show what the index holds, and what was left out and why
#[derive(clap::Args)]
pub struct Status {
    /// List every path that is left out
    #[arg(long)]
    paths: bool,

    #[command(flatten)]
    project: ProjectArg,

    #[command(flatten)]
    embeddings: EmbeddingsArg,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The project's folder.
    project: String,
    /// The index's file, or null before the first search or build.
    path: Option<String>,
    #[serde(skip)]
    bytes: u64,
    #[serde(skip)]
    lists_every_path: bool,
    files: usize,
    /// The embedding model, such as `builtin:all-MiniLM-L6-v2`, or null for keywords only.
    model: Option<String>,
    /// The model and origin to which the user has agreed to send this project's code.
    consent: Option<String>,
    #[serde(flatten)]
    coverage: Coverage,
    left_out: Vec<SkippedFile>,
}

impl Capability for Status {
    const NAME: &'static str = "index status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["embeddings"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find out why a file never appears in results", "chime index status --paths")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (index, refreshed) = self.project.open_and_refresh(Index::open_or_temporary, cx)?;
        let embedder = index.embedder(self.embeddings.embeddings, cx.settings)?;
        Ok(Report {
            project: paths::to_text(&index.root),
            path: index.is_stored.then(|| paths::to_text(&index.path)),
            lists_every_path: self.paths,
            bytes: index.bytes(),
            files: refreshed.files.len(),
            model: embedder.as_ref().map(Embedder::model),
            consent: index.state()?.consent,
            coverage: index.coverage(embedder.as_ref())?,
            left_out: SkippedFile::summarize(refreshed.skipped, if self.paths { usize::MAX } else { 5 }),
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Coverage { vectors, chunks, missing_vectors, paused, notice } = &self.coverage;
        let vectors = match (vectors, &self.model) {
            (VectorState::Off, _) | (_, None) => "none: keywords only".to_owned(),
            (_, Some(model)) => format!("{} of {chunks}, by {model}", chunks - missing_vectors),
        };
        page.line(page.path(&self.project).strong());
        let stored = |path| format!("{} ({})", page.path(path), size::format(self.bytes));
        page.fields([
            ("indexed", Some(format!("{} in {}", count(*chunks, "chunk"), count(self.files, "file")))),
            ("vectors", Some(vectors)),
            ("paused", paused.then(|| "until `chime index update`".to_owned())),
            ("may go to", self.consent.clone()),
            (
                "stored in",
                Some(self.path.as_ref().map_or("nothing yet: a search or a build stores it".to_owned(), stored)),
            ),
        ]);
        page.gap_if(!self.left_out.is_empty());
        let row = |skipped: &SkippedFile| {
            [
                skipped.reason.to_string(),
                skipped.files.to_string(),
                skipped.folders.to_string(),
                skipped.examples.join(", "),
            ]
            .map(Into::into)
        };
        if self.lists_every_path {
            let rows = self.left_out.iter().flat_map(|skipped| {
                skipped.examples.iter().map(|path| [skipped.reason.to_string().plain(), path.plain()])
            });
            page.table(["LEFT OUT", "PATH"], rows);
        } else {
            page.table(["LEFT OUT", "FILES", "FOLDERS", "SUCH AS"], self.left_out.iter().map(row));
        }
        page.gap_if(notice.is_some());
        if let Some(notice) = notice {
            page.item("note: ".warn(), notice);
        }
    }
}
