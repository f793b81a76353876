use schemars::JsonSchema;
use serde::Serialize;

use super::{Embeddings, Which, estimate};
use crate::{
    capability::{Capability, Context, Effect, Exposure, Need, Page, Render, Tint, Verdict},
    config::{self, Cap},
    embed::{Embedder, Provider},
    error::{Error, Result},
    index::{Coverage, Estimate, Index, Refreshed},
    spend::Usd,
    sys::{paths, shell, words::count},
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct Terms {
    #[command(flatten)]
    pub which: Which,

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
    terms: Terms,
}

/// Index and embed what has changed, also after a pause
///
/// Unlike `build`, it downloads nothing and never replaces the vectors: exit 4 if the model has changed.
#[derive(clap::Args)]
pub struct Update {
    #[command(flatten)]
    terms: Terms,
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
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const REACHES_OUT: bool = true;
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
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const REACHES_OUT: bool = true;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("After a large merge", "chime index update")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.terms.run(Verb::Update, cx)
    }
}

impl Terms {
    pub fn run(&self, verb: Verb, cx: &Context) -> Result<Report> {
        let (index, refreshed) = self.which.refreshed(cx)?;
        let mut embedder = index.embedder(self.embeddings.embeddings, cx.settings)?;
        let (mut embedded, mut estimate) = (0, None);
        let done = match &mut embedder {
            Some(embedder) => self.embed(verb, &index, embedder, (&mut embedded, &mut estimate), cx),
            None if verb == Verb::Build => index.remember(Provider::None),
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
        if let Some(origin) = embedder.remote_origin().filter(|_| !index.has_consent(embedder).unwrap_or(false)) {
            let due = estimate.insert(index.estimate(Some(embedder))?);
            if !self.confirm {
                let plan = format!("send this project's code to {origin}");
                cx.permit(Need::SendCode, &plan, &self.confirming(verb, embedder.provider))?;
            }
            embedder.require_ready()?;
            cx.events.inform(&format!("sending {}", estimate::summary(due)));
            index.record_consent(&origin)?;
        }
        embedder.require_ready()?;
        if verb != Verb::Watch {
            index.resume()?;
        } else if index.state()?.is_paused {
            return Ok(());
        }
        embedder.cap = self.max_cost;
        // Only afterwards: a provider that has never worked must not put aside the vectors that are there.
        index.embed_missing(embedder, embedded, work).and_then(|()| index.remember(embedder.provider))
    }

    fn confirming(&self, verb: Verb, provider: Provider) -> String {
        let verb = match verb {
            Verb::Build => "build",
            Verb::Update => "update",
            Verb::Watch => "watch",
        };
        let project = self.which.project.as_ref().map(|project| format!(" --project {}", shell::quote(project)));
        format!("chime index {verb}{} --embeddings {provider} --confirm", project.unwrap_or_default())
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
        done.extend(self.model.as_ref().map(|_| format!("{} embedded", count(self.embedded, "chunk"))));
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
