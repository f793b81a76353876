//! One attempt at a project's task: the model's turn, and then everything that its word is not enough for.

use std::{path::Path, time::Duration};

use super::{
    author::{Author, Setback},
    site::Site,
    witness::{self, Witness},
};
use crate::{
    agent::instructions,
    capability::{Context, Mode},
    checks::Outcome,
    error::Result,
    git::private::Private,
    mind::{
        attempt::Failure,
        result::{Product, Proposal},
    },
    review::Role,
    snapshot::{Copy, Patch, Recorder, Turn},
    sys::{
        clock::Time,
        paths,
        words::{shortened, some_of},
    },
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

pub fn make(author: &mut Author, witnesses: &[Witness], site: &Site, cx: &Context) -> Result<Product, Setback> {
    let (task, clone) = (author.task, site.fresh_clone(cx)?);
    let desk = site.desk(&clone, Mode::Build, TOOLS, "work", cx)?;
    let recorder = desk.kept.get::<Recorder>();
    recorder.attach(clone.history()?);
    recorder.begin(Turn::new(&task.id, &task.wish.text)?)?;
    let instructions = INSTRUCTIONS.to_owned() + &instructions::all(&desk.rights, &desk.context(cx));
    let turn = author.work(&desk, instructions, &facts(author, site, &clone, cx)?, cx)?;

    let patch = clone.patch(&[], cx.work(Duration::ZERO))?;
    let (paths, diff) = (Vec::from_iter(patch.file_paths()), diff(&patch, &clone, cx)?);
    if diff.is_empty() {
        let why = format!("no file was changed, but for what git ignores; the model said: {}", turn.text.trim());
        return Err(Setback::new(Failure::NoChange, why));
    }
    let unfit = |error: crate::error::Error| match cx.cancel.check() {
        Ok(()) => Setback::new(Failure::CheckFailed, format!("the changes make no usable proposal: {error}")),
        Err(interrupted) => interrupted.into(),
    };
    let from_head = Vec::from_iter(site.lay_out(&diff, &paths, cx).map_err(unfit)?.into_iter().map(paths::text));
    if let Some(finding) = site.remaining_finding(task, cx)? {
        let why = format!("the doctor still finds `{}`: {}. {}", finding.id, finding.title, finding.advice);
        return Err(Setback::new(Failure::FindingRemains, why));
    }
    let gate = site.gate.as_ref().map(|gate| gate.display()).unwrap_or_default();
    if let Some(run) = site.verify(cx)?.filter(|run| run.outcome != Outcome::Pass) {
        let ignored = (!from_head.is_empty()).then(|| format!(", with {} taken from HEAD", some_of(&from_head)));
        let why = format!("the gate `{gate}`: {}{}\n{}", run.outcome, ignored.unwrap_or_default(), run.tail.join("\n"));
        return Err(Setback::new(Failure::CheckFailed, why));
    }

    let mut proposal = Proposal {
        to: site.project.name.clone(),
        title: task.wish.title(),
        rationale: evidence(site, &paths, &from_head),
        files: patch.files(),
        diff,
        created_at: Time::now()?.with_millis(),
    };
    proposal.seal().map_err(unfit)?;
    let approvals = witness::hear(witnesses, &proposal, author, &turn, (site, &clone), cx)?;
    proposal.rationale = format!(
        "Task {}: {}\n\n{}\nWitnesses: {approvals}\nAuthor: {}, which says:\n{}",
        task.id,
        shortened(&task.wish.text, REPORT_CHARS),
        proposal.rationale,
        turn.model,
        // So that none of its lines can pass for one of chime's.
        Vec::from_iter(shortened(turn.text.trim(), REPORT_CHARS).lines().map(|line| format!("> {line}"))).join("\n"),
    );
    proposal.seal().map_err(unfit).map(|_| Product::Proposal(proposal))
}

fn facts(author: &Author, site: &Site, clone: &Copy, cx: &Context) -> Result<Vec<String>> {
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
fn diff(patch: &Patch, clone: &Copy, cx: &Context) -> Result<String, Setback> {
    let unfit = |why: String| Setback::new(Failure::CheckFailed, format!("the changes make no usable proposal: {why}"));
    if let too_large @ [_, ..] = &patch.left_out()[..] {
        return Err(unfit(format!("{} cannot be read, or is over 16 MiB", some_of(too_large))));
    }
    let git = Private { root: &clone.root, cancel: cx.cancel };
    let bytes = git.diff(&Vec::from_iter(patch.file_paths()), &patch.in_other_encodings()?);
    cx.cancel.check()?;
    String::from_utf8(bytes.map_err(|error| unfit(error.message))?).map_err(|_| unfit("the diff is not UTF-8".into()))
}

fn evidence(site: &Site, files: &[&Path], from_head: &[String]) -> String {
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
            "\nThe gate ran with the base commit's own, so these changes are untested: {}",
            list(from_head.to_vec())
        )
    });
    format!(
        "Base commit: {}\nGate: {gate}.{}\nChanged test files: {}\nChanged configuration files: {}",
        site.base_commit,
        unjudged.unwrap_or_default(),
        list(names().filter(is_test).collect()),
        list(names().filter(is_configuration).collect()),
    )
}
