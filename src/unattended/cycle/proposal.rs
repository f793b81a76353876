//! One attempt at a project's task: the model's turn, and then everything that its word is not enough for.

use std::{path::Path, time::Duration};

use super::{
    author::{AttemptError, Author},
    check_coverage,
    clones::TaskClones,
    witness::{self, Witness},
};
use crate::{
    agent::instructions,
    capability::{Context, Mode},
    error::Result,
    fleet::{checks::Outcome, review::Role},
    project::git::isolated::IsolatedRepo,
    sys::{
        clock::Time,
        paths,
        words::{shortened, some_of},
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
    "request_network_access",
    "wiki_search",
    "wiki_show",
    "web_fetch",
    "mutations_propose",
];
const INSTRUCTIONS: &str = "\n\nYou work unattended in a private clone, so nobody can answer a question. Make the change \
that the task describes and no other, in the project's own style, and name files by relative paths. Do not commit. \
Afterwards chime runs the project's gate on your changes, with the gate's own scripts as they are in HEAD, and another \
model reviews the diff. Do not weaken a test to pass. If you notice other work that is worth doing, leave it, and suggest \
it with mutations_propose. End with a few lines on what you changed and why, which the person will read.";
const REPORT_CHARS: usize = 4000;

pub fn make(
    author: &mut Author,
    witnesses: &[Witness],
    site: &TaskClones,
    cx: &Context,
) -> Result<TaskOutput, AttemptError> {
    let (task, shelf) = (author.task, UnreviewedPatchFile::of(&author.task.id, cx.settings)?);
    let (verified, clone) = match shelf.take()?.filter(|it| it.wish == task.draft && it.base_commit == site.base_commit)
    {
        Some(verified) => {
            cx.events.inform(&format!("{}: an earlier attempt's patch only lacks its witnesses", task.id));
            author.attempt.model = Some(verified.model.clone());
            let clone = site.clone_with(&verified.proposal.diff, cx)?;
            (verified, clone)
        }
        None => write_and_verify(author, site, cx)?,
    };
    let approvals = witness::hear(witnesses, &verified, author, (site, &clone), cx).or_else(|setback| {
        if !setback.failure.is_of_ability() {
            shelf.keep(&verified)?;
        }
        Err(setback)
    })?;
    let UnreviewedPatch { mut proposal, model, report, warnings, .. } = verified;
    // So that none of its lines can pass for one of chime's.
    let report = Vec::from_iter(report.lines().map(|line| format!("> {line}"))).join("\n");
    let (text, evidence) = (shortened(&task.draft.text, REPORT_CHARS), proposal.rationale);
    proposal.rationale = format!(
        "Task {}: {text}\n\n{evidence}\nWitnesses: {approvals}\nAuthor: {model}, which says:\n{report}",
        task.id
    );
    proposal.created_at = Time::now()?.with_millis();
    proposal.seal().map_err(|error| unfit(&error.message, cx))?;
    author.result.warnings = warnings;
    Ok(TaskOutput::Proposal(proposal))
}

fn unfit(why: &str, cx: &Context) -> AttemptError {
    let unfit = || AttemptError::new(Failure::CheckFailed, format!("the changes make no usable proposal: {why}"));
    cx.cancel.check().map_or_else(AttemptError::from, |()| unfit())
}

fn write_and_verify(
    author: &mut Author,
    site: &TaskClones,
    cx: &Context,
) -> Result<(UnreviewedPatch, ProjectCopy), AttemptError> {
    let (task, clone) = (author.task, site.fresh_clone(cx)?);
    let desk = site.desk(&clone, Mode::Build, TOOLS, "work", cx)?;
    let recorder = desk.state.get::<Recorder>();
    recorder.attach(clone.history()?);
    recorder.begin(Turn::new(&task.id, &task.draft.text)?, cx.control(Duration::ZERO))?;
    let instructions = INSTRUCTIONS.to_owned() + &instructions::all(&desk.rights, &desk.context(cx));
    let turn = author.work(&desk, instructions, &facts(author, site, &clone, cx)?, cx)?;
    let patch = clone.patch(&[], cx.control(Duration::ZERO))?;
    let (paths, diff) = (Vec::from_iter(patch.file_paths()), diff(&patch, &clone, cx)?);
    if diff.is_empty() {
        let why = format!("no file was changed, but for what git ignores; the model said: {}", turn.text.trim());
        return Err(AttemptError::new(Failure::NoChange, why));
    }
    let from_head = verify(task, &diff, &paths, site, cx)?;
    let (rationale, warnings) = evidence(site, &paths, &from_head);
    let (to, title, files) = (site.project.name.clone(), task.draft.title(), patch.files());
    let proposal = Proposal { to, title, rationale, files, diff, created_at: String::new() };
    proposal.seal().map_err(|error| unfit(&error.message, cx))?;
    let (wish, base_commit, report) =
        (task.draft.clone(), site.base_commit.clone(), shortened(turn.text.trim(), REPORT_CHARS));
    Ok((UnreviewedPatch { wish, base_commit, proposal, model: turn.model, report, warnings }, clone))
}

/// Gives the changed files that define the gate. It must pass with HEAD's version of those, and with the patch's.
fn verify(
    task: &Task,
    diff: &str,
    paths: &[&Path],
    site: &TaskClones,
    cx: &Context,
) -> Result<Vec<String>, AttemptError> {
    let from_head = site.lay_out(diff, paths, cx).map_err(|error| unfit(&error.message, cx))?;
    let from_head = Vec::from_iter(from_head.into_iter().map(paths::text));
    if let Some(finding) = site.remaining_finding(task, cx)? {
        let why = format!("the doctor still finds `{}`: {}. {}", finding.id, finding.title, finding.advice);
        return Err(AttemptError::new(Failure::FindingRemains, why));
    }
    let pass = |how: String| {
        site.fault(cx)?.map_or(Ok(()), |fault| Err(AttemptError::new(Failure::CheckFailed, how + &fault)))
    };
    if from_head.is_empty() {
        return pass(String::new()).map(|()| from_head);
    }
    pass(format!("with {} taken from HEAD, ", some_of(&from_head)))?;
    site.lay_out_whole(diff, cx)?;
    pass(format!("with the changes to {}, ", some_of(&from_head))).map(|()| from_head)
}

fn facts(author: &Author, site: &TaskClones, clone: &ProjectCopy, cx: &Context) -> Result<Vec<String>> {
    let inner = Some(site.inner()).filter(|inner| *inner != Path::new(""));
    let place = inner.map(|inner| format!("The project is the folder {}/ of this repository.", inner.display()));
    let gate = site.gate.as_ref().zip(site.baseline.as_ref()).map(|(gate, run)| match run.outcome {
        Outcome::Pass => format!("The gate is `{}`, and it passes now.", gate.display()),
        _ => format!("The gate is `{}`. It must pass, and now it fails:\n{}", gate.display(), run.tail.join("\n")),
    });
    let finding = site.finding(author.task, clone, cx)?.map(|finding| {
        let fix = finding.fix.map(|fix| format!(" As a bare start it suggests: {fix}")).unwrap_or_default();
        format!("chime's doctor must no longer find this: {}. {}{fix}", finding.title, finding.advice)
    });
    Ok([place, gate, finding].into_iter().flatten().collect())
}

/// An entry holds only UTF-8, so any other file goes in as a binary hunk.
fn diff(patch: &Patch, clone: &ProjectCopy, cx: &Context) -> Result<String, AttemptError> {
    if let too_large @ [_, ..] = &patch.left_out()[..] {
        return Err(unfit(&format!("{} cannot be read, or is over 16 MiB", some_of(too_large)), cx));
    }
    let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
    let bytes = git.diff(&Vec::from_iter(patch.file_paths()), &patch.in_other_encodings()?);
    String::from_utf8(bytes.map_err(|error| unfit(&error.message, cx))?).map_err(|_| unfit("the diff is not UTF-8", cx))
}

/// For the proposal's rationale, and what of that the person should not miss.
fn evidence(site: &TaskClones, files: &[&Path], from_head: &[String]) -> (String, Vec<String>) {
    let list = |names: Vec<String>| {
        let names = Vec::from_iter(names.iter().map(|name| name.escape_debug().to_string()));
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    };
    let names = || files.iter().map(|file| paths::text(file));
    let is_test = |name: &String| Role::of(name) == Role::Test;
    let is_configuration = |name: &String| from_head.contains(name) || !is_test(name) && Role::configures(name);
    let gate = match site.gate.as_ref().zip(site.baseline.as_ref()) {
        None => "none. The project has no gate, so nothing was run".to_owned(),
        Some((gate, before)) => format!(
            "`{}` passed in the sandbox; on the base commit it {}",
            gate.display(),
            if before.outcome == Outcome::Pass { "passed too" } else { "failed" }
        ),
    };
    let unjudged = (!from_head.is_empty()).then(|| {
        format!(
            "\nIt passed with the base commit's and with the new version of these, which define it: {}",
            list(from_head.to_vec())
        )
    });
    let tests = Vec::from_iter(names().filter(is_test));
    let doubt = Some(site.backlinks()).filter(|folders| site.gate.is_some() && !folders.is_empty()).map(|folders| {
        format!(
            "{} links to your checkout's code or has a copy of it, so the gate may have run that and not the patch",
            list(folders)
        )
    });
    let warnings = [
        doubt.clone(),
        site.gate.is_none().then(|| format!("HEAD has no gate, so nothing was run; {}", check_coverage::REMEDY)),
        (!from_head.is_empty()).then(|| format!("it changes the gate: {}", some_of(from_head))),
        (!tests.is_empty()).then(|| format!("it changes tests: {}", some_of(&tests))),
    ];
    let rationale = format!(
        "Base commit: {}\nGate: {gate}.{}{}\nChanged test files: {}\nChanged configuration files: {}",
        site.base_commit,
        unjudged.unwrap_or_default(),
        doubt.map(|doubt| format!("\nWarning: {doubt}.")).unwrap_or_default(),
        list(tests),
        list(names().filter(is_configuration).collect()),
    );
    (rationale, warnings.into_iter().flatten().collect())
}
