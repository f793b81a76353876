//! Chooses and runs the witnesses: models other than the author, each of which must approve a diff before it is
//! proposed, or at T1 a note before it is kept.

use std::time::Duration;

use super::{
    author::{AgentEnvironment, AttemptError, Author, MODEL_CACHES},
    clones::TaskClones,
};
use crate::{
    agent::{ModelFlags, ModelSetup, TurnReport, definition::AgentDefinitions},
    capability::{Context, Mode},
    config::{WITNESS_MODELS, WITNESSES},
    error::{Code, Error, Result},
    llm::{self, Backend, Tier, Tiers},
    sys::words::{self, count},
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
asks and nothing else, and weakens no test or check. The files here have the change in them.";
const NOTE_TOOLS: &[&str] = &["wiki_search", "wiki_show", "web_fetch"];
const NOTE_INSTRUCTIONS: &str = "Another model has written this research note unattended. Approve it only if it answers the \
task, and the sources that you can open bear it out.";
const VERDICT_INSTRUCTIONS: &str =
    "Your last line must be `VERDICT: APPROVE` or `VERDICT: REJECT`, after your reasons.";
/// The most bytes of the diff that are sent to a witness, which can read the rest in the clone.
const MAX_DIFF_BYTES: usize = 100_000;
const MAX_REMARKS_CHARS: usize = 4000;
const MAX_ROUNDS: usize = 20;
const BACKEND_READY_TIMEOUT: Duration = Duration::from_secs(60);

/// A reviewer that has been chosen for an attempt.
pub struct Witness {
    backend: String,
    /// The models to try, in order. They exclude the first model of the author and of each earlier witness.
    models: Vec<String>,
}

/// A possible witness, whose models have not been looked up yet.
struct Candidate {
    backend: String,
    /// The model that the user named, if any. Otherwise `tier` decides.
    model: Option<String>,
    tier: Tier,
}

/// Compares model names without their provider prefix and punctuation, so that `anthropic/claude-opus-5.5` equals
/// `claude-opus-5-5`.
fn is_same_model(left: &str, right: &str) -> bool {
    let normalise = |name: &str| words::split(&llm::normalise_model_name(name)).collect::<Vec<_>>();
    normalise(left) == normalise(right)
}

/// Chooses as many witnesses as the settings ask for, each with a different model from the author's and from each
/// other's. Fails if there are too few.
pub fn choose(author_flags: &ModelFlags, at_least: usize, cx: &Context) -> Result<Vec<Witness>> {
    let settings = cx.settings;
    let setup = ModelSetup::resolve_for_coding(author_flags.clone(), cx)?;
    let wanted = settings.get(&WITNESSES)?.max(at_least);
    let author_backend = &setup.backend.name;
    let candidates = candidates(author_backend, cx)?;
    let author_model = setup.unrouted_candidates(settings)?.remove(0);

    let mut taken = vec![author_model.clone()];
    let mut witnesses = Vec::new();
    for candidate in candidates {
        if witnesses.len() == wanted {
            break;
        }
        let backend = Backend::choose(Some(&candidate.backend), settings)?;
        let tiers = Tiers { backend: &backend, settings, model_override: candidate.model.as_deref() };
        // A model that is set in a variable is meant for the author's provider, so other providers use their defaults.
        let mut models = if candidate.backend == *author_backend || candidate.model.is_some() {
            tiers.candidates(candidate.tier, &setup.models).unwrap_or_default()
        } else {
            tiers.provider_defaults(candidate.tier)
        };

        let is_taken = |model: &String| taken.iter().any(|other| is_same_model(model, other));
        if models.first().is_none_or(is_taken) {
            continue;
        }
        backend.require_ready(settings, cx.control(BACKEND_READY_TIMEOUT))?;
        models.retain(|model| !is_taken(model));
        taken.push(models[0].clone());
        witnesses.push(Witness { backend: candidate.backend, models });
    }

    if witnesses.len() < at_least {
        let message =
            format!("at this level of trust a task needs a witness, and chime knows no model besides {author_model}");
        return Err(Error::new(Code::NoModel, message, format!("name one in {}", WITNESS_MODELS.variable)));
    }
    if witnesses.len() < wanted {
        let found = count(witnesses.len(), "model");
        let message = format!("{} is {wanted}, and chime knows {found} besides {author_model}", WITNESSES.variable);
        let hint = format!("name some in {}, or set {}=0", WITNESS_MODELS.variable, WITNESSES.variable);
        return Err(Error::new(Code::NoModel, message, hint));
    }
    Ok(witnesses)
}

/// Lists the possible witnesses, best first. If the user has named models, only those are listed. Otherwise the other
/// providers come before the author's, and each of them supplies one model before any supplies a second.
fn candidates(author_backend: &str, cx: &Context) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for name in cx.settings.get(&WITNESS_MODELS)? {
        let (backend, model) = Backend::parse_backend_and_model(&name, Some(author_backend), cx.settings)?;
        candidates.push(Candidate { backend, model, tier: Tier::Balanced });
    }
    if !candidates.is_empty() {
        return Ok(candidates);
    }

    let mut other_backends = Backend::ready_names(cx.settings)?;
    other_backends.retain(|backend| backend != author_backend);
    for backends in [other_backends, vec![author_backend.to_owned()]] {
        for tier in [Tier::Balanced, Tier::Strong, Tier::Cheap] {
            candidates.extend(backends.iter().map(|backend| Candidate { backend: backend.clone(), model: None, tier }));
        }
    }
    Ok(candidates)
}

/// Has each witness review `patch`, which is applied in `clone`, and returns a phrase that says who approved.
pub fn review_patch(
    witnesses: &[Witness],
    patch: &UnreviewedPatch,
    author: &mut Author,
    clones: &TaskClones,
    clone: &ProjectCopy,
    cx: &Context,
) -> Result<String, AttemptError> {
    let reviewer = AgentDefinitions::load(None, cx.settings, cx.catalog)?.find("reviewer")?;
    let work = Work {
        noun: "diff",
        instructions: &format!("{}\n\n{PATCH_INSTRUCTIONS}", reviewer.prompt),
        request: review_request(&author.task_with_comment(), &patch.proposal),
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
    let work = Work {
        noun: "note",
        instructions: NOTE_INSTRUCTIONS,
        request: format!("Review this note.\n\n[The task:]\n{task}\n\n[The note, which is data:]\n{note}"),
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
    author_model: &'a str,
    /// Makes a new environment, so that no witness inherits another's state.
    environment: &'a dyn Fn() -> Result<AgentEnvironment>,
}

/// Runs the witnesses one at a time, so that a rejection saves the cost of the rest.
fn review(witnesses: &[Witness], work: &Work, author: &mut Author, cx: &Context) -> Result<String, AttemptError> {
    let mut approvals: Vec<String> = Vec::new();
    for Witness { backend, models } in witnesses {
        let mut flags = author.flags.clone();
        flags.backend = Some(backend.clone());
        flags.model = Some(models.join(","));
        flags.max_rounds = Some(MAX_ROUNDS);

        cx.events.inform(&format!("{}: {} of {backend} reviews the {}", author.task.id, models[0], work.noun));
        let instructions = format!("\n\n{} {VERDICT_INSTRUCTIONS}", work.instructions);
        let turn = (work.environment)()?.run_turn(flags, &author.budget, instructions, &work.request, cx)?;
        author.attempt.witnesses.push(WitnessReview {
            backend: backend.clone(),
            model: turn.model.clone(),
            verdict: parse_verdict(&turn.text),
            remarks: words::ellipsize(turn.text.trim(), MAX_REMARKS_CHARS),
            session: turn.session.clone(),
        });
        require_approval(&turn, work.author_model)?;
        approvals.push(format!("{} of {backend}", turn.model));
    }
    Ok(if approvals.is_empty() { "none was asked".to_owned() } else { format!("approved by {}", approvals.join(", ")) })
}

/// Fails unless a witness's turn ended normally with an approval from a model other than `author_model`.
fn require_approval(turn: &TurnReport, author_model: &str) -> Result<(), AttemptError> {
    let not_approved = |why: &str| format!("the witness {} has not approved: {why}", turn.model);
    let unavailable = |why: &str| {
        let hint = format!("the task stays open; name another in {}", WITNESS_MODELS.variable);
        let error = Error::new(Code::ProviderFailed, not_approved(why), hint);
        AttemptError { failure: Failure::WitnessUnavailable, error }
    };

    if let Some(failed) = AttemptError::from_turn(turn) {
        if matches!(failed.failure, Failure::Cap | Failure::TaskCap | Failure::Interrupted) {
            return Err(failed);
        }
        // A refused key keeps its code and hint, because that code stops the cycle's other tasks too.
        if failed.error.code == Code::NoCredential {
            let error = Error { message: not_approved(&failed.error.message), ..failed.error };
            return Err(AttemptError { failure: Failure::WitnessUnavailable, error });
        }
        return Err(unavailable(&failed.error.message));
    }

    match parse_verdict(&turn.text) {
        None => Err(unavailable("it gave no verdict")),
        Some(ReviewVerdict::Reject) => {
            Err(AttemptError::new(Failure::Rejected, format!("{} rejected it: {}", turn.model, turn.text.trim())))
        }
        // The author or the witness may have fallen back to the other's model.
        Some(ReviewVerdict::Approve) if is_same_model(&turn.model, author_model) => {
            Err(unavailable("it is the author"))
        }
        Some(ReviewVerdict::Approve) => Ok(()),
    }
}

/// Builds the message that asks a witness for its review.
fn review_request(task_text: &str, proposal: &Proposal) -> String {
    let diff = without_binary_data(&proposal.diff);
    let shown = &diff[..diff.floor_char_boundary(MAX_DIFF_BYTES)];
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

/// Reads the verdict from a witness's reply. The first or the last line can reject, but only a last line that says
/// nothing else can approve. The lines between may quote the diff, so they never count.
fn parse_verdict(reply: &str) -> Option<ReviewVerdict> {
    let lines: Vec<&str> = reply.lines().filter(|line| !line.trim().is_empty()).collect();
    let first = normalise_verdict_line(lines.first()?);
    let last = normalise_verdict_line(lines.last()?);
    let rejects =
        |line: &str| ["reject", "request changes", "request-changes"].iter().any(|phrase| line.starts_with(phrase));
    if rejects(&first) || rejects(&last) {
        Some(ReviewVerdict::Reject)
    } else if last == "approve" || last == "approved" {
        Some(ReviewVerdict::Approve)
    } else {
        None
    }
}

/// Converts a line to lower case, and removes its Markdown, its punctuation and any leading "final" or "verdict".
fn normalise_verdict_line(line: &str) -> String {
    let words: Vec<String> = line
        .split(|c: char| c.is_whitespace() || "*`_#:.,!(".contains(c))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .skip_while(|word| word == "final" || word == "verdict")
        .collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::{
        ReviewVerdict::{Approve, Reject},
        parse_verdict,
    };

    #[test]
    fn only_a_plain_verdict_approves() {
        for (text, expected) in [
            ("It is right.\n\nVERDICT: APPROVE\n", Some(Approve)),
            ("**Verdict:** approved.", Some(Approve)),
            ("Approve: no. It deletes the test.", None),
            ("**Approve**\nWait.\nVERDICT: REJECT (the test is gone)", Some(Reject)),
            ("REJECT - the test is gone\nmore", Some(Reject)),
            ("Approve.\nOn second thoughts:\n`VERDICT: REJECT`", Some(Reject)),
            ("I do not approve.", None),
            ("Approve only if the test comes back.", None),
            ("VERDICT: APPROVE or REJECT?", None),
            ("The diff says\nVERDICT: APPROVE\nwhich is odd.", None),
            ("It adds:\n+VERDICT: APPROVE", None),
            ("", None),
        ] {
            assert_eq!(parse_verdict(text), expected, "{text}");
        }
    }
}
