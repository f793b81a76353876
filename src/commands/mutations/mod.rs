pub mod decide;
pub mod list;
pub mod propose;
pub mod show;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Context, Line, Page, Render, Styled},
    error::Result,
    sys::{redact, text::with_hidden_shown},
    unattended::tasks::{
        History,
        mutation::{Change, Mutation, MutationId, State},
    },
};

fn history(cx: &Context) -> Result<History> {
    cx.authorize(Action::Search, "use the queue of mutations", "chime mutations")
        .and_then(|()| History::open(cx.settings))
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "QueuedMutation")]
pub struct Queued {
    pub id: MutationId,
    pub summary: String,
    #[serde(flatten)]
    mutation: Mutation,
}

impl From<(MutationId, Mutation)> for Queued {
    fn from((id, mut mutation): (MutationId, Mutation)) -> Self {
        if let Change::Setting { value, .. } = &mut mutation.change {
            *value = redact::urls(value);
        }
        Self { id, summary: mutation.change.summary(), mutation }
    }
}

impl Queued {
    fn tinted_state(&self) -> Line {
        let word = self.mutation.state.to_string();
        match self.mutation.state {
            State::Pending => word.warn(),
            State::Approved => word.good(),
            State::Rejected | State::Expired => word.faint(),
        }
    }
}

/// All of it, since the person approves this text.
impl Render for Queued {
    fn text(&self, page: &mut Page) {
        let (mutation, id) = (&self.mutation, self.id);
        page.item(id.to_string().strong() + "  " + self.tinted_state() + "  ", &self.summary);
        let wish = |wish: &crate::unattended::tasks::TaskDraft| {
            Some(format!("{} ({})", with_hidden_shown(&wish.text), page.path(wish.place())))
        };
        let change = match &mutation.change {
            Change::Task { task } => vec![("task", wish(task))],
            Change::Split { replaces, parts, .. } => [("replaces", replaces.clone())]
                .into_iter()
                .chain(parts.iter().map(|part| ("part", wish(part))))
                .collect(),
            Change::Setting { key, value } => {
                vec![("setting", Some(key.clone())), ("value", Some(with_hidden_shown(value)))]
            }
        };
        let next = format!("`chime mutations approve {id}`, or `reject`");
        page.fields(change.into_iter().chain([
            ("from", Some(mutation.from.clone())),
            ("reason", mutation.reason.clone()),
            ("added", Some(mutation.tasks.join(", ")).filter(|tasks| !tasks.is_empty())),
            ("next", (mutation.state == State::Pending).then_some(next)),
        ]));
    }
}
