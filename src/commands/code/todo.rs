use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Door, Effect, Exposure, Page, Render, Tint},
    error::Result,
};

/// Show the person the list of steps for work that has several; send the whole list each time
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Todo {
    /// Each step, starting with [x] if it is done and [>] if it is under way
    items: Vec<String>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Report {
    items: Vec<Item>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "TodoItem")]
struct Item {
    text: String,
    status: Status,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "TodoStatus")]
enum Status {
    Open,
    UnderWay,
    Done,
}

/// The session's latest list.
#[derive(Default)]
pub struct Todos(Mutex<Report>);

impl Todos {
    pub fn list(&self) -> MutexGuard<'_, Report> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Report {
    /// Such as "2/5 done", while some are not.
    pub fn progress(&self) -> Option<String> {
        let done = self.items.iter().filter(|item| item.status == Status::Done).count();
        (done < self.items.len()).then(|| format!("{done}/{} done", self.items.len()))
    }
}

impl Capability for Todo {
    const NAME: &'static str = "todo";
    const EFFECT: Effect = Effect::Record;
    const EXPOSURE: Exposure = Exposure::UpFront;
    const DOOR: Door = Door::Coder;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("As the agent shows its progress", "chime todo '[x] Find the fault' 'Mend it'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let item = |written: &String| {
            let written = written.trim().trim_start_matches("- ");
            let marks =
                [("[x]", Status::Done), ("[X]", Status::Done), ("[>]", Status::UnderWay), ("[ ]", Status::Open)];
            let marked = marks.into_iter().find_map(|(mark, status)| Some((written.strip_prefix(mark)?, status)));
            let (text, status) = marked.unwrap_or((written, Status::Open));
            Item { text: text.trim().to_owned(), status }
        };
        let report = Report { items: self.items.iter().map(item).collect() };
        if cx.caller != Caller::Person {
            cx.prompt.present(&|page| report.text(page));
            *cx.kept.get::<Todos>().list() = report.clone();
        }
        Ok(report)
    }
}

impl Render for Report {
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
