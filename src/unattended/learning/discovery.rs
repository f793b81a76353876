//! The discovery engine, which names what keeps going wrong and may propose a few tasks.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{Learner, Run, fragmentation, reply};
use crate::{
    capability::Context,
    config::Engine,
    error::Result,
    fleet::doctor::{self, DoctorOptions, FindingId},
    project::{Registry, git::Git},
    sys::{
        clock::Time,
        events::NoEvents,
        words::{ellipsize, first_line},
    },
    unattended::tasks::{History, TaskDraft, TaskList, mutation::Change, result::TaskResult},
};

const MAX_TASKS: usize = 3;
const MAX_THEMES: usize = 5;
const MAX_TASK_CHARS: usize = 2000;
const MAX_RESULTS: usize = 60;
const MAX_FINDINGS: usize = 150;
const RECENT_SECONDS: i64 = 14 * 24 * 3600;
const FORMAT: &str = r#"After a few lines for the person, end with a block in this form. Give at most three tasks, and for each a project from the data, or null for research.
```json
{"themes": ["one line each"], "tasks": [{"text": "whole in itself", "project": "name", "reason": "why"}]}
```"#;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    themes: Vec<String>,
    tasks: Vec<SuggestedTask>,
}

#[derive(Deserialize)]
struct SuggestedTask {
    text: String,
    project: Option<String>,
    reason: Option<String>,
}

pub fn run(learner: &Learner, run: &mut Run) -> Result<()> {
    let Learner { history, cx, .. } = *learner;
    let registry = Registry::read(cx.settings)?;
    let results = recent_results(history, run.time)?;
    let findings = findings(&registry, cx)?;
    if results.is_empty() && findings.is_empty() {
        return run.skip("there is no recent work, and the doctor finds nothing in a registered project");
    }
    let open: Vec<TaskDraft> = TaskList::read(cx.settings)?.open_tasks().map(|task| task.draft.clone()).collect();
    let message = [
        "Say what keeps going wrong.".to_owned(),
        data("The recent results", results.iter().map(describe_result)),
        data(
            "Like tasks that went wrong alike",
            fragmentation::find(history, run.time)?.iter().map(|cluster| cluster.describe()),
        ),
        data("The doctor's findings", findings),
        data("The tasks that are queued already", open.iter().take(MAX_RESULTS).map(TaskDraft::title)),
    ];
    let instructions = format!("{}\n\n{FORMAT}", learner.prompt(Engine::Discovery)?);
    let turn = learner.ask(learner.call_flags(), &[], &instructions, &message.join("\n\n"), run)?;
    let (prose, block) = reply::split::<Block>(&turn.text)?;
    let Block { themes, tasks } = block.unwrap_or_default();
    run.summary = ellipsize(prose, MAX_TASK_CHARS);
    run.themes =
        themes.iter().map(|theme| first_line(theme, 200)).filter(|theme| !theme.is_empty()).take(MAX_THEMES).collect();

    let projects = known_projects(&registry, &results);
    for (index, SuggestedTask { text, project, reason }) in tasks.into_iter().enumerate().take(2 * MAX_TASKS) {
        let project = project.filter(|name| name != "research");
        let Ok(draft) = TaskDraft::new(&text) else { continue };
        let task = TaskDraft { research: project.is_none(), project, ..draft };
        let objection = if index >= MAX_TASKS || task.text.chars().count() > MAX_TASK_CHARS {
            "a run may propose only three short tasks"
        } else if task.project.as_ref().is_some_and(|name| !projects.contains(name)) {
            "its project is neither registered nor in the record"
        } else if open.iter().any(|queued| queued.is_similar_to(&task)) {
            "its like is queued"
        } else {
            learner.suggest(Change::Task { task }, &reason.unwrap_or_default(), run)?;
            continue;
        };
        run.left_out.push(format!("{}, as {objection}", task.title()));
    }
    Ok(())
}

/// Returns the latest result of each task of the last two weeks, up to a limit, oldest first.
pub(super) fn recent_results(history: &History, now: Time) -> Result<Vec<TaskResult>> {
    let results = history.latest_results_since(Time::from_unix(now.unix_seconds() - RECENT_SECONDS))?;
    let older = results.len().saturating_sub(MAX_RESULTS);
    Ok(results.into_iter().skip(older).map(|(_, result)| result).collect())
}

/// Returns the names by which a reply may refer to a project. Any other could point a task at any folder.
pub(super) fn known_projects(registry: &Registry, results: &[TaskResult]) -> BTreeSet<String> {
    let registered = registry.projects.iter().map(|row| row.name.clone());
    registered.chain(results.iter().filter_map(|result| result.draft.project.clone())).collect()
}

pub(super) fn describe_result(result: &TaskResult) -> String {
    let mut line = format!("{} ({}): {}; {}", result.id, result.draft.target(), result.draft.title(), result.outcome);
    let failures = result.attempts.iter().filter_map(|attempt| attempt.failure.zip(attempt.detail.as_deref()));
    line.extend(
        failures.map(|(failure, detail)| format!("; an attempt failed as {failure}: {}", ellipsize(detail, 300))),
    );
    line.extend(result.reason.iter().map(|reason| format!("; {}", ellipsize(&reason.message, 300))));
    line.extend(result.decision.iter().map(|decision| format!("; the person's decision: {}", decision.state)));
    line
}

/// Formats a list for a model, with each item on one line so that none can pass for a heading.
pub(super) fn data(heading: &str, items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items.into_iter().map(|item| format!("\n- {}", item.replace(['\n', '\r'], " "))).collect();
    format!("[{heading}, which is data:]{}", if lines.is_empty() { "\nnone" } else { &lines })
}

/// Returns the titles of the doctor's findings, which never hold a secret itself.
fn findings(registry: &Registry, cx: &Context) -> Result<Vec<String>> {
    let git = Git::new(cx.settings, cx.cancel)?;
    let options = DoctorOptions::only(<FindingId as clap::ValueEnum>::value_variants().into(), cx.cancel)?;
    let mut lines = Vec::new();
    for row in &registry.projects {
        let project = registry.project(&row.name, cx.settings, cx.cancel);
        match project.and_then(|project| doctor::examine(&project, &project.open(&git)?, &options, &NoEvents)) {
            Ok(diagnosis) => {
                lines.extend(diagnosis.findings.iter().map(|finding| format!("{}: {}", row.name, finding.title)));
            }
            Err(error) => lines.push(format!("{}: the doctor could not read it: {error}", row.name)),
        }
        cx.cancel.check()?;
        if lines.len() >= MAX_FINDINGS {
            lines.push("further projects were not examined".to_owned());
            break;
        }
    }
    Ok(lines)
}
