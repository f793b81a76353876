//! Stores a decision on a proposal, and then takes it to the board, the ledger and the task list.
//!
//! The decision is stored first, and each later step is safe to repeat, so `catch_up` finishes what a kill left.

use std::collections::HashMap;

use super::SealedPatch;
use crate::{
    capability::{Caller, Context},
    error::{Code, Result},
    exchange::{
        handoff::{Board, Status},
        ledger::{EntryContent, SealedEntry, Verdict},
    },
    sys::{
        clock::Time,
        store::{self, LockedFile},
    },
    unattended::{
        tasks::{
            self, History, ResultId, TaskList,
            decision::{Decision, DecisionState, Feedback},
            result::{AUTHOR, TaskResult},
        },
        trust,
    },
    workspace::snapshot::{Direction, Turn},
};

/// The most waiting patches that are compared with their working trees, since each runs git in every cycle.
const MAX_COMPARED: usize = 30;

/// The author's name on the sealed review of a decision.
const REVIEWER: &str = "person";

/// Takes the lock under which proposals are read for a decision, and decided.
pub fn lock(cx: &Context) -> Result<LockedFile> {
    LockedFile::acquire(&tasks::file("review", cx.settings)?, cx.cancel)
}

/// Records a decision everywhere, in place of any earlier one. The caller holds the `lock`.
pub fn decide(
    (id, result): (ResultId, &TaskResult),
    state: DecisionState,
    comment: Option<String>,
    history: &History,
    cx: &Context,
) -> Result<()> {
    if let Some(earlier) = sealed_review(result)? {
        store::remove(&cx.settings.data_path("outbox")?.join(format!("{}.json", earlier.id)))?;
    }
    let decision = Decision { state, comment, decided_at: Time::now()? };
    // Turning down a damaged patch says nothing of the work, which the user could not read.
    let verdict =
        if state.is_rejection() && SealedPatch::is_damaged(result, cx) { DecisionState::Closed } else { state };
    history.save_decision(id, result, &decision, verdict)?;
    settle(id, &TaskResult { decision: Some(decision), ..result.clone() }, history, cx)?;
    trust::demote_where_due(history, cx)
}

/// Returns the ledger's review for a result's decision, which is the same bytes each time.
fn sealed_review(result: &TaskResult) -> Result<Option<SealedEntry>> {
    let (Some(decision), Some(target)) = (&result.decision, result.entry_id()) else { return Ok(None) };
    let verdict = match decision.state {
        DecisionState::Applied => Verdict::Approved,
        DecisionState::Rejected | DecisionState::Retried => Verdict::Rejected,
        DecisionState::Undone | DecisionState::Closed => return Ok(None),
    };
    let content = EntryContent::Review {
        target: target.to_owned(),
        verdict,
        findings: decision.comment.iter().cloned().collect(),
    };
    SealedEntry::new(REVIEWER.to_owned(), AUTHOR.to_owned(), content, decision.decided_at.format_millis()).map(Some)
}

fn settle(id: ResultId, result: &TaskResult, history: &History, cx: &Context) -> Result<()> {
    let Some(decision) = &result.decision else { return history.settle_decision(id) };
    let status = match decision.state {
        DecisionState::Applied => Some(Status::Merged),
        DecisionState::Rejected | DecisionState::Retried => Some(Status::Rejected),
        DecisionState::Undone => Some(Status::Open),
        DecisionState::Closed => None,
    };
    if let (Some(status), Some(listed)) = (status, board_listings(cx)?.get(result.entry_id().unwrap_or_default())) {
        Board::new(cx.settings, cx.cancel)?.close(&listed.id, status)?;
    }
    if let Some(review) = sealed_review(result)? {
        store::write_private(
            &cx.settings.data_path("outbox")?.join(format!("{}.json", review.id)),
            review.text().as_bytes(),
        )?;
    }
    if decision.state == DecisionState::Retried {
        let feedback = Feedback { comment: decision.comment.clone().unwrap_or_default(), entry: result.entry.clone() };
        history.save_feedback(&result.id, &feedback)?;
        TaskList::edit(cx.settings, cx.cancel, |task_list| {
            task_list.reopen(&result.id, &result.draft);
            Ok(())
        })?;
    }
    history.settle_decision(id)
}

/// A proposal of `chime run` as the board has it.
pub(super) struct Listing {
    id: String,
    pub status: Status,
}

/// Returns the board's proposals by the ledger entry that each points to.
pub(super) fn board_listings(cx: &Context) -> Result<HashMap<String, Listing>> {
    let threads = Board::new(cx.settings, cx.cancel)?.threads()?;
    let listings = threads.into_iter().filter_map(|thread| {
        Some((thread.proposal?.ledger_entry()?.to_owned(), Listing { id: thread.about, status: thread.status }))
    });
    Ok(listings.collect())
}

/// In a context's state, this turns `catch_up` off, for a caller that reads often and catches up at its own pace.
pub struct SkipCatchUp;

/// Finishes the decisions that a kill interrupted, and closes the proposals that were applied by hand or closed on the
/// board. It does nothing for a model, whose calls must not move the record that trust rests on.
pub fn catch_up(history: &History, cx: &Context) -> Result<()> {
    let has_nothing_to_do = history.undecided_proposals()?.is_empty() && history.unsettled_decisions()?.is_empty();
    if cx.caller != Caller::User || cx.state.has::<SkipCatchUp>() || has_nothing_to_do {
        return Ok(());
    }
    let _lock = lock(cx)?;
    for (id, result) in history.unsettled_decisions()? {
        settle(id, &result, history, cx)?;
    }

    let listings = board_listings(cx)?;
    let waiting = history.undecided_proposals()?;
    let first_compared = waiting.len().saturating_sub(MAX_COMPARED);
    for (index, (id, result)) in waiting.into_iter().enumerate() {
        let status = result.entry_id().and_then(|entry| listings.get(entry)).map(|listing| listing.status);
        let is_closed = status.is_some_and(Status::is_closed);
        if index < first_compared && !is_closed {
            continue;
        }
        let state = match SealedPatch::open(&result, cx).and_then(|patch| patch.is_applied(cx)) {
            Ok(true) => DecisionState::Applied,
            Err(error) if error.code == Code::Interrupted => return Err(error),
            _ if is_closed => DecisionState::Closed,
            Ok(false) => continue,
            // The list of items marks a damaged patch, so it needs no warning here.
            Err(error) if matches!(error.code, Code::MissingProject | Code::BadFile) => continue,
            Err(error) => {
                cx.events.warn(&format!("cannot tell whether {} has been applied: {error}", result.review_id()));
                continue;
            }
        };
        decide((id, &result), state, None, history, cx)?;
    }
    Ok(())
}

/// Makes a proposal wait again if `turn` is its `review apply` and is undone, or closes it again if that is redone.
pub fn record_undo_or_redo(turn: &Turn, direction: Direction, cx: &Context) -> Result<()> {
    if !turn.session.starts_with("ldg-") {
        return Ok(());
    }
    let _lock = lock(cx)?;
    let history = History::open(cx.settings)?;
    for (id, result) in history.proposals_starting_with(&turn.session)? {
        match direction {
            Direction::Undo if result.decision_state() == Some(DecisionState::Applied) => {
                decide((id, &result), DecisionState::Undone, None, &history, cx)?;
            }
            Direction::Redo if result.is_waiting() => {
                decide((id, &result), DecisionState::Applied, None, &history, cx)?
            }
            _ => {}
        }
    }
    Ok(())
}
