//! `chime review each`, which is what a bare `chime review` runs: steps through what awaits the user.

use super::{
    Decided, Done,
    apply::Apply,
    list::{List, Report},
    reject::Reject,
    retry::Retry,
    show::{self, Show},
};
use crate::{
    capability::{Capability, Context, Effect, Line, Outcome, Styled, ToolPolicy},
    error::Result,
    unattended::{
        review::{self, Item, ItemKind},
        tasks::History,
    },
};

/// Step through what awaits you, with one key for each; without a terminal, list it
#[derive(clap::Args)]
pub struct Each {}

#[derive(Clone, Copy)]
enum Choice {
    Apply,
    Branch,
    Reject,
    Retry,
    Skip,
    Quit,
}

impl Choice {
    fn key(self) -> char {
        match self {
            Self::Apply => 'a',
            Self::Branch => 'b',
            Self::Reject => 'x',
            Self::Retry => 'r',
            Self::Skip => 's',
            Self::Quit => 'q',
        }
    }
}

impl Capability for Each {
    const NAME: &'static str = "review each";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Go through last night's work", "chime review")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let report = List {}.run(cx)?;
        if cx.is_json || !cx.prompt.has_keyboard() {
            return Ok(report);
        }
        for (item, number) in report.items.iter().zip(1..) {
            // The answer to a question also clears its parked task, and another terminal may decide too.
            if !review::awaiting(&History::open(cx.settings)?, cx)?.iter().any(|waiting| waiting.id == item.id) {
                continue;
            }
            cx.prompt.show_on_stderr(&|page| page.line(format!("── {number} of {} ──", report.items.len()).faint()));
            cx.prompt.show_outcome(&Outcome::of(
                Show { id: item.id.clone(), diff: false }.run(cx).map(show::Report::without_next_step),
            ));
            let goes_on = decide(item, cx);
            cx.prompt.show_on_stderr(&|page| page.line(""));
            cx.cancel.check()?;
            if !goes_on {
                break;
            }
        }
        List {}.run(cx)
    }
}

fn choices_for(item: &Item) -> Vec<(Choice, &'static str)> {
    let own: &[_] = match item.kind {
        ItemKind::Patch if item.damaged => &[(Choice::Reject, "reject"), (Choice::Retry, "retry")],
        ItemKind::Patch => &[
            (Choice::Apply, "apply"),
            (Choice::Branch, "to a branch"),
            (Choice::Reject, "reject"),
            (Choice::Retry, "retry"),
        ],
        ItemKind::Mutation => &[(Choice::Apply, "approve"), (Choice::Reject, "reject")],
        ItemKind::Question if item.task.is_none() => &[],
        ItemKind::Question => &[(Choice::Retry, "answer"), (Choice::Reject, "dismiss")],
        ItemKind::DeniedHost => &[(Choice::Apply, "allow it for every agent"), (Choice::Reject, "dismiss")],
        ItemKind::Parked => {
            &[(Choice::Apply, "try again"), (Choice::Retry, "retry with a comment"), (Choice::Reject, "dismiss")]
        }
    };
    [own, &[(Choice::Skip, "skip"), (Choice::Quit, "quit")]].concat()
}

/// Asks until the item is decided or skipped. Returns whether the user wants to go on to the next.
fn decide(item: &Item, cx: &Context) -> bool {
    let choices = choices_for(item);
    let keys: String = choices.iter().map(|(choice, _)| choice.key()).collect();
    loop {
        let offers = choices.iter().map(|(choice, words)| choice.key().to_string().accent() + " " + *words);
        cx.prompt.show_on_stderr(&|page| page.line(""));
        // A long diff pushes the head of the item off the screen, so its id and its tests are said again.
        let tests = item.tests_result.map(|_| super::checks_label(item) + "  ").unwrap_or_default();
        let key = cx.prompt.ask_for_key(item.id.strong() + "  " + tests + Line::join(offers, " · "), &keys, cx.cancel);

        let id = item.id.clone();
        let decided = match choices.iter().find(|(choice, _)| Some(choice.key()) == key).map(|(choice, _)| choice) {
            Some(Choice::Apply) => Apply { id, branch: None }.run(cx),
            Some(Choice::Branch) => Apply { id, branch: Some(String::new()) }.run(cx),
            Some(Choice::Reject) => Reject { id, comment: None }.run(cx),
            Some(Choice::Retry) => match cx.prompt.ask("Your comment, or Enter to go back: ", false, cx.cancel) {
                Some(comment) if !comment.is_empty() => Retry { id, comment }.run(cx),
                _ => continue,
            },
            Some(Choice::Skip) => return true,
            Some(Choice::Quit) | None => return false,
        };
        let is_decided = decided.as_ref().is_ok_and(|decided: &Decided| decided.outcome != Done::Conflict);
        cx.prompt.show_outcome(&Outcome::of(decided));
        if is_decided {
            return true;
        }
    }
}
