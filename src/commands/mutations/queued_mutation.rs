//! Defines how a mutation appears in reports, as JSON and as text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Line, Page, Render, Styled},
    sys::{redact, text::escape_invisible},
    unattended::tasks::{
        TaskDraft,
        mutation::{Change, Mutation, MutationId, State},
    },
};

/// A mutation with its id and a one-line summary.
#[derive(Serialize, JsonSchema)]
pub struct QueuedMutation {
    pub id: MutationId,
    pub summary: String,
    #[serde(flatten)]
    pub mutation: Mutation,
}

impl QueuedMutation {
    /// Prepares a mutation for display, redacting any credentials in the URLs of a setting's value.
    pub fn new(id: MutationId, mut mutation: Mutation) -> Self {
        if let Change::Setting { value, .. } = &mut mutation.change {
            *value = redact::urls(value);
        }
        Self { id, summary: mutation.change.summary(), mutation }
    }

    pub fn styled_state(&self) -> Line {
        let word = self.mutation.state.to_string();
        match self.mutation.state {
            State::Pending => word.warn(),
            State::Approved => word.good(),
            State::Rejected | State::Expired => word.faint(),
        }
    }
}

impl Render for QueuedMutation {
    /// Shows the whole change, with hidden characters made visible, because this text is what the user approves.
    fn text(&self, page: &mut Page) {
        let Self { id, summary, mutation } = self;
        page.item(id.to_string().strong() + "  " + self.styled_state() + "  ", summary);

        let describe = |draft: &TaskDraft| format!("{} ({})", escape_invisible(&draft.text), page.path(draft.target()));
        let (mut fields, mut files) = (Vec::new(), Vec::new());
        match &mutation.change {
            Change::Task { task } => fields.push(("task", Some(describe(task)))),
            Change::Split { replaces, parts, .. } => {
                fields.push(("replaces", replaces.clone()));
                fields.extend(parts.iter().map(|part| ("part", Some(describe(part)))));
            }
            Change::Setting { key, value } => {
                fields.push(("setting", Some(key.clone())));
                fields.push(("value", Some(escape_invisible(value))));
            }
            Change::Skill { entity, content, examples, .. } => {
                fields.push(("entity", Some(entity.to_string())));
                files.push(("SKILL.md".to_owned(), content.text.clone()));
                files.extend(content.script.iter().map(|script| (script.name.clone(), script.text.clone())));
                let lines = examples.iter().map(|example| format!("$ {}\n{}\n", example.command, example.expect));
                files.push(("The examples that passed, with what each had to print".to_owned(), lines.collect()));
            }
            Change::Plan { entity, text } => {
                fields.push(("entity", Some(entity.to_string())));
                files.push(("The plan, which overrides PLAN.md on the tasks that get it".to_owned(), text.clone()));
            }
            Change::Memory { project, note } => {
                fields.extend([("project", Some(project.clone())), ("note", Some(escape_invisible(note)))]);
            }
            Change::Kill { deletes, .. } => {
                fields.push(("deletes", Some(deletes.as_ref().map_or("no file".to_owned(), |path| page.path(path)))));
            }
        }

        let added = mutation.tasks.join(", ");
        let next = format!("`chime mutations approve {id}`, or `reject`");
        fields.extend([
            ("from", Some(mutation.from.clone())),
            ("reason", mutation.reason.clone()),
            ("repeats", (mutation.repeats > 0).then(|| mutation.repeats.to_string())),
            ("added", (!added.is_empty()).then_some(added)),
            ("next", (mutation.state == State::Pending).then_some(next)),
        ]);
        page.fields(fields);
        for (heading, text) in files {
            page.gap();
            page.line(heading.strong());
            page.block("    ", &escape_invisible(&text));
        }
    }
}
