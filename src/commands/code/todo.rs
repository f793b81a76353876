use crate::{
    agent::coder::todos::{TodoItem, TodoList, TodoStatus, Todos},
    capability::{Caller, Capability, Context, Effect, Render, ToolPolicy},
    error::Result,
};

/// Show the person the list of steps for work that has several; send the whole list each time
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
        &[("As the agent shows its progress", "chime todo '[x] Find the fault' 'Mend it'")];
    type Report = TodoList;

    fn run(self, cx: &Context) -> Result<TodoList> {
        let item = |written: &String| {
            let written = written.trim().trim_start_matches("- ");
            let marks = [
                ("[x]", TodoStatus::Done),
                ("[X]", TodoStatus::Done),
                ("[>]", TodoStatus::UnderWay),
                ("[ ]", TodoStatus::Open),
            ];
            let marked = marks.into_iter().find_map(|(mark, status)| Some((written.strip_prefix(mark)?, status)));
            let (text, status) = marked.unwrap_or((written, TodoStatus::Open));
            TodoItem { text: text.trim().to_owned(), status }
        };
        let report = TodoList { items: self.items.iter().map(item).collect() };
        if cx.caller != Caller::Person {
            cx.prompt.present(&|page| report.text(page));
            *cx.state.get::<Todos>().list() = report.clone();
        }
        Ok(report)
    }
}
