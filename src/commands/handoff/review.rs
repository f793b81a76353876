//! `chime handoff review`: adds a vote or a comment to the board.

use schemars::JsonSchema;
use serde::Serialize;

use super::show;
use crate::{
    agent::{
        delegation::{DelegationState, Ending},
        jobs::PanelVote,
    },
    capability::{Capability, Context, Effect, Page, PanelRule, Render, Styled, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    exchange::handoff::{AgentName, Board, Consensus, Entry, ReviewOutcome, Status, Vote},
    sys::clock::Time,
};

/// Vote or comment on a proposal, or on something outside the board such as a pull request
///
/// Only each agent's latest vote counts. The author's own approval does not count.
#[derive(clap::Args)]
pub struct Review {
    /// A proposal's id such as P1, or any other reference such as PR#4
    #[arg(value_name = "ID|REF", value_parser = super::parse_non_empty)]
    id: String,

    /// The verdict; the ledger's approved and rejected work too
    #[arg(ignore_case = true)]
    verdict: Vote,

    /// The review's author; names are not authenticated [default: CHIME_AGENT, else the login name. A tool's caller has
    /// its own]
    #[arg(long, value_name = "AGENT")]
    from: Option<AgentName>,

    /// Your findings
    #[arg(long, allow_hyphen_values = true, value_parser = text_args::parse)]
    comment: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The new review's id.
    id: String,
    /// Whether the review can change the proposal's status. False for a comment, for the author's own approval, and if
    /// the proposal is no longer up for review.
    counted: bool,
    review: Entry,
    /// The proposal's status after this review.
    status: Status,
    consensus: Consensus,
}

impl Capability for Review {
    const NAME: &'static str = "handoff review";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().panel(PanelRule::Always);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Block a proposal", "chime handoff review P1 request-changes --from codex --comment 'It needs a test'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let delegation = cx.state.get::<DelegationState>();
        let comment = super::non_empty(self.comment);
        let panel_vote = delegation.position().panel_vote.clone();
        if let Some(PanelVote { proposal, .. }) = &panel_vote
            && !proposal.eq_ignore_ascii_case(&self.id)
        {
            return Err(Error::new(Code::Usage, format!("this panel reviews only {proposal}"), "give that id"));
        }

        // A panel member always votes under its own name.
        let from_flag = if panel_vote.is_some() { None } else { self.from };
        let from = super::author(from_flag, "chime handoff review", cx)?;
        let ReviewOutcome { review, is_own_approval, similar_id, thread } =
            Board::new(cx.settings, cx.cancel)?.review(&self.id, self.verdict, from, comment.clone(), Time::now()?)?;
        if panel_vote.is_some() && self.verdict != Vote::Comment {
            delegation.position().ending = Some(Ending::Vote(self.verdict, comment.unwrap_or_default()));
        }

        let status = thread.status;
        for warning in thread.warnings() {
            cx.events.warn(&warning);
        }
        if let Some(id) = similar_id {
            cx.events.warn(&format!("`{}` is recorded as an outside reference; did you mean {id}?", thread.about));
        }
        if is_own_approval {
            cx.events.warn("the author's own approval is recorded, and does not count");
        }
        if status.is_closed() {
            cx.events.warn(&format!("{} is closed as {status}, and stays so", thread.about));
        }

        let counted = self.verdict != Vote::Comment && !is_own_approval && status.is_up_for_review();
        Ok(Report { id: review.id().to_owned(), counted, review, status, consensus: thread.consensus })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(self.id.strong() + "  " + self.review.text("title"));
        page.line(
            format!("{} is ", self.review.text("about")).plain()
                + super::styled_status(self.status)
                + ": "
                + show::tally(&self.consensus),
        );
    }
}
