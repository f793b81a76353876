//! `chime ledger status`: reports whether a proposal is approved.

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{InboxArgs, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::ledger::{Approval, Kind},
};

/// Exit 0 only if the inbox verifies and someone other than the author has approved the proposal
#[derive(clap::Args)]
pub struct Status {
    /// The proposal's ldg- id
    id: String,

    #[command(flatten)]
    verify_args: VerifyArgs,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: String,
    /// Whether every file of the inbox verifies.
    all_ok: bool,
    #[serde(flatten)]
    approval: Approval,
}

impl Capability for Status {
    const NAME: &'static str = "ledger status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Require a signed approval in a script",
        "chime ledger status ldg-5c2be369d84d601d --signers allowed_signers",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let id = self.id.trim();
        let inbox_args = self.inbox_args.with_outbox_fallback(id, cx);
        let inbox = inbox_args.inbox(&self.verify_args.policy(None, cx)?, cx)?;
        let found = inbox.find(id)?;
        if found.is_verified(Kind::Review) && found.id.as_deref() == Some(id) {
            let hint = format!("ask about what it reviews, {}", found.target.as_deref().unwrap_or("its target"));
            return Err(Error::new(Code::Usage, format!("{id} is a review, not a proposal"), hint));
        }
        Ok(Report { all_ok: inbox.is_ok(), approval: inbox.approval(id), id: id.to_owned() })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.approval.approved.into()
    }

    fn text(&self, page: &mut Page) {
        match &self.approval.reason {
            None => page.line("approved  ".good() + self.id.strong()),
            Some(reason) => page.item("not approved  ".bad() + self.id.strong() + "  ", reason),
        }
        for review in &self.approval.reviews {
            let verdict = review.row.verdict.as_deref().unwrap_or("?");
            let from = review.row.from.as_deref().unwrap_or("?");
            let note = if review.counted { "" } else { " (does not count)" };
            page.line(format!("  {verdict} by {from}").plain() + note.faint());
        }
    }
}
