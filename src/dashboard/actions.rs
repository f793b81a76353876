//! Runs what the user clicks as the command that it stands for, once.

use std::collections::VecDeque;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{
    layout::{Change, Layout},
    pages::{Pages, REVIEW_SOURCES},
    reports::field,
    widgets::WIDGETS,
};
use crate::error::{Code, Error, Result};

/// The number of the latest requests whose answers are kept.
const MAX_REMEMBERED: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    /// A value that the page makes for each thing that the user means to do, and sends again with a second click.
    key: String,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Apply(Card),
    Reject(Card),
    Retry(Card),
    Clear {
        id: String,
    },
    AddTask {
        text: String,
        project: String,
    },
    /// Runs a widget's slow commands again.
    Refresh {
        id: String,
    },
    Layout {
        change: Change,
    },
}

/// The fields of an item's form.
#[derive(Deserialize)]
struct Card {
    id: String,
    /// The item's cycle as the card has it, which is empty if it has none.
    #[serde(default)]
    cycle: String,
    #[serde(default)]
    comment: String,
}

/// What the page shows in the action's place.
#[derive(Clone, Serialize)]
pub struct Answer {
    pub ok: bool,
    message: String,
}

/// The answers to the latest requests, by their keys. Its lock also makes actions run one at a time.
#[derive(Default)]
pub struct Actions(Mutex<VecDeque<(String, Answer)>>);

impl Answer {
    fn done(message: impl Into<String>) -> Self {
        Self { ok: true, message: message.into() }
    }

    pub fn failed(error: &Error) -> Self {
        Self { ok: false, message: format!("{error}; {}", error.hint) }
    }
}

impl Actions {
    pub fn run(&self, Request { key, action }: Request, pages: Pages) -> Answer {
        let mut answered = self.0.lock();
        if let Some((_, answer)) = answered.iter().find(|(other, _)| *other == key) {
            return answer.clone();
        }
        let answer = action.run(pages).unwrap_or_else(|error| Answer::failed(&error));
        let sources = WIDGETS.iter().flat_map(|widget| widget.sources).chain(&REVIEW_SOURCES);
        pages.reader.expire(sources.filter(|source| source.kept_for.is_none()).copied());
        answered.push_front((key, answer.clone()));
        answered.truncate(MAX_REMEMBERED);
        answer
    }
}

impl Action {
    fn run(self, pages: Pages) -> Result<Answer> {
        match self {
            Self::Apply(card) => decide("apply", Card { comment: String::new(), ..card }, pages),
            Self::Reject(card) => decide("reject", card, pages),
            Self::Retry(card) if card.comment.trim().is_empty() => {
                Err(Error::new(Code::Usage, "Retry needs a comment", "say what the next attempt is to do differently"))
            }
            Self::Retry(card) => decide("retry", card, pages),
            Self::Clear { id } => {
                let escalations = pages.run(&["escalations", "list"]).checked()?.items("escalations");
                if !escalations.iter().any(|task| field(task, "id") == id && field(task, "state") == "parked") {
                    return Err(stale(&id));
                }
                pages.run(&["escalations", "clear", "--", &id]).checked()?;
                Ok(Answer::done("Cleared. The next cycle tries it again."))
            }
            Self::AddTask { text, project } => {
                let target = if project.is_empty() { "--research".to_owned() } else { format!("--project={project}") };
                let task = pages.run(&["tasks", "add", &target, "--", &text]).checked()?.data.unwrap_or_default();
                Ok(Answer::done(format!("Added {}.", field(&task, "id"))))
            }
            Self::Refresh { id } => {
                pages
                    .reader
                    .expire(WIDGETS.iter().filter(|widget| widget.id == id).flat_map(|widget| widget.sources).copied());
                Ok(Answer::done(""))
            }
            Self::Layout { change } => Layout::save(change, pages.reader.cx).map(|()| Answer::done("")),
        }
    }
}

/// Runs `chime review VERB`, unless the item no longer waits. The command itself would let a person change their mind,
/// but a card may be hours old.
fn decide(verb: &str, Card { id, cycle, comment }: Card, pages: Pages) -> Result<Answer> {
    let waiting = pages.run(&["review", "list"]).checked()?.items("items");
    if !waiting.iter().any(|item| field(item, "id") == id && field(item, "cycle") == cycle) {
        return Err(stale(&id));
    }
    let comment = (!comment.trim().is_empty()).then(|| format!("--comment={comment}"));
    let words: Vec<&str> = ["review", verb].into_iter().chain(comment.as_deref()).chain(["--", &id]).collect();
    let report = pages.run(&words).checked()?;
    Ok(Answer { ok: report.is_ok, message: field(&report.data.unwrap_or_default(), "message") })
}

fn stale(id: &str) -> Error {
    Error::new(Code::WrongState, format!("{id} no longer waits, so nothing was done"), "it was decided elsewhere")
}
