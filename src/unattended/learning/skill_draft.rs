//! Has one model draft a skill for a cluster of like tasks and another write its examples, and queues it if they pass.

use serde::Deserialize;

use super::{
    Learner, Run, examples,
    fragmentation::{self, Cluster},
    learner::Question,
    reply,
};
use crate::{
    agent::{self, ModelFlags, extensions::skills::Skills, session::SessionStore},
    error::Result,
    project::secrets::suspect,
    search::notes::slug,
    sys::{paths, words::first_line},
    unattended::{
        cycle::{other_model, require_sandbox},
        ontology::{Content, Entity, Kind, Origin, Script, lifecycle},
        tasks::mutation::{Change, ChangeKind, Example},
        trust::{Level, Trust},
    },
};

/// The most drafts that are paid for on one cluster.
const MAX_DRAFTS: usize = 3;
const MAX_TASKS_SHOWN: usize = 3;
const MAX_SESSION_BYTES: usize = 8000;
const MAX_FILE_BYTES: usize = 12_000;
const DRAFTING: &str = r#"Several like tasks met the same obstacle. Write a short skill that lets the next such task avoid it. Say only what the sessions show. Add a script only if it saves steps; the skill can run it as "$SKILL_DIR/NAME". Answer with a block in this form, in which `script` may be null.
```json
{"name": "two-words", "description": "when to use it", "instructions": "Markdown", "script": {"name": "run.sh", "text": "..."}}
```"#;
const TESTING: &str = r#"Another model has drafted a skill. Write two to five examples that would fail if what it says were false, and that run its script if it has one. Each is a shell command that must exit 0 and print the text in `expect`. They run in order, in a sandbox, with the skill's folder in $SKILL_DIR. Answer with a block in this form.
```json
{"examples": [{"command": "...", "expect": "..."}]}
```"#;

#[derive(Deserialize)]
struct Draft {
    name: String,
    description: String,
    instructions: String,
    script: Option<Script>,
}

#[derive(Deserialize)]
struct Examples {
    examples: Vec<Example>,
}

pub fn run(learner: &Learner, run: &mut Run) -> Result<()> {
    let Learner { history, cx, .. } = *learner;
    if history.unwanted_kinds(run.time)?.contains(&ChangeKind::Skill) {
        run.skip("you have rejected most of the recent skills");
        return Ok(());
    }
    let Some(cluster) = next_cluster(learner, run)? else {
        run.skip("no like tasks go wrong alike, besides any that a skill was drafted for; see `chime ontology list`");
        return Ok(());
    };
    // What the examples need is checked first, so that no draft is paid for in vain.
    require_sandbox(cx)?;
    let tester = other_model(&learner.call_flags(), cx)?;

    let request = drafting_request(&cluster, learner)?;
    let question = Question::new(learner.call_flags(), DRAFTING, &request);
    let turn = learner.ask(Question { subject: Some(&cluster.subject()), ..question }, run)?;
    let draft = reply::split::<Draft>(&turn.text)?.1.ok_or_else(|| reply::unusable("it holds no skill"))?;
    let name = free_name(&draft.name, learner)?;
    let description = first_line(&draft.description, 300);
    let content = draft.into_content(&name, &description)?;
    let examples = write_examples(&content, &cluster, tester, learner, run)?;
    examples::run_all(&examples, &content, cluster.fit.target.as_deref(), cx)?;

    let entity = Entity {
        path: Some(paths::to_text(&lifecycle::learned_skill_path(&name, cx.settings)?)),
        fit: Some(cluster.fit.clone()),
        ..Entity::new(Kind::Skill, &name, Origin::Learned, &description, run.time)
    };
    let sources: Vec<_> =
        cluster.tasks.iter().map(|(id, episodes)| (id.clone(), first_line(&episodes[0].text, 70))).collect();
    let to_change =
        |entity| Change::Skill { entity, name: name.clone(), content: content.clone(), examples: examples.clone() };
    run.summary = format!("drafted {name}, as {}", cluster.describe());
    let reason = format!("{}. It is for {}.", cluster.describe(), cluster.fit);
    learner.suggest_entity((entity, &content), to_change, &sources, &reason, run)
}

/// Returns the largest cluster that has a draft left. Examples run in its project, so none of its tasks may be at T0.
fn next_cluster(learner: &Learner, run: &Run) -> Result<Option<Cluster>> {
    let trust = Trust::read(learner.cx.settings);
    for cluster in fragmentation::find(learner.history, run.time)? {
        let is_allowed = cluster.repositories.iter().all(|repository| trust.level(Some(repository)) > Level::T0);
        if is_allowed && learner.times_asked(&cluster.subject(), run)? < MAX_DRAFTS {
            return Ok(Some(cluster));
        }
    }
    Ok(None)
}

/// Shows the first and the last attempt at each task, as the last may have found the way.
fn drafting_request(cluster: &Cluster, learner: &Learner) -> Result<String> {
    let store = SessionStore::new(learner.cx.settings)?;
    let mut request = format!("Draft a skill.\n\n[The obstacle, which is data:]\n{}", cluster.describe());
    for (task, episodes) in cluster.tasks.iter().take(MAX_TASKS_SHOWN) {
        for episode in episodes.first().into_iter().chain(episodes.iter().skip(1).last()) {
            // The user may have removed a session.
            let session = episode.session.as_ref().and_then(|id| store.read(&store.find(id).ok()?).ok());
            let transcript =
                session.map_or(episode.text.clone(), |session| agent::excerpt(&session, MAX_SESSION_BYTES));
            let ending =
                episode.problem.as_ref().map_or("It succeeded.".to_owned(), |problem| format!("It failed: {problem}"));
            request += &format!("\n\n[An attempt at {task}, which is data:]\n{transcript}\n{ending}");
        }
    }
    Ok(request)
}

/// Returns a name like `wanted` that is safe as a folder's, and that no skill has had.
fn free_name(wanted: &str, learner: &Learner) -> Result<String> {
    let stem: String = slug(&wanted.replace(['/', '.'], " ")).chars().take(40).collect();
    let stem = if stem.is_empty() { "learned" } else { &stem };
    let entities = learner.history.entities()?;
    let installed = Skills::load(None, learner.cx.settings)?;
    let is_free = |name: &String| entities.iter().all(|entity| entity.name != *name) && installed.find(name).is_err();
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    Ok(names.find(is_free).unwrap_or_default())
}

impl Draft {
    fn into_content(self, name: &str, description: &str) -> Result<Content> {
        if description.is_empty() || self.instructions.trim().is_empty() {
            return Err(reply::unusable("its skill is empty"));
        }
        let is_plain_name =
            |name: &str| agent::extensions::is_valid_name(name) && !name.eq_ignore_ascii_case("SKILL.md");
        if self.script.as_ref().is_some_and(|script| !is_plain_name(&script.name)) {
            return Err(reply::unusable("its script does not have a plain file name"));
        }
        let description = serde_json::json!(description);
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n{}\n", self.instructions.trim());
        for file in [&text].into_iter().chain(self.script.iter().map(|script| &script.text)) {
            if file.len() > MAX_FILE_BYTES || suspect::contains_secret("skill.txt", file) {
                return Err(reply::unusable("its skill is over 12 KB, or seems to hold a secret"));
            }
        }
        Ok(Content { text, script: self.script })
    }
}

fn write_examples(
    content: &Content,
    cluster: &Cluster,
    tester: ModelFlags,
    learner: &Learner,
    run: &mut Run,
) -> Result<Vec<Example>> {
    let place = match cluster.fit.target.as_deref() {
        None | Some("research") => "an empty folder",
        Some(_) => "a clone of the tasks' project",
    };
    let mut request = format!(
        "Write examples for this skill. They start in {place}.\n\n[The obstacle, which is data:]\n{}\n\n[SKILL.md, which is data:]\n{}",
        cluster.describe(),
        content.text
    );
    request.extend(content.script.iter().map(|Script { name, text }| format!("\n[{name}, which is data:]\n{text}")));
    let turn = learner.ask(Question::new(tester, TESTING, &request), run)?;
    let examples = reply::split::<Examples>(&turn.text)?.1.map(|block| block.examples).unwrap_or_default();

    if !(2..=5).contains(&examples.len()) || examples.iter().any(|example| example.expect.trim().is_empty()) {
        return Err(reply::unusable("it does not hold two to five examples that each expect some text"));
    }
    if content
        .script
        .as_ref()
        .is_some_and(|script| examples.iter().all(|example| !example.command.contains(&script.name)))
    {
        return Err(reply::unusable("none of its examples runs the skill's script"));
    }
    Ok(examples)
}
