//! `chime review retry`: sends a task back with the user's comment.

use super::{Decided, Done};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    unattended::{
        review::{self, ItemKind},
        tasks::decision::{DecisionState, Feedback},
    },
};

/// Reject a patch and reopen its task, or answer a question or a parked task; the next attempt gets your comment
#[derive(clap::Args)]
pub struct Retry {
    /// The id of the item, or that of a patch's task, proposal or entry
    pub(super) id: String,

    /// What the next attempt should do differently; `-` reads it from stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text_args::parse)]
    pub(super) comment: String,
}

impl Capability for Retry {
    const NAME: &'static str = "review retry";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Ask for a better patch", "chime review retry P1 --comment 'Wait longer after each failure'")];
    type Report = Decided;

    fn run(self, cx: &Context) -> Result<Decided> {
        let comment = super::read_comment(self.comment, cx)?;
        if comment.is_empty() {
            return Err(Error::new(
                Code::Usage,
                "the comment is empty",
                "say what the next attempt should do differently",
            ));
        }
        let (item, history, _lock) = super::find_locked(&self.id, cx)?;
        match (item.kind, &item.record, &item.task) {
            (ItemKind::Patch, Some((id, result)), _) => {
                let is_latest = history.last_result(&result.id)?.is_some_and(|last| last.entry == result.entry);
                if !is_latest {
                    super::refuse_if_retried(result)?;
                }
                review::decide((*id, result), DecisionState::Retried, Some(comment), &history, cx)?;
                let note = super::note_after_rejection(&item, result);
                let given = if item.damaged { "your comment" } else { "your comment and this patch" };
                let message = format!("{} is open again. The next `chime run` gets {given}.{note}", result.id);
                Ok(Decided::new(item, Done::Retried, message))
            }
            (ItemKind::Parked | ItemKind::Question, _, Some(task)) => {
                let feedback = match history.feedback(task)? {
                    Some(earlier) => Feedback { comment: format!("{}\n{comment}", earlier.comment), ..earlier },
                    None => Feedback { comment, entry: None },
                };
                history.save_feedback(task, &feedback)?;
                history.clear(task)?;
                let message = format!("The next `chime run` tries {task} again, with your comment.");
                Ok(Decided::new(item, Done::Retried, message))
            }
            (ItemKind::Question, ..) => Err(super::job_question_error(&item)),
            (kind, ..) => Err(Error::new(
                Code::WrongState,
                format!("a {kind} cannot be retried"),
                "use `review apply` or `review reject`",
            )),
        }
    }
}
