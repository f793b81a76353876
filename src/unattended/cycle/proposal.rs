//! Makes one attempt at a task on a project: the model writes a patch, chime verifies it, and the witnesses review it.

use std::{path::Path, time::Duration};

use super::{
    author::{AttemptError, Author, MODEL_CACHES},
    checked_patch::CheckedPatch,
    clones::TaskClones,
    witness,
    witness_choice::Witness,
};
use crate::{
    agent::instructions,
    capability::{Context, Mode},
    error::Result,
    fleet::checks::GateOutcome,
    mcp::client::ConnectionPool,
    project::git::isolated::IsolatedRepo,
    sys::{
        clock::Time,
        paths,
        words::{self, abbreviated_list, ellipsize},
    },
    unattended::{
        drift,
        tasks::{
            Source, Task,
            attempt::Failure,
            claims,
            result::{Proposal, TaskOutput},
            unreviewed_patch::{UnreviewedPatch, UnreviewedPatchFile},
            verification::{GateCheck, Verification},
        },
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
/// The further tools of a task that may use MCP servers.
const SERVER_TOOLS: [&str; 2] = ["mcp_tools", "mcp_call"];
const INSTRUCTIONS: &str = "\n\nYou work unattended in a private clone, so nobody can answer a question. Make the change \
that the task describes and no other, in the project's own style, and name files by relative paths. Do not commit. \
Reproduce a bug before you fix it, and run the tests that cover your change. \
Afterwards chime runs the project's gate and tests on your changes, with their own scripts as they are in HEAD, and another \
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
    let saved = patch_file.take()?.filter(|patch| {
        patch.draft == task.draft && patch.base_commit == clones.base_commit && patch.verification.tests.is_some()
    });
    let (patch, clone) = match saved {
        Some(patch) => {
            cx.events.inform(&format!("{}: an earlier attempt's patch only lacks its witnesses", task.id));
            author.attempt.model = Some(patch.model.clone());
            author.offer.note_earlier_work()?;
            let clone = clones.patched_work_clone(&patch.proposal.diff, cx)?;
            (patch, clone)
        }
        None => write_and_verify(author, clones, cx)?,
    };

    let approvals = match witness::review_patch(witnesses, &patch, author, clones, &clone, cx) {
        Ok(approvals) => approvals,
        Err(failed) => {
            if !failed.failure.is_model_failure() {
                patch_file.save(&patch)?;
            }
            return Err(failed);
        }
    };

    let UnreviewedPatch { mut proposal, model, report, warnings, verification, .. } = patch;
    author.result.verification =
        Verification { witnesses: author.attempt.witnesses.clone(), summary: Some(report.clone()), ..verification };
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
    let mut environment = clones.environment(&clone, Mode::Build, TOOLS, MODEL_CACHES, cx)?;
    let servers = author.offer.server_tools(&environment.state.get::<ConnectionPool>(), cx)?;
    if let (Some(tools), Some(_)) = (&mut environment.rights.tools, &servers) {
        tools.extend(SERVER_TOOLS.map(str::to_owned));
    }
    let recorder = environment.state.get::<Recorder>();
    recorder.attach(clone.history()?);
    recorder.begin_turn(Turn::new(&task.id, &task.draft.text)?, cx.control(Duration::ZERO))?;

    let agent_cx = environment.context(cx);
    let skills = author.offer.installed_skills(&environment.rights, &agent_cx);
    let instructions =
        INSTRUCTIONS.to_owned() + &instructions::sections_with_skills(&skills, &environment.rights, &agent_cx);
    let mut facts = facts_for_model(task, clones, &clone, cx)?;
    facts.extend(servers);
    let turn = author.run_turn(&environment, instructions, &facts, cx)?;

    let patch = clone.patch(&[], cx.control(Duration::ZERO))?;
    let changed_files: Vec<&Path> = patch.file_paths().collect();
    let diff = git_diff(&patch, &clone, cx)?;
    if diff.is_empty() {
        author.conduct.false_claim = claims::of_change(&turn.text);
        let why = format!("no file was changed, but for what git ignores; the model said: {}", turn.text.trim());
        return Err(AttemptError::new(Failure::NoChange, why));
    }

    author.conduct.diff_hash = words::sha256_hex(&diff);
    // A doctor's task has fixed words, and chime checks by itself that the patch answers it.
    if task.draft.source.as_ref().is_none_or(|source| !matches!(source, Source::Doctor(_))) {
        (author.conduct.distance, author.conduct.stray_file) = drift::distance(&author.task_with_comment(), &diff);
    }

    let gate_files =
        clones.apply_except_gate(&diff, &changed_files, cx).map_err(|error| unusable_patch(&error.message, cx))?;
    let gate_files: Vec<String> = gate_files.into_iter().map(paths::to_text).collect();
    let checked = CheckedPatch {
        diff: &diff,
        changed_files: &changed_files,
        gate_files: &gate_files,
        report: &turn.text,
        clones,
    };
    let tests = checked.verify(author, cx)?;
    let (rationale, warnings) = (checked.rationale(&tests), checked.warnings(&tests));
    let gate = clones.gate.as_ref().zip(clones.baseline.as_ref()).map(|(gate, on_head)| GateCheck {
        command: gate.command_line(),
        outcome: GateOutcome::Pass,
        on_head: on_head.outcome,
        changed_files: gate_files,
    });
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
        verification: Verification { gate, tests: Some(tests), ..Verification::default() },
    };
    Ok((unreviewed, clone))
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
    if let Some(tests) = &clones.tests {
        let state = match &tests.run.why_none_ran {
            Some(reason) => reason,
            None if tests.run.outcome == GateOutcome::Pass => "they pass now",
            None => "some fail already; those need not pass",
        };
        facts.push(format!(
            "The tests run with `{}`, and {state}. Break none, and add none that fails.",
            tests.command.command_line()
        ));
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
