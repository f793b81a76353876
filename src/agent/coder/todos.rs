//! Holds and renders the to-do list that the model keeps for the user to follow.

use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::Serialize;

use crate::capability::{Line, Page, Render, Styled};

/// The most items that stay in view above the editor.
const PINNED_ITEMS: usize = 6;

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct TodoList {
    pub items: Vec<TodoItem>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "TodoItem")]
pub struct TodoItem {
    pub text: String,
    pub status: TodoStatus,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TodoStatus")]
pub enum TodoStatus {
    Open,
    UnderWay,
    Done,
}

/// The session's latest to-do list, shared with the `todo` tool.
#[derive(Default)]
pub struct Todos(Mutex<TodoList>);

impl Todos {
    pub fn list(&self) -> MutexGuard<'_, TodoList> {
        self.0.lock()
    }
}

impl TodoList {
    /// Returns text such as "2/5 done", or `None` if no item is left to do.
    pub fn progress(&self) -> Option<String> {
        let done = self.items.iter().filter(|item| item.status == TodoStatus::Done).count();
        (done < self.items.len()).then(|| format!("{done}/{} done", self.items.len()))
    }

    /// Returns the items around the first that is not done, or nothing if all are.
    pub fn pinned_lines(&self) -> Vec<Line> {
        let Some(next) = self.items.iter().position(|item| item.status != TodoStatus::Done) else { return Vec::new() };
        let first = next.saturating_sub(1).min(self.items.len().saturating_sub(PINNED_ITEMS));
        let to_line = |TodoItem { text, status }: &TodoItem| {
            status.checkbox() + if *status == TodoStatus::UnderWay { text.plain() } else { text.faint() }
        };
        self.items.iter().skip(first).take(PINNED_ITEMS).map(to_line).collect()
    }
}

impl TodoStatus {
    fn checkbox(self) -> Line {
        match self {
            Self::Open => "  [ ] ".plain(),
            Self::UnderWay => "  [>] ".warn(),
            Self::Done => "  [x] ".good(),
        }
    }
}

impl Render for TodoList {
    fn text(&self, page: &mut Page) {
        for TodoItem { text, status } in &self.items {
            page.item(status.checkbox(), text);
        }
    }

    fn model_text(&self) -> Option<String> {
        Some(format!("Saved: {}.", self.progress().unwrap_or("all done".to_owned())))
    }
}
