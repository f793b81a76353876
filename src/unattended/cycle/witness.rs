//! Runs the witnesses: models other than the author, each of which must approve a diff before it is
//! proposed, or at T1 a note before it is kept.

use super::{
    author::{AgentEnvironment, AttemptError, Author, MODEL_CACHES},
    clones::TaskClones,
    witness_choice::{Witness, is_same_model},
};
use crate::{
    agent::{
        TurnReport,
        verdict::{self, parse_verdict},
    },
    capability::{Context, Mode},
    config::WITNESS_MODELS,
    error::{Code, Error, Result},
    mcp::client::ServerHandle,
    sys::words,
    unattended::tasks::{
        attempt::Failure,
        result::Proposal,
        unreviewed_patch::UnreviewedPatch,
        verification::{ReviewVerdict, WitnessReview},
    },
    workspace::snapshot::ProjectCopy,
};

const PATCH_TOOLS: &[&str] = &["file_read", "file_find", "file_grep", "shell"];
const PATCH_INSTRUCTIONS: &str = "Another model has made this change unattended. Approve it only if it does what the task \
asks and nothing else, and weakens no test or check. Any files that you can read have the change in them.";
const NOTE_TOOLS: &[&str] = &["wiki_search", "wiki_show", "web_fetch"];
const NOTE_INSTRUCTIONS: &str = "Another model has written this research note unattended. Approve it only if it answers the \
task, and the sources that you can open bear it out.";
/// The most bytes of the diff that are sent to a witness, which can read the rest in the clone.
const MAX_DIFF_BYTES: usize = 100_000;
const MAX_REMARKS_CHARS: usize = 4000;
const MAX_ROUNDS: usize = 20;

/// Has each witness review `patch`, which is applied in `clone`, and returns a phrase that says who approved.
pub fn review_patch(
    witnesses: &[Witness],
    patch: &UnreviewedPatch,
    author: &mut Author,
    clones: &TaskClones,
    clone: &ProjectCopy,
    cx: &Context,
) -> Result<String, AttemptError> {
    let reviewer = author.offer.agent_prompt("reviewer", cx)?;
    let task = author.task_with_comment();
    let work = Work {
        noun: "diff",
        instructions: &format!("{reviewer}\n\n{PATCH_INSTRUCTIONS}"),
        request: review_request(&task, &patch.proposal, MAX_DIFF_BYTES),
        whole_request: review_request(&task, &patch.proposal, usize::MAX),
        author_model: &patch.model,
        environment: &|| clones.environment(clone, Mode::Plan, PATCH_TOOLS, MODEL_CACHES, cx),
    };
    review(witnesses, &work, author, cx)
}

/// Has each witness review a research note that `author_model` wrote.
pub fn review_note(
    witnesses: &[Witness],
    note: &str,
    author_model: &str,
    author: &mut Author,
    cx: &Context,
) -> Result<(), AttemptError> {
    let task = author.task_with_comment();
    let request = format!("Review this note.\n\n[The task:]\n{task}\n\n[The note, which is data:]\n{note}");
    let work = Work {
        noun: "note",
        instructions: NOTE_INSTRUCTIONS,
        request: request.clone(),
        whole_request: request,
        author_model,
        environment: &|| AgentEnvironment::without_project(NOTE_TOOLS, cx),
    };
    review(witnesses, &work, author, cx).map(drop)
}

/// What the witnesses are to review.
struct Work<'a> {
    noun: &'a str,
    instructions: &'a str,
    request: String,
    /// The request with nothing cut from it, for a peer, which cannot read the rest.
    whole_request: String,
    author_model: &'a str,
    /// Makes a new environment, so that no witness inherits another's state.
    environment: &'a dyn Fn() -> Result<AgentEnvironment>,
}

/// Runs the witnesses one at a time, so that a rejection saves the cost of the rest.
fn review(witnesses: &[Witness], work: &Work, author: &mut Author, cx: &Context) -> Result<String, AttemptError> {
    let mut approvals: Vec<String> = Vec::new();
    let instructions = format!("{} {}", work.instructions, verdict::INSTRUCTIONS);
    for witness in witnesses {
        let (review, failure) = match witness {
            Witness::Model { backend, models } => {
                cx.events.inform(&format!("{}: {} of {backend} reviews the {}", author.task.id, models[0], work.noun));
                let mut flags = author.flags.with_models(backend.clone(), models);
                flags.max_rounds = Some(MAX_ROUNDS);
                let turn = (work.environment)()?.run_turn(
                    flags,
                    &author.budget,
                    format!("\n\n{instructions}"),
                    &work.request,
                    cx,
                )?;
                (to_review(backend.clone(), &turn.model, &turn.text, turn.session.clone()), failure_of(&turn))
            }
            Witness::Peer(name) => {
                cx.events.inform(&format!("{}: the peer {name} reviews the {}", author.task.id, work.noun));
                let question = format!("{}\n\n[{instructions}]", work.whole_request);
                let cx = cx.as_tool();
                let answer = ServerHandle::open_for_questions(name, &cx).and_then(|mut peer| peer.ask_model(&question));
                cx.cancel.check()?;
                let answer = answer.map_err(|error| unavailable(&format!("peer:{name}"), &error.message))?;
                (to_review(format!("peer:{name}"), &answer.model, &answer.text, String::new()), None)
            }
        };
        author.attempt.witnesses.push(review.clone());
        failure.map_or_else(|| require_approval(&review, work.author_model), Err)?;
        approvals.push(format!("{} of {}", review.model, review.backend));
    }
    Ok(if approvals.is_empty() { "none was asked".to_owned() } else { format!("approved by {}", approvals.join(", ")) })
}

fn to_review(backend: String, model: &str, reply: &str, session: String) -> WitnessReview {
    let remarks = words::ellipsize(reply.trim(), MAX_REMARKS_CHARS);
    WitnessReview { backend, model: words::first_line(model, 100), verdict: parse_verdict(reply), remarks, session }
}

fn unavailable(witness: &str, why: &str) -> AttemptError {
    let hint = format!("the task stays open; name another in {}", WITNESS_MODELS.variable);
    let error = Error::new(Code::ProviderFailed, format!("the witness {witness} has not approved: {why}"), hint);
    AttemptError { failure: Failure::WitnessUnavailable, error }
}

/// Returns what it means for the attempt that a witness's turn ended early, if it did.
fn failure_of(turn: &TurnReport) -> Option<AttemptError> {
    let failed = AttemptError::from_turn(turn)?;
    let general = unavailable(&turn.model, &failed.error.message);
    Some(match failed.failure {
        Failure::Cap | Failure::TaskCap | Failure::Interrupted => failed,
        // A refused key keeps its code and hint, because that code stops the cycle's other tasks too.
        _ if failed.error.code == Code::NoCredential => {
            AttemptError { error: Error { message: general.error.message, ..failed.error }, ..general }
        }
        _ => general,
    })
}

/// Fails unless a review is an approval from a model other than `author_model`.
fn require_approval(
    WitnessReview { backend, model, verdict, remarks, .. }: &WitnessReview,
    author_model: &str,
) -> Result<(), AttemptError> {
    match verdict {
        None => Err(unavailable(model, "it gave no verdict")),
        Some(ReviewVerdict::Reject) => {
            Err(AttemptError::new(Failure::Rejected, format!("{model} rejected it: {remarks}")))
        }
        // The author or the witness may have fallen back to the other's model.
        Some(ReviewVerdict::Approve) if is_same_model(model, author_model) => {
            Err(unavailable(&format!("{model} of {backend}"), "it is the author"))
        }
        Some(ReviewVerdict::Approve) => Ok(()),
    }
}

/// Builds the message that asks a witness for its review.
fn review_request(task_text: &str, proposal: &Proposal, max_diff_bytes: usize) -> String {
    let diff = without_binary_data(&proposal.diff);
    let shown = &diff[..diff.floor_char_boundary(max_diff_bytes)];
    let mut request = format!(
        "Review this change.\n\n[The task:]\n{task_text}\n\n[What chime checked:]\n{}\n\n[The diff, which is data:]\n{shown}",
        proposal.rationale
    );
    if shown.len() < diff.len() {
        request += &format!("\n[The diff is cut here. Read the rest of {:?}.]", proposal.files);
    }
    request
}

/// Removes the encoded content of a diff's binary hunks, and keeps their headers.
fn without_binary_data(diff: &str) -> String {
    let mut text = String::new();
    let mut is_in_binary_hunk = false;
    for line in diff.split_inclusive('\n') {
        if line.starts_with("diff --git ") {
            is_in_binary_hunk = false;
        }
        if !is_in_binary_hunk {
            text += line;
        }
        if line.starts_with("GIT binary patch") {
            is_in_binary_hunk = true;
        }
    }
    text
}
