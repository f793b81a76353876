//! Runs what the user clicks as the command that it stands for, once.

use std::collections::VecDeque;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{
    layout::{Change, Layout},
    pages::{Pages, REVIEW_SOURCES},
    reports::Report,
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
    Apply {
        id: String,
    },
    Reject {
        id: String,
        comment: Option<String>,
    },
    Retry {
        id: String,
        comment: String,
    },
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

    /// Takes the command's own message, or else its error.
    fn of(report: Report, message: impl FnOnce(&dyn Fn(&str) -> String) -> String) -> Result<Self> {
        let field =
            |name: &str| report.data.as_ref().and_then(|data| data.get_attr(name).ok()).unwrap_or_default().to_string();
        report.error.clone().map_or_else(|| Ok(Self { ok: report.is_ok, message: message(&field) }), Err)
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
            Self::Apply { id } => decide("apply", &id, None, pages),
            Self::Reject { id, comment } => {
                decide("reject", &id, comment.filter(|text| !text.trim().is_empty()), pages)
            }
            Self::Retry { id, comment } => decide("retry", &id, Some(comment), pages),
            Self::Clear { id } => Answer::of(pages.run(&["escalations", "clear", "--", &id]), |_| {
                "Cleared. The next cycle tries it again.".into()
            }),
            Self::AddTask { text, project } => {
                let project = project.trim();
                let target = if project.is_empty() { "--research".to_owned() } else { format!("--project={project}") };
                Answer::of(pages.run(&["tasks", "add", &target, "--", &text]), |field| {
                    format!("Added {}.", field("id"))
                })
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
fn decide(verb: &str, id: &str, comment: Option<String>, pages: Pages) -> Result<Answer> {
    if pages.waiting_ids()?.iter().all(|waiting| waiting != id) {
        return Err(Error::new(
            Code::WrongState,
            format!("{id} no longer waits, so nothing was done"),
            "it was decided elsewhere",
        ));
    }
    let comment = comment.map(|comment| format!("--comment={comment}"));
    let words: Vec<&str> = ["review", verb].into_iter().chain(comment.as_deref()).chain(["--", id]).collect();
    Answer::of(pages.run(&words), |field| field("message"))
}
