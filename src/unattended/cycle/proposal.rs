//! Makes one attempt at a task on a project: the model writes a patch, chime verifies it, and the witnesses review it.

use std::{path::Path, time::Duration};

use super::{
    author::{AttemptError, Author, MODEL_CACHES},
    check_coverage,
    clones::TaskClones,
    witness::{self, Witness},
};
use crate::{
    agent::instructions,
    capability::{Context, Mode},
    error::Result,
    fleet::{checks::GateOutcome, review::FileRole},
    project::git::isolated::IsolatedRepo,
    sys::{
        clock::Time,
        paths,
        words::{abbreviated_list, ellipsize},
    },
    unattended::tasks::{
        Task,
        attempt::Failure,
        result::{Proposal, TaskOutput},
        unreviewed_patch::{UnreviewedPatch, UnreviewedPatchFile},
    },
    workspace::snapshot::{Patch, ProjectCopy, Recorder, Turn},
};

const TOOLS: &[&str] = &[
    "file_read",
    "file_write",
    "file_replace",
    "file_insert",
    "file_find",
    "file_grep",
    "index_search",
    "shell",
    "todo",
    "shell_output",
    "shell_stop",
    "wiki_search",
    "wiki_show",
    "web_fetch",
    "mutations_propose",
];
const INSTRUCTIONS: &str = "\n\nYou work unattended in a private clone, so nobody can answer a question. Make the change \
that the task describes and no other, in the project's own style, and name files by relative paths. Do not commit. \
Reproduce a bug before you fix it, and run the tests that cover your change. \
Afterwards chime runs the project's gate on your changes, with the gate's own scripts as they are in HEAD, and another \
model reviews the diff. Do not weaken a test to pass. If you notice other work that is worth doing, leave it, and suggest \
it with mutations_propose. End with a few lines on what you changed and why, which the person will read.";
/// The most characters of the task, and of the model's report, that go into a proposal's rationale.
const MAX_QUOTED_CHARS: usize = 4000;

/// Makes one attempt, and returns the approved proposal. A patch that an earlier attempt saved is reviewed without
/// being written again, provided that the task and HEAD are unchanged.
pub fn attempt(
    author: &mut Author,
    witnesses: &[Witness],
    clones: &TaskClones,
    cx: &Context,
) -> Result<TaskOutput, AttemptError> {
    let task = author.task;
    let patch_file = UnreviewedPatchFile::for_task(&task.id, cx.settings)?;
    let saved = patch_file.take()?.filter(|patch| patch.draft == task.draft && patch.base_commit == clones.base_commit);
    let (patch, clone) = match saved {
        Some(patch) => {
            cx.events.inform(&format!("{}: an earlier attempt's patch only lacks its witnesses", task.id));
            author.attempt.model = Some(patch.model.clone());
            let clone = clones.patched_work_clone(&patch.proposal.diff, cx)?;
            (patch, clone)
        }
        None => write_and_verify(author, clones, cx)?,
    };

    let approvals = match witness::review(witnesses, &patch, author, clones, &clone, cx) {
        Ok(approvals) => approvals,
        Err(failed) => {
            if !failed.failure.is_model_failure() {
                patch_file.save(&patch)?;
            }
            return Err(failed);
        }
    };

    let UnreviewedPatch { mut proposal, model, report, warnings, .. } = patch;
    // The model's report is quoted, so that none of its lines can be mistaken for one of chime's.
    let report = report.lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n");
    let text = ellipsize(&task.draft.text, MAX_QUOTED_CHARS);
    let evidence = proposal.rationale;
    proposal.rationale = format!(
        "Task {}: {text}\n\n{evidence}\nWitnesses: {approvals}\nAuthor: {model}, which says:\n{report}",
        task.id
    );
    proposal.created_at = Time::now()?.format_millis();
    proposal.seal().map_err(|error| unusable_patch(&error.message, cx))?;
    author.result.warnings = warnings;
    Ok(TaskOutput::Proposal(proposal))
}

/// Builds the failure for changes that cannot become a proposal. If the cycle has been cancelled, that is the likely
/// cause, and is reported instead.
fn unusable_patch(why: &str, cx: &Context) -> AttemptError {
    if let Err(interruption) = cx.cancel.check() {
        return interruption.into();
    }
    AttemptError::new(Failure::CheckFailed, format!("the changes make no usable proposal: {why}"))
}

/// Has the model write a patch in a fresh work clone, and verifies it. Returns the patch and that clone.
fn write_and_verify(
    author: &mut Author,
    clones: &TaskClones,
    cx: &Context,
) -> Result<(UnreviewedPatch, ProjectCopy), AttemptError> {
    let task = author.task;
    let clone = clones.fresh_work_clone(cx)?;
    let environment = clones.environment(&clone, Mode::Build, TOOLS, MODEL_CACHES, cx)?;
    let recorder = environment.state.get::<Recorder>();
    recorder.attach(clone.history()?);
    recorder.begin_turn(Turn::new(&task.id, &task.draft.text)?, cx.control(Duration::ZERO))?;

    let instructions =
        INSTRUCTIONS.to_owned() + &instructions::all_sections(&environment.rights, &environment.context(cx));
    let facts = facts_for_model(task, clones, &clone, cx)?;
    let turn = author.run_turn(&environment, instructions, &facts, cx)?;

    let patch = clone.patch(&[], cx.control(Duration::ZERO))?;
    let changed_files: Vec<&Path> = patch.file_paths().collect();
    let diff = git_diff(&patch, &clone, cx)?;
    if diff.is_empty() {
        let why = format!("no file was changed, but for what git ignores; the model said: {}", turn.text.trim());
        return Err(AttemptError::new(Failure::NoChange, why));
    }

    let gate_files = verify(task, &diff, &changed_files, clones, cx)?;
    let (rationale, warnings) = describe_verification(clones, &changed_files, &gate_files);
    let proposal = Proposal {
        to: clones.project.name.clone(),
        title: task.draft.title(),
        rationale,
        files: patch.files(),
        diff,
        created_at: String::new(),
    };
    // A proposal that cannot be sealed fails here, before any witness is paid to review it.
    proposal.seal().map_err(|error| unusable_patch(&error.message, cx))?;

    let unreviewed = UnreviewedPatch {
        draft: task.draft.clone(),
        base_commit: clones.base_commit.clone(),
        proposal,
        report: ellipsize(turn.text.trim(), MAX_QUOTED_CHARS),
        model: turn.model,
        warnings,
    };
    Ok((unreviewed, clone))
}

/// Verifies `diff` in the clean clone, and returns the changed files that define the gate. The gate must pass both with
/// HEAD's version of those files and with the patch's.
fn verify(
    task: &Task,
    diff: &str,
    changed_files: &[&Path],
    clones: &TaskClones,
    cx: &Context,
) -> Result<Vec<String>, AttemptError> {
    let gate_files =
        clones.apply_except_gate(diff, changed_files, cx).map_err(|error| unusable_patch(&error.message, cx))?;
    let gate_files: Vec<String> = gate_files.into_iter().map(paths::to_text).collect();
    if let Some(finding) = clones.remaining_finding(task, cx)? {
        let why = format!("the doctor still finds `{}`: {}. {}", finding.id, finding.title, finding.advice);
        return Err(AttemptError::new(Failure::FindingRemains, why));
    }

    if gate_files.is_empty() {
        require_gate_passes("", clones, cx)?;
    } else {
        let names = abbreviated_list(&gate_files);
        require_gate_passes(&format!("with {names} taken from HEAD, "), clones, cx)?;
        clones.apply_whole_patch(diff, cx)?;
        require_gate_passes(&format!("with the changes to {names}, "), clones, cx)?;
    }
    Ok(gate_files)
}

/// Runs the gate in the clean clone. If it fails, the error's message starts with `prefix`.
fn require_gate_passes(prefix: &str, clones: &TaskClones, cx: &Context) -> Result<(), AttemptError> {
    match clones.gate_failure(cx)? {
        Some(failure) => Err(AttemptError::new(Failure::CheckFailed, format!("{prefix}{failure}"))),
        None => Ok(()),
    }
}

/// Returns what the model is told besides the task: the project's folder, the gate's state, and any doctor finding.
fn facts_for_model(task: &Task, clones: &TaskClones, clone: &ProjectCopy, cx: &Context) -> Result<Vec<String>> {
    let mut facts = Vec::new();
    let subfolder = clones.project_subfolder();
    if subfolder != Path::new("") {
        facts.push(format!("The project is the folder {}/ of this repository.", subfolder.display()));
    }
    if let Some(gate) = &clones.gate
        && let Some(run) = &clones.baseline
    {
        facts.push(match run.outcome {
            GateOutcome::Pass => format!("The gate is `{}`, and it passes now.", gate.command_line()),
            _ => format!(
                "The gate is `{}`. It must pass, and now it fails:\n{}",
                gate.command_line(),
                run.tail.join("\n")
            ),
        });
    }
    if let Some(finding) = clones.finding(task, clone, cx)? {
        let fix = finding.fix.map(|fix| format!(" As a bare start it suggests: {fix}")).unwrap_or_default();
        facts.push(format!("chime's doctor must no longer find this: {}. {}{fix}", finding.title, finding.advice));
    }
    Ok(facts)
}

/// Formats `patch` as a git diff. A ledger entry holds only UTF-8, so a file in any other encoding becomes a binary
/// hunk.
fn git_diff(patch: &Patch, clone: &ProjectCopy, cx: &Context) -> Result<String, AttemptError> {
    let skipped = patch.unrecorded_files();
    if !skipped.is_empty() {
        return Err(unusable_patch(&format!("{} cannot be read, or is over 16 MiB", abbreviated_list(&skipped)), cx));
    }
    let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
    let files: Vec<&Path> = patch.file_paths().collect();
    let bytes = git.diff(&files, &patch.non_utf8_text_files()?).map_err(|error| unusable_patch(&error.message, cx))?;
    // The cause is not kept, because it holds the whole diff, which may contain a secret.
    String::from_utf8(bytes).map_err(|_| unusable_patch("the diff is not UTF-8", cx))
}

/// Describes what chime checked. Returns the text for the proposal's rationale, and warnings about the parts of it that
/// the user should not miss.
fn describe_verification(clones: &TaskClones, changed_files: &[&Path], gate_files: &[String]) -> (String, Vec<String>) {
    let names = changed_files.iter().map(|file| paths::to_text(file));
    let is_test = |name: &String| FileRole::from_path(name) == FileRole::Test;
    let is_configuration =
        |name: &String| gate_files.contains(name) || (!is_test(name) && FileRole::is_configuration(name));
    let tests: Vec<String> = names.clone().filter(is_test).collect();
    let configuration: Vec<String> = names.filter(is_configuration).collect();

    let gate = if let Some(gate) = &clones.gate
        && let Some(baseline) = &clones.baseline
    {
        let on_head = if baseline.outcome == GateOutcome::Pass { "passed too" } else { "failed" };
        format!("`{}` passed in the sandbox; on the base commit it {on_head}", gate.command_line())
    } else {
        "none. The project has no gate, so nothing was run".to_owned()
    };
    let linked = clones.linked_dependencies();
    let link_warning = (clones.gate.is_some() && !linked.is_empty()).then(|| {
        format!(
            "{} links to your checkout's code or has a copy of it, so the gate may have run that and not the patch",
            list_names(&linked)
        )
    });

    let mut rationale = format!("Base commit: {}\nGate: {gate}.", clones.base_commit);
    if !gate_files.is_empty() {
        rationale += "\nIt passed with the base commit's and with the new version of these, which define it: ";
        rationale += &list_names(gate_files);
    }
    if let Some(warning) = &link_warning {
        rationale += &format!("\nWarning: {warning}.");
    }
    rationale += &format!("\nChanged test files: {}", list_names(&tests));
    rationale += &format!("\nChanged configuration files: {}", list_names(&configuration));

    let mut warnings = Vec::new();
    warnings.extend(link_warning);
    if clones.gate.is_none() {
        warnings.push(format!("HEAD has no gate, so nothing was run; {}", check_coverage::NO_GATE_HINT));
    }
    if !gate_files.is_empty() {
        warnings.push(format!("it changes the gate: {}", abbreviated_list(gate_files)));
    }
    if !tests.is_empty() {
        warnings.push(format!("it changes tests: {}", abbreviated_list(&tests)));
    }
    (rationale, warnings)
}

/// Joins file names with commas. They are escaped, so that a name with a newline cannot add a line to the rationale.
fn list_names(names: &[String]) -> String {
    if names.is_empty() {
        return "none".to_owned();
    }
    names.iter().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
}
