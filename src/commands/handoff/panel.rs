//! `chime handoff panel`: has several models review a proposal, each as a job that casts one vote.

use std::{path::Path, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    agent::{
        ModelFlags, ModelSetup,
        definition::{AgentDefinitions, Definition},
        delegation::{JobRequest, Parent, launch, view::JobDetail},
        jobs::{JobId, JobSpec, JobStore, MAX_AT_ONCE, MissionId, PanelVote, State},
    },
    capability::{Capability, Context, Effect, Mode, Page, Render, Rights, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::handoff::{AgentName, Board, Consensus, Entry, Status, Vote},
    fleet::selection,
    llm::{Backend, Tier, spend::Usd},
    project::git,
    sys::{clock, paths},
    workspace::permissions::{self, PermissionArgs},
};

/// Have several models each review a proposal, and record their own verdicts on the board
///
/// Each model runs as the reviewer agent, reads the project without changing it, and sees no other model's verdict. The
/// exit code is 0 only if all of them approve and the proposal is accepted. A model that fails or gives no verdict has
/// not approved.
#[derive(clap::Args)]
#[command(mut_arg("model", |arg| arg.hide(true).conflicts_with("models")))]
#[command(mut_arg("tier", |arg| arg.help("The tier of a backend that is named without a model [default: the reviewer's]")))]
#[command(mut_arg("max_rounds", |arg| arg.help("The most times that each reviewer may call its model [default: 50]")))]
#[command(mut_arg("max_tokens", |arg| arg.help("The most tokens in one reply, including its reasoning [default: 16384]")))]
#[command(mut_arg("max_cost", |arg| arg.help("The whole panel's cost limit in US dollars, or off [default: 2]")))]
pub struct Panel {
    /// A proposal's id such as P1
    id: String,

    /// Up to 8 models, each as MODEL, BACKEND:MODEL or BACKEND
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    models: Vec<String>,

    /// File the reviews' jobs under this mission
    #[arg(long, value_name = "ID")]
    mission: Option<MissionId>,

    /// The longest that each reviewer may work [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The proposal's id.
    id: String,
    /// Whether every model approved in this run.
    approved: bool,
    /// The reviews, in the order of --models.
    reviews: Vec<Review>,
    /// The proposal's status, counting all the votes on the board.
    status: Status,
    consensus: Consensus,
    cost_usd: Usd,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PanelReview")]
struct Review {
    model: String,
    /// The model's name on the board.
    from: String,
    /// The model's verdict, or null if it failed or gave none.
    verdict: Option<Vote>,
    /// The model's comment, or else its last reply.
    text: String,
    job: Option<JobId>,
    cost_usd: Usd,
    error: Option<Error>,
}

impl Capability for Panel {
    const NAME: &'static str = "handoff panel";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Ask models from three providers",
        "chime handoff panel P1 --models anthropic,gemini:gemini-2.5-pro,ollama:qwen3",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let board = Board::new(cx.settings, cx.cancel)?;
        let thread = board.thread(&self.id)?;
        let id = thread.about;
        let proposal = match thread.proposal {
            Some(proposal) if thread.status.is_up_for_review() => proposal,
            _ => {
                let message = format!("{id} is not a proposal that is up for review");
                return Err(Error::new(Code::WrongState, message, "see `chime handoff list`"));
            }
        };

        let rights = panel_rights(&proposal, cx)?;
        // The project's own agents are not loaded, so that the project under review cannot instruct its reviewers.
        let reviewer = AgentDefinitions::load(None, cx.settings, cx.catalog)?.find("reviewer")?;
        let (mut reviews, specs) = self.prepare_members(&proposal, &reviewer, &rights, cx)?;
        let store = JobStore::create(cx.settings)?;
        let launched = launch::all(store.add(specs)?, &store, false, cx)?;
        for (review, launched) in reviews.iter_mut().filter(|review| review.error.is_none()).zip(&launched) {
            let detail = JobDetail::of(&launched.job, cx)?;
            let progress = &launched.job.progress;
            review.job = Some(launched.job.id);
            review.cost_usd = detail.summary.cost_usd;
            review.text = detail.text;
            review.verdict = progress.vote;
            // A vote stands even if the job also failed, for example because one of its tool calls was refused.
            if progress.vote.is_none() && progress.state != State::Done {
                review.error = launched.failure();
            }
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
    /// Returns an empty review for each model, and a job spec for each model that can run. The review of a model that
    /// cannot run, for example because its key is missing, holds that error.
    fn prepare_members(
        &self,
        proposal: &Entry,
        reviewer: &Definition,
        rights: &Rights,
        cx: &Context,
    ) -> Result<(Vec<Review>, Vec<JobSpec>)> {
        let usage = |message: String| Error::new(Code::Usage, message, "give --models up to 8 different models");
        let models: Vec<&str> =
            self.models.iter().map(|model| model.trim()).filter(|model| !model.is_empty()).collect();
        if !(1..=MAX_AT_ONCE).contains(&models.len()) {
            return Err(usage(format!("a panel cannot have {} models", models.len())));
        }

        let mut reviews: Vec<Review> = Vec::new();
        let mut specs = Vec::new();
        let mut parent = Parent::new(rights, self.flags.clone(), cx)?;
        for written in models {
            let mut flags = self.flags.clone();
            let (backend, model) = Backend::parse_backend_and_model(written, flags.backend.as_deref(), cx.settings)?;
            flags.backend = Some(backend);
            flags.model = model.clone();
            let tier = *flags.tier.get_or_insert(reviewer.tier.unwrap_or(Tier::Balanced));
            let resolved_model = ModelSetup::resolve(flags.clone(), cx)
                .and_then(|setup| Ok(setup.candidates(tier, cx.settings)?.remove(0)));
            let model = resolved_model.clone().ok().or(model).unwrap_or(written.to_owned());

            let voter: AgentName =
                model.parse().map_err(|why| usage(format!("`{model}` cannot sign a review: {why}")))?;
            if reviews.iter().any(|earlier| earlier.from == voter.to_string()) {
                return Err(usage(format!("two of the models would both sign as {voter}")));
            }
            if proposal.author().as_ref() == Some(&voter) {
                return Err(usage(format!("{voter} wrote {}, so its approval would not count", proposal.id())));
            }

            if resolved_model.is_ok() {
                // Pin the model, so that no fallback model votes under this one's name.
                flags.model = Some(model.clone());
                let panel_vote = Some(PanelVote { proposal: proposal.id().to_owned(), voter: voter.to_string() });
                let request = JobRequest {
                    task: review_task(proposal),
                    mission: self.mission,
                    time_limit: self.time_limit,
                    panel_vote,
                    ..JobRequest::default()
                };
                parent.flags = flags;
                specs.push(parent.job_spec(reviewer, request, cx)?);
            }
            reviews.push(Review {
                model,
                from: voter.to_string(),
                verdict: None,
                text: String::new(),
                job: None,
                cost_usd: Usd::default(),
                error: resolved_model.err(),
            });
        }
        Ok((reviews, specs))
    }
}

/// Returns read-only rights to the proposal's project. Anybody may write on the board, so the panel gets the folder
/// only if it is a git repository, and otherwise gets an empty folder.
fn panel_rights(proposal: &Entry, cx: &Context) -> Result<Rights> {
    let named = Some(proposal.text("project").trim()).filter(|name| !name.is_empty());
    let folder = match named {
        Some(name) => {
            selection::resolve_project(Some(Path::new(name)), cx, |_| true).ok().and_then(|mention| mention.path)
        }
        None => Some(permissions::project_root(cx)?),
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

fn review_task(proposal: &Entry) -> String {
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
        match failure {
            Some(error) => Verdict::Incomplete(error),
            None => (self.approved && self.status == Status::Accepted).into(),
        }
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
            format!("{} is ", self.id).plain()
                + super::styled_status(self.status)
                + ": "
                + show::tally(&self.consensus),
        );
    }
}
