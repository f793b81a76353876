//! `chime handoff panel`: has several models review a proposal, each as a job that casts one vote.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    agent::{
        ModelFlags,
        delegation::panel::{PanelRequest, Review},
        jobs::MissionId,
    },
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::handoff::{Board, Consensus, Status, Vote},
    llm::spend::Usd,
    sys::clock,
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

    /// Up to 8 models, each as MODEL, BACKEND:MODEL, BACKEND or peer:NAME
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

        let request =
            PanelRequest { models: self.models, mission: self.mission, time_limit: self.time_limit, flags: self.flags };
        let reviews = request.run(&proposal, cx)?;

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
