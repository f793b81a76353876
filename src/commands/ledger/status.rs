use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{Place, VerifyArgs};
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
    demands: VerifyArgs,

    #[command(flatten)]
    place: Place,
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
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Gate a script on a signed approval", "chime ledger status ldg-5c2be369d84d601d --signers allowed_signers")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (inbox, id) =
            (self.place.holding(self.id.trim(), cx).inbox(&self.demands.policy(None, cx)?, cx)?, self.id.trim());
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
            let [verdict, from] =
                [&review.listed.verdict, &review.listed.from].map(|text| text.as_deref().unwrap_or("?"));
            page.line(
                format!("  {verdict} by {from}").plain()
                    + if review.counted { "" } else { " (does not count)" }.faint(),
            );
        }
    }
}
