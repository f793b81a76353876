//! The discovery engine, which names what keeps going wrong and may propose a few tasks.

use serde::Deserialize;

use super::{
    Learner, Run, fragmentation,
    input::{MAX_RESULTS, data, describe_result, known_projects, recent_results},
    learner::Question,
    reply,
};
use crate::{
    capability::Context,
    config::Engine,
    error::Result,
    fleet::doctor::{self, DoctorOptions, FindingId},
    project::{Registry, git::Git},
    sys::{
        events::NoEvents,
        words::{ellipsize, first_line},
    },
    unattended::tasks::{TaskDraft, TaskList, mutation::Change},
};

const MAX_TASKS: usize = 3;
const MAX_THEMES: usize = 5;
const MAX_TASK_CHARS: usize = 2000;
const MAX_FINDINGS: usize = 150;
const FORMAT: &str = r#"After a few lines for the person, end with a block in this form. Give at most three tasks, and for each a project from the data, or null for research.
```json
{"themes": ["one line each"], "tasks": [{"text": "whole in itself", "project": "name", "reason": "why"}]}
```"#;

#[derive(Default, Deserialize)]
struct Block {
    themes: Option<Vec<String>>,
    tasks: Option<Vec<SuggestedTask>>,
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
        run.skip("there is no recent work, and the doctor finds nothing in a registered project");
        return Ok(());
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
    let turn = learner.ask(Question::new(learner.call_flags(), &instructions, &message.join("\n\n")), run)?;
    let (prose, block) = reply::split::<Block>(&turn.text)?;
    let Block { themes, tasks } = block.unwrap_or_default();
    run.summary = ellipsize(prose, MAX_TASK_CHARS);
    run.themes = themes
        .iter()
        .flatten()
        .map(|theme| first_line(theme, 200))
        .filter(|theme| !theme.is_empty())
        .take(MAX_THEMES)
        .collect();

    let projects = known_projects(&registry, &results);
    for (index, SuggestedTask { text, project, reason }) in tasks.into_iter().flatten().enumerate().take(2 * MAX_TASKS)
    {
        let project = project.filter(|name| name != "research");
        let Ok(draft) = TaskDraft::new(&text) else { continue };
        let task = TaskDraft { research: project.is_none(), project, ..draft };
        let objection = if index >= MAX_TASKS || task.text.chars().count() > MAX_TASK_CHARS {
            Some("a run may propose only three short tasks")
        } else if task.project.as_ref().is_some_and(|name| !projects.contains(name)) {
            Some("its project is neither registered nor in the record")
        } else {
            open.iter().any(|queued| queued.is_similar_to(&task)).then_some("its like is queued")
        };
        match objection {
            Some(objection) => run.left_out.push(format!("{}, as {objection}", task.title())),
            None => learner.suggest(Change::Task { task }, &reason.unwrap_or_default(), run)?,
        }
    }
    Ok(())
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
