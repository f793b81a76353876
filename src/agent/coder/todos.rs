//! The to-do list that the model keeps for the user to follow.

use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;

use crate::capability::{Page, Render, Tint};

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct TodoList {
    pub items: Vec<Item>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "TodoItem")]
pub struct Item {
    pub text: String,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TodoStatus")]
pub enum Status {
    Open,
    UnderWay,
    Done,
}

/// The session's latest list.
#[derive(Default)]
pub struct Todos(Mutex<TodoList>);

impl Todos {
    pub fn list(&self) -> MutexGuard<'_, TodoList> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TodoList {
    /// Such as "2/5 done", while some are not.
    pub fn progress(&self) -> Option<String> {
        let done = self.items.iter().filter(|item| item.status == Status::Done).count();
        (done < self.items.len()).then(|| format!("{done}/{} done", self.items.len()))
    }
}

impl Render for TodoList {
    fn text(&self, page: &mut Page) {
        for Item { text, status } in &self.items {
            let mark = match status {
                Status::Open => "  [ ] ".plain(),
                Status::UnderWay => "  [>] ".warn(),
                Status::Done => "  [x] ".good(),
            };
            page.item(mark, text);
        }
    }
}
