use schemars::JsonSchema;
use serde::Serialize;

use super::{Embeddings, ProjectArg, estimate};
use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::{self, Cap},
    error::{Error, Result},
    llm::spend::Usd,
    search::{
        embed::{Embedder, Provider},
        index::{Coverage, Estimate, Index, OnModelChange, Refreshed},
    },
    sys::{paths, words::count},
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct BuildArgs {
    #[command(flatten)]
    pub which: ProjectArg,

    #[command(flatten)]
    pub embeddings: Embeddings,

    /// Agree to send this project's code to the remote provider, from now on
    #[arg(long)]
    confirm: bool,

    /// The most that it may cost, in US dollars, or off [default: 2]
    #[arg(long, value_name = "USD", value_parser = config::parse_cap)]
    pub max_cost: Option<Cap>,
}

/// Index this project, with a vector for each chunk
///
/// The first build downloads the model, 87 MiB. A build that is stopped goes on where it was, and one with another
/// model replaces the vectors. Exit 5, with an estimate, if code would go to a remote provider without your consent.
#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    terms: BuildArgs,
}

/// Index and embed what has changed, also after a pause
///
/// Unlike `build`, it downloads nothing and never replaces the vectors: exit 4 if the model has changed.
#[derive(clap::Args)]
pub struct Update {
    #[command(flatten)]
    terms: BuildArgs,
}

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
    /// New, or with other content.
    changed_files: usize,
    removed_files: usize,
    /// Such as `builtin:all-MiniLM-L6-v2`, or null for keywords only.
    model: Option<String>,
    /// The vectors that were made just now.
    pub(super) embedded: usize,
    pub(super) cost_usd: Usd,
    #[serde(flatten)]
    pub(super) coverage: Coverage,
    /// Where consent is needed.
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
        ("Search by meaning too, with no key", "chime index build"),
        ("With a hosted model", "chime index build --embeddings voyage --confirm"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.terms.run(Verb::Build, cx)
    }
}

impl Capability for Update {
    const NAME: &'static str = "index update";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only().open_world();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("After a large merge", "chime index update")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.terms.run(Verb::Update, cx)
    }
}

impl BuildArgs {
    pub fn run(&self, verb: Verb, cx: &Context) -> Result<Report> {
        let (index, refreshed) = self.which.refreshed(Index::open, cx)?;
        let mut embedder = index.embedder(self.embeddings.embeddings, cx.settings)?;
        let (mut embedded, mut estimate) = (0, None);
        let done = match &mut embedder {
            Some(embedder) => self.embed(verb, &index, embedder, (&mut embedded, &mut estimate), cx),
            None if verb == Verb::Build => index
                .remember(&index.choice(self.embeddings.embeddings, cx.settings)?)
                .and_then(|()| index.set_consent(None)),
            None => Ok(()),
        };
        let cost_usd = embedder.as_ref().map(Embedder::spent).unwrap_or_default();
        let report = Report::of(&index, &refreshed, embedder.as_ref())?;
        Ok(Report { embedded, cost_usd, estimate, failure: done.err(), ..report })
    }

    fn embed(
        &self,
        verb: Verb,
        index: &Index,
        embedder: &mut Embedder,
        (embedded, estimate): (&mut usize, &mut Option<Estimate>),
        cx: &Context,
    ) -> Result<()> {
        let work = super::work(cx)?;
        if verb == Verb::Build {
            embedder.download(work)?;
        } else {
            index.require_same_model(embedder)?;
            if embedder.download_bytes() > 0 {
                return Ok(());
            }
        }
        if !index.has_consent(embedder)? {
            let due = estimate.insert(index.estimate(Some(embedder))?);
            if !self.confirm {
                let plan = format!("send this project's code to {}", embedder.remote_origin().unwrap_or_default());
                cx.authorize(Action::SendCode, &plan, &self.confirming(verb, index, embedder.choice.provider))?;
            }
            embedder.require_ready()?;
            cx.events.inform(&format!("to embed: {}", estimate::summary(due)));
        }
        embedder.require_ready()?;
        let earlier = index.state()?;
        if verb == Verb::Watch && earlier.is_paused {
            return Ok(());
        }
        index.resume().and_then(|()| index.set_consent(embedder.recipient()))?;
        embedder.cap = self.max_cost;
        let done = index.embed_missing(
            embedder,
            if verb == Verb::Build { OnModelChange::Replace } else { OnModelChange::Refuse },
            embedded,
            work,
        );
        if cx.cancel.requested() && *embedded > 0 {
            cx.events.inform(&format!("{} done; the next run goes on from there", count(*embedded, "chunk")));
        }
        // A provider that has never worked must not put aside the one that has.
        if done.is_ok() || *embedded > 0 {
            index.remember(&embedder.choice)?;
        } else if index.state()?.consent == embedder.recipient() {
            index.set_consent(earlier.consent)?;
        }
        done
    }

    fn confirming(&self, verb: Verb, index: &Index, provider: Provider) -> String {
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
    pub(super) fn of(index: &Index, refreshed: &Refreshed, embedder: Option<&Embedder>) -> Result<Self> {
        Ok(Self {
            project: paths::text(&index.root),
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
        let mut done = vec![format!("{} changed", count(self.changed_files, "file"))];
        done.extend((self.removed_files > 0).then(|| format!("{} removed", self.removed_files)));
        let is_embedding = self.embedded > 0 || self.model.is_some() && self.failure.is_none();
        done.extend(is_embedding.then(|| format!("{} embedded", count(self.embedded, "chunk"))));
        done.extend((self.cost_usd > Usd::default()).then(|| self.cost_usd.to_string()));
        let all = format!("{} in {}", count(self.coverage.chunks, "chunk"), count(self.files, "file"));
        page.item(page.path(&self.project).strong() + "  ", &format!("{all}: {}", done.join(", ")));
        match (&self.estimate, &self.coverage.notice) {
            (Some(due), _) if self.embedded == 0 && self.failure.is_some() => estimate::show(due, page),
            (_, Some(notice)) if self.failure.is_none() => page.item("note: ".warn(), notice),
            _ => {}
        }
    }
}
