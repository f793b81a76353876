//! `chime index estimate`: shows what embedding the missing chunks would cost.

use schemars::JsonSchema;
use serde::Serialize;

use super::{EmbeddingsArg, ProjectArg};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    search::{
        embed::Embedder,
        index::{self, Index},
    },
    sys::{paths, size, words::count},
};

/// Estimate the tokens and cost of embedding the chunks that have no vector, without sending anything
#[derive(clap::Args)]
pub struct Estimate {
    #[command(flatten)]
    project: ProjectArg,

    #[command(flatten)]
    embeddings: EmbeddingsArg,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The project's folder.
    project: String,
    files: usize,
    model: Option<String>,
    #[serde(flatten)]
    estimate: index::Estimate,
}

impl Capability for Estimate {
    const NAME: &'static str = "index estimate";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["embeddings"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Estimate the cost of a hosted model", "chime index estimate --embeddings voyage")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (index, refreshed) = self.project.open_and_refresh(Index::open_or_temporary, cx)?;
        let embedder = index.embedder(self.embeddings.embeddings, cx.settings)?;
        let project = paths::to_text(&index.root);
        let model = embedder.as_ref().map(Embedder::model);
        Ok(Report {
            project,
            files: refreshed.files.len(),
            model,
            estimate: index.estimate(embedder.as_ref(), cx.cancel)?,
        })
    }
}

pub(super) fn summary(estimate: &index::Estimate) -> String {
    format!("{}, about {} tokens for {}", count(estimate.chunks_to_embed, "chunk"), estimate.tokens, estimate.cost_usd)
}

pub(super) fn show(estimate: &index::Estimate, page: &mut Page) {
    let guess = "not known, so this is a cautious guess; set it under `models` in config.json";
    page.fields([
        ("to embed", Some(summary(estimate))),
        ("price", (!estimate.price_known).then(|| guess.to_owned())),
        ("sent to", Some(estimate.remote.clone().unwrap_or_else(|| "nobody: it stays on this machine".to_owned()))),
        ("download", (estimate.download_bytes > 0).then(|| format!("{}, once", size::format(estimate.download_bytes)))),
    ]);
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(page.path(&self.project).strong() + "  " + self.model.as_deref().unwrap_or("keywords only"));
        show(&self.estimate, page);
    }
}
