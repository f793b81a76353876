//! `chime todo`: shows the user the model's to-do list, and saves it for `/todo`.

use crate::{
    agent::coder::todos::{TodoItem, TodoList, TodoStatus, Todos},
    capability::{Caller, Capability, Context, Effect, Render, ToolPolicy},
    error::Result,
};

/// Show the user the list of steps for a multi-step task; send the whole list each time
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Todo {
    /// Each step, starting with [x] if it is done and [>] if it is under way
    items: Vec<String>,
}

impl Capability for Todo {
    const NAME: &'static str = "todo";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Show a to-do list, as the coding agent does", "chime todo '[x] Find the bug' 'Fix it'")];
    type Report = TodoList;

    fn run(self, cx: &Context) -> Result<TodoList> {
        let report = TodoList { items: self.items.iter().map(|text| parse_item(text)).collect() };
        if cx.caller != Caller::User {
            // A screen keeps the list in view until all of it is done.
            if cx.prompt.screen().is_none() || report.progress().is_none() {
                cx.prompt.show_on_stderr(&|page| report.text(page));
            }
            *cx.state.get::<Todos>().list() = report.clone();
        }
        Ok(report)
    }
}

/// Parses an item such as `- [x] Add a test`. An item with no checkbox is open.
fn parse_item(text: &str) -> TodoItem {
    let checkboxes = [
        ("[x]", TodoStatus::Done),
        ("[X]", TodoStatus::Done),
        ("[>]", TodoStatus::UnderWay),
        ("[ ]", TodoStatus::Open),
    ];
    let text = text.trim().trim_start_matches("- ");
    for (checkbox, status) in checkboxes {
        if let Some(rest) = text.strip_prefix(checkbox) {
            return TodoItem { text: rest.trim().to_owned(), status };
        }
    }
    TodoItem { text: text.trim().to_owned(), status: TodoStatus::Open }
}
