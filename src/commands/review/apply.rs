//! `chime review apply`: applies a patch, approves a mutation, grants a host, or clears a parked task.

use super::{Decided, Done};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::mutations::decide::Approve,
    config::NETWORK_ALLOW,
    error::{Code, Error, Result},
    sys::{
        paths,
        words::{count, list_up_to},
    },
    unattended::{
        review::{self, Applied, Item, ItemKind, SealedPatch},
        tasks::{History, ResultId, decision::DecisionState, result::TaskResult},
    },
};

/// Verify a patch's seal, apply it to the working tree, and close its proposal
///
/// The patch is merged with later commits and with your uncommitted work. If anything conflicts, nothing is changed and
/// the exit code is 1. `chime undo` takes it back. For other items, this approves a mutation, adds a denied host to
/// `network.allow`, or lets a parked task be tried again.
#[derive(clap::Args)]
pub struct Apply {
    /// The id of the item, or that of a patch's task, proposal or entry
    pub(super) id: String,

    /// Commit the patch to a new branch, and leave the working tree alone [default name: chime/ID]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub(super) branch: Option<String>,
}

impl Capability for Apply {
    const NAME: &'static str = "review apply";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Apply a patch to the working tree", "chime review apply P1"),
        ("Commit it to a new branch instead", "chime review apply P1 --branch"),
    ];
    type Report = Decided;

    fn run(self, cx: &Context) -> Result<Decided> {
        let (item, history, _lock) = super::find_locked(&self.id, cx)?;
        if self.branch.is_some() && item.kind != ItemKind::Patch {
            return Err(Error::new(Code::Usage, format!("{} is no patch", item.id), "leave out --branch"));
        }
        match (item.kind, item.record.clone()) {
            (ItemKind::Patch, Some((id, result))) => self.apply_patch(item, (id, &result), &history, cx),
            (ItemKind::Mutation, _) if let Ok(id) = item.id.parse() => {
                let approved = Approve { id }.run(cx)?;
                Ok(Decided::new(item, Done::Applied, format!("Approved: {}", approved.summary)))
            }
            (ItemKind::DeniedHost, _) if let Some(host) = item.host() => {
                let setting = NETWORK_ALLOW.spec();
                let hosts: Vec<String> = cx.settings.in_file(&setting)?.into_iter().chain([host.to_owned()]).collect();
                cx.settings.save(&setting, Some(&hosts.join(",")), cx.cancel)?;
                let message = format!("Added {host} to {}, so every agent may reach it.", setting.key);
                Ok(Decided::new(item, Done::Applied, message))
            }
            (ItemKind::Parked, _) => {
                history.clear(&item.id)?;
                Ok(Decided::new(item, Done::Retried, "Cleared. The next cycle tries it again."))
            }
            (_, None) => Err(super::job_question_error(&item)),
            (_, Some(_)) => {
                let hint = format!("answer it with `chime review retry {} --comment TEXT`", item.id);
                Err(Error::new(Code::WrongState, "a question cannot be applied", hint))
            }
        }
    }
}

impl Apply {
    fn apply_patch(
        &self,
        item: Item,
        record: (ResultId, &TaskResult),
        history: &History,
        cx: &Context,
    ) -> Result<Decided> {
        let (_, result) = record;
        let patch = SealedPatch::open(result, cx)?;
        let place = patch.repository.display();
        let state = result.decision_state();
        super::refuse_if_retried(result)?;
        if state == Some(DecisionState::Applied) && self.branch.is_none() && patch.is_applied(cx)? {
            return Ok(Decided::new(item, Done::AlreadyApplied, format!("It is applied in {place} already.")));
        }

        let decided = match &self.branch {
            Some(name) => {
                let branch = patch.commit_to_branch(Some(name.as_str()).filter(|name| !name.is_empty()), "HEAD", cx)?;
                let message = format!("Committed to the branch {} in {place}.", branch.name);
                Decided {
                    branch: Some(branch.name),
                    commit: Some(branch.commit),
                    ..Decided::new(item, Done::Applied, message)
                }
            }
            None => match patch.apply_to_working_tree(cx)? {
                Applied::Already => {
                    Decided::new(item, Done::AlreadyApplied, format!("It is applied in {place} already."))
                }
                Applied::To(files) => {
                    let message =
                        format!("Changed {} in {place}. `chime undo` there takes it back.", count(files.len(), "file"));
                    Decided {
                        files: files.iter().map(|file| paths::to_text(file)).collect(),
                        ..Decided::new(item, Done::Applied, message)
                    }
                }
                Applied::Conflicts(conflicts) => {
                    let message = format!(
                        "Nothing was changed, as the patch conflicts with later commits or uncommitted work in {}. Use \
                         `chime review apply {id} --branch`, or `chime review retry {id} --comment TEXT`.",
                        list_up_to(10, &conflicts),
                        id = item.id
                    );
                    return Ok(Decided { conflicts, ..Decided::new(item, Done::Conflict, message) });
                }
            },
        };
        if state != Some(DecisionState::Applied) {
            review::decide(record, DecisionState::Applied, None, history, cx).map_err(|error| {
                let hint =
                    format!("the patch is applied, but not closed everywhere; {}, and run `chime review`", error.hint);
                error.with_hint(hint)
            })?;
        }
        Ok(decided)
    }
}
