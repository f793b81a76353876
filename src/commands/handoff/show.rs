//! `chime handoff show`: shows a proposal with its reviews.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, PanelRule, Render, Styled, ToolPolicy},
    commands::review,
    error::Result,
    exchange::handoff::{Board, Consensus, Thread, Vote},
    sys::words::count,
};

/// Show a proposal with its reviews and their consensus; exit 0 whatever the consensus is
#[derive(clap::Args)]
pub struct Show {
    /// A proposal's id such as P1, or a reference that has reviews
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report(pub(super) Thread);

impl Capability for Show {
    const NAME: &'static str = "handoff show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().panel(PanelRule::Never);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Read a proposal and its reviews", "chime handoff show P1")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        report(&self.id, cx)
    }
}

pub(super) fn report(id: &str, cx: &Context) -> Result<Report> {
    let thread = Board::new(cx.settings, cx.cancel)?.thread(id)?;
    for warning in thread.warnings() {
        cx.events.warn(&warning);
    }
    Ok(Report(thread))
}

/// Describes the votes, for example as "2 approvals, 0 change requests, 1 comment".
pub(super) fn tally(consensus: &Consensus) -> String {
    let counts = [
        (consensus.approve, "approval"),
        (consensus.request_changes, "change request"),
        (consensus.comment, "comment"),
    ];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Self(thread) = self;
        let proposal = thread.proposal.clone().unwrap_or_default();
        page.item(thread.about.strong() + "  " + super::styled_status(thread.status) + "  ", proposal.text("title"));
        let keys = [
            ("from", "from"),
            ("to", "to"),
            ("project", "project"),
            ("branch", "ref"),
            ("entry", "entry"),
            ("created", "createdAt"),
            ("rationale", "body"),
        ];
        let fields = keys.map(|(label, key)| (label, proposal.text(key).to_owned()));
        let more = [("files", proposal.files().join(", ")), ("votes", tally(&thread.consensus))];
        page.fields(fields.into_iter().chain(more).map(|(label, text)| (label, super::non_empty(Some(text)))));
        review::warn_if_untested(proposal.text("body"), page);

        page.gap_if(!thread.reviews.is_empty());
        for review in &thread.reviews {
            let is_own_approval = review.vote() == Some(Vote::Approve) && review.author() == proposal.author();
            let note = if is_own_approval { " (does not count)" } else { "" };
            page.line(
                review.id().faint()
                    + "  "
                    + review.text("from").strong()
                    + "  "
                    + review.text("verdict")
                    + note.faint(),
            );
            page.block("    ", review.text("body"));
        }
    }
}
