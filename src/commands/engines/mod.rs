//! The `chime engines` commands, and the text of an engine's run, which `run` and `ontology learn` show too.

pub mod list;
pub mod run;

use crate::{
    agent::ModelFlags,
    capability::{Context, Line, NonInteractive, Page, Render, Styled, Verdict},
    error::Result,
    llm::spend::SharedBudget,
    sys::words::first_line,
    unattended::{
        learning::{Activity, Learner, Run, RunOutcome},
        tasks::History,
    },
};

/// Runs an activity as a cycle would, with nobody to ask.
pub fn run_now(activity: Activity, flags: ModelFlags, cx: &Context) -> Result<Run> {
    let (history, cx) = (&History::create(cx.settings)?, &cx.with_prompt(&NonInteractive));
    Learner { flags, budget: SharedBudget::new()?, history, cx }.run_now(activity)
}

fn styled_outcome(outcome: RunOutcome) -> Line {
    match outcome {
        RunOutcome::Ran => outcome.to_string().good(),
        RunOutcome::Skipped => outcome.to_string().faint(),
        RunOutcome::Failed => outcome.to_string().bad(),
    }
}

/// Shows a run among the results of a cycle.
pub fn show_briefly(run: &Run, page: &mut Page) {
    page.item(styled_outcome(run.outcome).padded(10) + run.name.strong() + "  ", &first_line(&run.summary, 200));
    for id in &run.mutations {
        page.line(" ".repeat(10).plain() + "$ ".faint() + format!("chime mutations show {id}").command());
    }
}

impl Render for Run {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    fn text(&self, page: &mut Page) {
        // The error of a failed run is printed anyway.
        if self.failure.is_some() {
            return;
        }
        page.line(self.name.strong() + "  " + styled_outcome(self.outcome));
        page.block("  ", &self.summary);
        if self.outcome == RunOutcome::Ran {
            page.gap();
            for fact in self.facts() {
                page.item("  ", &fact);
            }
        }
        for id in &self.mutations {
            page.line("  $ ".faint() + format!("chime mutations show {id}").command());
        }
    }
}
