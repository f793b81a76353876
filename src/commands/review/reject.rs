//! `chime review reject`: turns down a patch or a mutation, or dismisses any other item.

use super::{Decided, Done};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::{mutations, text_args},
    error::Result,
    unattended::{
        review::{self, ItemKind},
        tasks::decision::DecisionState,
    },
};

/// Turn down a patch or a mutation, or take a question, a denied host or a parked task off the list
#[derive(clap::Args)]
pub struct Reject {
    /// The id of the item, or that of a patch's task, proposal or entry
    pub(super) id: String,

    /// The reason for rejecting a patch, which is kept in its sealed review; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text_args::parse)]
    pub(super) comment: Option<String>,
}

impl Capability for Reject {
    const NAME: &'static str = "review reject";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Turn down a patch for good", "chime review reject P1 --comment 'We are dropping that feature'")];
    type Report = Decided;

    fn run(self, cx: &Context) -> Result<Decided> {
        let comment = self
            .comment
            .map(|comment| super::read_comment(comment, cx))
            .transpose()?
            .filter(|comment| !comment.is_empty());
        let (item, history, _lock) = super::find_locked(&self.id, cx)?;
        match (item.kind, &item.record) {
            (ItemKind::Patch, Some((id, result))) => {
                super::refuse_if_retried(result)?;
                review::decide((*id, result), DecisionState::Rejected, comment, &history, cx)?;
                let left =
                    result.delivery.iter().flat_map(|delivery| [&delivery.branch, &delivery.pull_request]).flatten();
                let left: Vec<String> = left.map(|place| format!(" {place} is left for you to close.")).collect();
                let message = format!("Rejected.{}{}", super::note_after_rejection(&item, result), left.concat());
                Ok(Decided::new(item, Done::Rejected, message))
            }
            (ItemKind::Mutation, _) if let Ok(id) = item.id.parse() => {
                mutations::decide::Reject { id }.run(cx)?;
                Ok(Decided::new(item, Done::Rejected, "Rejected."))
            }
            (ItemKind::Question, None) => Err(super::job_question_error(&item)),
            (kind, _) => {
                history.mark_handled(&item.dismissal_key())?;
                let message = if kind == ItemKind::Parked {
                    "Dismissed. It stays parked on the task list."
                } else {
                    "Dismissed."
                };
                Ok(Decided::new(item, Done::Dismissed, message))
            }
        }
    }
}
