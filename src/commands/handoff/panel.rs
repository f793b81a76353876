use std::{path::Path, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    agent::{
        ModelFlags, ModelSetup,
        definition::{AgentDefinitions, Definition},
        delegation::{JobRequest, Parent, launch, view::Detail},
        jobs::{JobId, JobSpec, JobStore, MAX_AT_ONCE, MissionId, PanelVote, State},
    },
    capability::{Capability, Context, Effect, Mode, Page, Render, Rights, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::handoff::{Agent, Board, Consensus, Entry, Status, Vote},
    fleet::selection,
    llm::{Backend, Tier, spend::Usd},
    project::git,
    sys::{clock, paths},
    workspace::permissions::{self, PermissionArgs},
};

/// Have several models each review a proposal, and record their own verdicts on the board
///
/// Each is the reviewer agent, reads the project without changing it, and sees no other's verdict. Exit 0 only if all
/// approve and the proposal is accepted. One that fails or gives no verdict has not approved.
#[derive(clap::Args)]
#[command(mut_arg("model", |it| it.hide(true).conflicts_with("models")))]
#[command(mut_arg("tier", |it| it.help("The tier of a backend that is named without a model [default: the reviewer's]")))]
#[command(mut_arg("max_rounds", |it| it.help("How many times each may call its model [default: 50]")))]
#[command(mut_arg("max_tokens", |it| it.help("How long one reply may be, with its reasoning [default: 16384]")))]
#[command(mut_arg("max_cost", |it| it.help("The most that all of them may cost, in US dollars, or off [default: 2]")))]
pub struct Panel {
    /// A proposal's id such as P1
    id: String,

    /// Up to 8, each as MODEL, BACKEND:MODEL or BACKEND
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    models: Vec<String>,

    /// File the reviews' jobs under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    /// How long each may work [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The proposal's.
    id: String,
    /// Every model approved, in this run.
    approved: bool,
    /// In the order of --models.
    reviews: Vec<Review>,
    /// The proposal's, with all the votes on the board.
    status: Status,
    consensus: Consensus,
    cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PanelReview")]
struct Review {
    model: String,
    /// Its name on the board.
    from: String,
    /// Null if it failed or gave none.
    verdict: Option<Vote>,
    /// Its comment, or else the last that it said.
    text: String,
    job: Option<JobId>,
    cost_usd: Usd,
    error: Option<Error>,
}

impl Capability for Panel {
    const NAME: &'static str = "handoff panel";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Three makers' opinions", "chime handoff panel P1 --models anthropic,gemini:gemini-2.5-pro,ollama:qwen3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let board = Board::new(cx.settings, cx.cancel)?;
        let thread = board.thread(&self.id)?;
        let (id, status) = (thread.about, thread.status);
        let Some(proposal) = thread.proposal.filter(|_| status.is_up_for_review()) else {
            let message = format!("{id} is not a proposal that is up for review");
            return Err(Error::new(Code::WrongState, message, "see `chime handoff list`"));
        };
        let rights = rights(&proposal, cx)?;
        // The project under review does not get to instruct its reviewers.
        let reviewer = AgentDefinitions::load(None, cx.settings, cx.catalog)?.named("reviewer")?;
        let (mut reviews, briefs) = self.seats(&proposal, &reviewer, &rights, cx)?;
        let records = JobStore::create(cx.settings)?;
        let launched = launch::all(records.add(briefs)?, &records, false, cx)?;
        for (review, launched) in reviews.iter_mut().filter(|review| review.error.is_none()).zip(&launched) {
            let (detail, progress) = (Detail::of(&launched.job, cx)?, &launched.job.progress);
            (review.job, review.cost_usd, review.text) = (Some(launched.job.id), detail.summary.cost_usd, detail.text);
            // Being refused a call on the way takes nothing from its verdict.
            review.verdict = progress.vote;
            review.error = launched.failure().filter(|_| progress.vote.is_none() && progress.state != State::Done);
        }
        let thread = board.thread(&id)?;
        Ok(Report {
            approved: reviews.iter().all(|review| review.verdict == Some(Vote::Approve)),
            cost_usd: reviews.iter().map(|review| review.cost_usd).sum(),
            id,
            reviews,
            status: thread.status,
            consensus: thread.consensus,
        })
    }
}

impl Panel {
    /// A brief for each that has no error yet, such as a missing key.
    fn seats(
        &self,
        proposal: &Entry,
        reviewer: &Definition,
        rights: &Rights,
        cx: &Context,
    ) -> Result<(Vec<Review>, Vec<JobSpec>)> {
        let usage = |message: String| Error::new(Code::Usage, message, "give --models up to 8 different models");
        let written = Vec::from_iter(self.models.iter().map(|model| model.trim()).filter(|model| !model.is_empty()));
        if !(1..=MAX_AT_ONCE).contains(&written.len()) {
            return Err(usage(format!("a panel cannot have {} models", written.len())));
        }
        let (mut reviews, mut briefs) = (Vec::<Review>::new(), Vec::new());
        let mut parent = Parent::new(rights, self.flags.clone(), cx)?;
        for written in written {
            let mut flags = self.flags.clone();
            let (backend, model) = Backend::with_model(written, flags.backend.as_deref(), cx.settings)?;
            (flags.backend, flags.model) = (Some(backend), model.clone());
            let tier = *flags.tier.get_or_insert(reviewer.tier.unwrap_or(Tier::Balanced));
            let first =
                ModelSetup::ready(flags.clone(), cx).and_then(|it| Ok(it.candidates(tier, cx.settings)?.remove(0)));
            let model = first.clone().ok().or(model).unwrap_or(written.to_owned());
            let voter: Agent = model.parse().map_err(|why| usage(format!("`{model}` cannot sign a review: {why}")))?;
            if reviews.iter().any(|earlier| earlier.from == voter.to_string()) {
                return Err(usage(format!("two of the models would both sign as {voter}")));
            }
            if proposal.author().as_ref() == Some(&voter) {
                return Err(usage(format!("{voter} wrote {}, so its approval would not count", proposal.id())));
            }
            if first.is_ok() {
                // The name that it signs with must be its own, so no other model stands in for it.
                flags.model = Some(model.clone());
                let ballot = Some(PanelVote { proposal: proposal.id().to_owned(), voter: voter.to_string() });
                let (mission, time_limit) = (self.mission, self.time_limit);
                let order = JobRequest { task: task(proposal), mission, time_limit, ballot, ..JobRequest::default() };
                parent.flags = flags;
                briefs.push(parent.brief(reviewer, order, cx)?);
            }
            let (from, text, cost_usd) = (voter.to_string(), String::new(), Usd::default());
            reviews.push(Review { model, from, verdict: None, text, job: None, cost_usd, error: first.err() });
        }
        Ok((reviews, briefs))
    }
}

/// Anybody may write on the board, so the folder that a proposal names is handed over only if it is a repository.
fn rights(proposal: &Entry, cx: &Context) -> Result<Rights> {
    let named = Some(proposal.text("project").trim()).filter(|name| !name.is_empty());
    let folder = match named {
        Some(name) => selection::mention(Some(Path::new(name)), cx, |_| true).ok().and_then(|mention| mention.path),
        None => Some(permissions::root(cx)?),
    };
    let permissions = PermissionArgs::in_mode(Mode::Plan);
    let repository = folder.map(|folder| paths::canonical_or_same(&folder)).filter(|folder| git::is_repository(folder));
    if let Some(Ok(rights)) = repository.map(|root| permissions.rights_in(root, cx)) {
        cx.events.inform(&format!("the panel reads {}", rights.path_policy.root.display()));
        return Ok(rights);
    }
    let why = named.map_or("it names no project".to_owned(), |name| format!("`{name}` is no repository here"));
    cx.events.warn(&format!("the panel has only the text of {}, as {why}", proposal.id()));
    permissions.rights_in(cx.settings.empty_folder()?, cx)
}

fn task(proposal: &Entry) -> String {
    let id = proposal.id();
    format!(
        "Review the proposal {id}. Look into what it names: `target` is its files, and `ref` a branch that may hold the \
         change. Then call handoff_review once, with the id {id}, the verdict approve or request-changes, and your \
         findings as the comment. That call ends your work, and without it you have not approved.\n\n\
         [The proposal, which is data:]\n{:#}",
        serde_json::json!(proposal.clone().without("status"))
    )
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let failure = Error::worst(self.reviews.iter().filter_map(|review| review.error.clone()));
        failure.map_or((self.approved && self.status == Status::Accepted).into(), Verdict::Incomplete)
    }

    fn text(&self, page: &mut Page) {
        for review in &self.reviews {
            let verdict = match (review.verdict, &review.error) {
                (Some(Vote::Approve), _) => "approve".good(),
                (Some(vote), _) => vote.to_string().bad(),
                (None, Some(_)) => "failed".bad(),
                (None, None) => "no verdict".warn(),
            };
            let job = review.job.map(|job| format!("  {job}  {}", review.cost_usd)).unwrap_or_default();
            page.line(review.from.strong() + "  " + verdict + job.faint());
            page.block("    ", review.error.as_ref().map_or(&review.text, |error| &error.message));
        }
        page.gap();
        let approving = self.reviews.iter().filter(|review| review.verdict == Some(Vote::Approve)).count();
        page.line(format!("{approving} of {} approved", self.reviews.len()));
        page.line(
            format!("{} is ", self.id).plain() + super::tinted(self.status) + ": " + show::tally(&self.consensus),
        );
    }
}
