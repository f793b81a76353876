//! `chime index build` and `chime index update`: refresh the index and embed the chunks that have no vector.

use schemars::JsonSchema;
use serde::Serialize;

use super::{EmbeddingsArg, ProjectArg, estimate};
use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::{self, Cap},
    error::{Error, Result},
    llm::spend::Usd,
    search::{
        embed::{Embedder, Provider},
        index::{Coverage, Estimate, Index, OnModelChange, RefreshSummary},
    },
    sys::{paths, words::count},
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct BuildArgs {
    #[command(flatten)]
    pub project: ProjectArg,

    #[command(flatten)]
    pub embeddings: EmbeddingsArg,

    /// Agree to send this project's code to the remote provider, in this and later runs
    #[arg(long)]
    confirm: bool,

    /// The spending limit in US dollars, or off [default: 2]
    #[arg(long, value_name = "USD", value_parser = config::parse_cap)]
    pub max_cost: Option<Cap>,
}

/// Index this project, with a vector for each chunk
///
/// The first build downloads the model, which is 87 MiB. An interrupted build resumes where it stopped, and a build
/// with another model replaces the vectors. Exits 5, with an estimate, if code would go to a remote provider without
/// your consent.
#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    args: BuildArgs,
}

/// Index and embed what has changed, and resume embedding if it was paused
///
/// Unlike `build`, this downloads nothing and never replaces the vectors. Exits 4 if the model has changed.
#[derive(clap::Args)]
pub struct Update {
    #[command(flatten)]
    args: BuildArgs,
}

/// The results of embedding that are reported even if it fails part of the way.
#[derive(Default)]
struct Progress {
    embedded: usize,
    estimate: Option<Estimate>,
}

/// The command that is running the build.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Build,
    Update,
    Watch,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The project's folder.
    project: String,
    files: usize,
    /// The number of files that are new or have different content.
    changed_files: usize,
    removed_files: usize,
    /// The embedding model, such as `builtin:all-MiniLM-L6-v2`, or null for keywords only.
    model: Option<String>,
    /// The number of vectors that this run made.
    pub(super) embedded: usize,
    pub(super) cost_usd: Usd,
    #[serde(flatten)]
    pub(super) coverage: Coverage,
    /// The estimated cost. Present only if the provider needed new consent.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Estimate>,
    #[serde(skip)]
    pub(super) failure: Option<Error>,
}

impl Capability for Build {
    const NAME: &'static str = "index build";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Build with the built-in model, which needs no key", "chime index build"),
        ("Build with a hosted model", "chime index build --embeddings voyage --confirm"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.args.run(Verb::Build, cx)
    }
}

impl Capability for Update {
    const NAME: &'static str = "index update";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Catch up after a large merge", "chime index update")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.args.run(Verb::Update, cx)
    }
}

impl BuildArgs {
    pub fn run(&self, verb: Verb, cx: &Context) -> Result<Report> {
        let (index, refreshed) = self.project.open_and_refresh(Index::open, cx)?;
        let mut embedder = index.embedder(self.embeddings.embeddings, cx.settings)?;
        let mut progress = Progress::default();
        let outcome = match &mut embedder {
            Some(embedder) => self.embed(verb, &index, embedder, &mut progress, cx),
            None if verb == Verb::Build => {
                let config = index.embedder_config(self.embeddings.embeddings, cx.settings)?;
                index.save_embedder_config(&config).and_then(|()| index.set_consent(None))
            }
            None => Ok(()),
        };
        let cost_usd = embedder.as_ref().map(Embedder::spent).unwrap_or_default();
        let report = Report::new(&index, &refreshed, embedder.as_ref())?;
        let Progress { embedded, estimate } = progress;
        Ok(Report { embedded, cost_usd, estimate, failure: outcome.err(), ..report })
    }

    /// Prepares the model, asks for consent if the provider needs it, and embeds the missing chunks.
    fn embed(
        &self,
        verb: Verb,
        index: &Index,
        embedder: &mut Embedder,
        progress: &mut Progress,
        cx: &Context,
    ) -> Result<()> {
        let control = super::model_control(cx)?;
        if verb == Verb::Build {
            embedder.download(control)?;
        } else {
            index.require_same_model(embedder)?;
            if embedder.lacks_model_files() {
                return Ok(());
            }
        }

        if !index.has_consent(embedder)? {
            let estimate = progress.estimate.insert(index.estimate(Some(embedder), cx.cancel)?);
            if !self.confirm {
                let plan = format!("send this project's code to {}", embedder.remote_origin().unwrap_or_default());
                cx.authorize(Action::SendCode, &plan, &self.confirm_command(verb, index, embedder.config.provider))?;
            }
            embedder.require_ready()?;
            cx.events.inform(&format!("to embed: {}", estimate::summary(estimate)));
        }
        embedder.require_ready()?;

        let earlier = index.state()?;
        if verb == Verb::Watch && earlier.is_paused {
            return Ok(());
        }
        index.resume()?;
        index.set_consent(embedder.recipient())?;
        embedder.cap = self.max_cost;
        let on_model_change = if verb == Verb::Build { OnModelChange::Replace } else { OnModelChange::Refuse };
        let outcome = index.embed_missing(embedder, on_model_change, &mut progress.embedded, control);
        if cx.cancel.is_requested() && progress.embedded > 0 {
            cx.events.inform(&format!("{} done; the next run continues from there", count(progress.embedded, "chunk")));
        }

        // A provider that has never worked must not displace the configuration or the consent of one that has.
        if outcome.is_ok() || progress.embedded > 0 {
            index.save_embedder_config(&embedder.config)?;
        } else if index.state()?.consent == embedder.recipient() {
            index.set_consent(earlier.consent)?;
        }
        outcome
    }

    /// Returns the command line that repeats this run with `--confirm`.
    fn confirm_command(&self, verb: Verb, index: &Index, provider: Provider) -> String {
        let verb = match verb {
            Verb::Build => "build",
            Verb::Update => "update",
            Verb::Watch => "watch",
        };
        let cap =
            self.max_cost.map(|cap| format!(" --max-cost {}", cap.0.map_or("off".to_owned(), |usd| usd.to_string())));
        index.command(&format!("{verb} --embeddings {provider}{} --confirm", cap.unwrap_or_default()))
    }
}

impl Report {
    pub(super) fn new(index: &Index, refreshed: &RefreshSummary, embedder: Option<&Embedder>) -> Result<Self> {
        Ok(Self {
            project: paths::to_text(&index.root),
            files: refreshed.files.len(),
            changed_files: refreshed.changed.len(),
            removed_files: refreshed.removed,
            model: embedder.map(Embedder::model),
            embedded: 0,
            cost_usd: Usd::default(),
            coverage: index.coverage(embedder)?,
            estimate: None,
            failure: None,
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    fn text(&self, page: &mut Page) {
        let mut changes = vec![format!("{} changed", count(self.changed_files, "file"))];
        if self.removed_files > 0 {
            changes.push(format!("{} removed", self.removed_files));
        }
        if self.embedded > 0 || (self.model.is_some() && self.failure.is_none()) {
            changes.push(format!("{} embedded", count(self.embedded, "chunk")));
        }
        if self.cost_usd > Usd::default() {
            changes.push(self.cost_usd.to_string());
        }
        let totals = format!("{} in {}", count(self.coverage.chunks, "chunk"), count(self.files, "file"));
        page.item(page.path(&self.project).strong() + "  ", &format!("{totals}: {}", changes.join(", ")));
        match (&self.estimate, &self.coverage.notice) {
            (Some(estimate), _) if self.embedded == 0 && self.failure.is_some() => estimate::show(estimate, page),
            (_, Some(notice)) if self.failure.is_none() => page.item("note: ".warn(), notice),
            _ => {}
        }
    }
}
