//! The reflection engine, which reads outcomes and review comments, and proposes a change to the plan or a notebook.

use std::{collections::HashSet, path::Path};

use serde::Deserialize;

use super::{
    Learner, Run,
    input::{data, describe_result, known_projects, recent_results},
    learner::Question,
    reply,
};
use crate::{
    config::Engine,
    error::Result,
    project::{ProjectRef, Registry},
    sys::words::{ellipsize, first_line},
    unattended::{
        ontology::{Content, Entity, Kind, Origin, State, graph::Relation, inventory},
        tasks::{conduct::Mark, mutation::Change, result::TaskResult, standing_plan},
    },
};

const MAX_REVIEWS: u32 = 40;
const MAX_NOTES: usize = 2;
const MAX_NOTE_CHARS: usize = 1000;
const FORMAT: &str = r#"After a few lines for the person, end with a block in this form. `plan` is the whole new text, or null to leave it. Give at most two notes, each for a project from the data.
```json
{"plan": null, "notes": [{"project": "name", "note": "one fact"}], "reason": "why"}
```"#;

#[derive(Default, Deserialize)]
struct Block {
    plan: Option<String>,
    notes: Option<Vec<SuggestedNote>>,
    reason: Option<String>,
}

#[derive(Deserialize)]
struct SuggestedNote {
    project: String,
    note: String,
}

/// Reflects on what has happened since `mark`.
pub fn run(learner: &Learner, mark: Mark, run: &mut Run) -> Result<()> {
    let Learner { history, cx, .. } = *learner;
    let worked: HashSet<String> =
        history.conduct_after(mark.conduct, None, 200)?.into_iter().map(|conduct| conduct.task).collect();
    let reviewed = history.decided_after(mark.decision, MAX_REVIEWS)?;
    let mut results = recent_results(history, run.time)?;
    results.retain(|result| worked.contains(&result.id));
    if results.is_empty() && reviewed.is_empty() {
        run.skip("no task has ended and nothing was reviewed since its last run");
        return Ok(());
    }

    let entities = history.entities()?;
    let current = inventory::stable_plan(&entities);
    let current_text = current.map(|plan| history.content(plan.id)).transpose()?.flatten().unwrap_or_default().text;
    let message = [
        "Reflect on this work.".to_owned(),
        data("The outcomes", results.iter().map(describe_result)),
        data("The person's reviews", reviewed.iter().filter_map(describe_review)),
        format!("[The plan, which every attempt is given:]\n{current_text}"),
    ];
    let instructions = format!("{}\n\n{FORMAT}", learner.prompt(Engine::Reflection)?);
    let turn = learner.ask(Question::new(learner.call_flags(), &instructions, &message.join("\n\n")), run)?;
    let (prose, block) = reply::split::<Block>(&turn.text)?;
    let Block { plan, notes, reason } = block.unwrap_or_default();
    run.summary = ellipsize(prose, 2000);
    let reason = reason.unwrap_or_else(|| run.summary.clone());

    results.extend(reviewed);
    if let Some(text) = plan.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty() && *text != current_text)
    {
        suggest_plan(text, &reason, &results, learner, run)?;
    }
    let projects = known_projects(&Registry::read(cx.settings)?, &results);
    for (index, SuggestedNote { project, note }) in notes.into_iter().flatten().enumerate().take(2 * MAX_NOTES) {
        let note = note.trim().to_owned();
        let is_allowed = index < MAX_NOTES && (1..=MAX_NOTE_CHARS).contains(&note.chars().count());
        let find =
            |name: &String| ProjectRef::find(Some(Path::new(name)), cx.folder, cx.settings, cx.cancel, |_| false);
        let left_out = |why| format!("{}, as {why}", first_line(&note, 70));
        match projects.get(&project).and_then(|name| find(name).ok()) {
            _ if !is_allowed => run.left_out.push(left_out("a run may propose only two short notes")),
            None => run.left_out.push(left_out("its project is neither registered nor in the record")),
            Some(found) => learner.suggest(Change::Memory { project: found.name, note }, &reason, run)?,
        }
    }
    Ok(())
}

fn describe_review(result: &TaskResult) -> Option<String> {
    let decision = result.decision.as_ref()?;
    let comment = decision.comment.as_ref().map(|comment| format!(", saying: {}", ellipsize(comment, 1000)));
    Some(format!(
        "{} ({}): {}{}",
        result.draft.title(),
        result.draft.target(),
        decision.state,
        comment.unwrap_or_default()
    ))
}

/// Queues a new version of the plan. Only one is tried at a time, as each is compared with the stable one.
fn suggest_plan(text: String, reason: &str, results: &[TaskResult], learner: &Learner, run: &mut Run) -> Result<()> {
    let history = learner.history;
    let entities = history.entities()?;
    let is_undecided = |entity: &&Entity| entity.kind == Kind::Plan && entity.state < State::Stable;
    if let Some(other) = entities.iter().find(is_undecided) {
        if other.state == State::New && history.content(other.id)?.is_some_and(|content| content.text == text) {
            return learner.suggest(Change::Plan { entity: other.id, text }, reason, run);
        }
        run.left_out.push(format!("a new plan, as {} is still {}", other.label(), other.state));
        return Ok(());
    }
    if text.len() > standing_plan::MAX_BYTES {
        run.left_out.push("a new plan, as it is over 64 KiB".to_owned());
        return Ok(());
    }

    let name = inventory::next_plan_name(&entities);
    let entity = Entity::new(Kind::Plan, &name, Origin::Learned, &first_line(reason, 300), run.time);
    let sources: Vec<_> = results.iter().map(|result| (result.id.clone(), result.draft.title())).collect();
    let content = Content { text: text.clone(), script: None };
    learner.suggest_entity(
        (entity, &content),
        |entity| Change::Plan { entity, text: text.clone() },
        &sources,
        reason,
        run,
    )?;
    if let (Some(stable), Ok(draft)) = (inventory::stable_plan(&entities), history.find_entity(&name)) {
        history.relate(draft.id, Relation::Replaces, &stable.id.to_string(), "")?;
    }
    Ok(())
}
