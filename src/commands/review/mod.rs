//! The `chime review` commands, which show what awaits the user and take their decisions.

pub mod apply;
pub mod each;
pub mod list;
pub mod reject;
pub mod retry;
pub mod show;

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Context, Line, Page, Render, Styled, Verdict},
    commands::text_args,
    error::{Code, Error, Result},
    fleet::checks::{NO_TESTS, TestsResult},
    sys::{store::LockedFile, words::count},
    unattended::{
        review::{self, Item},
        tasks::{History, decision::DecisionState, result::TaskResult},
    },
};

const MAX_COMMENT_BYTES: usize = 64 << 10;

/// Opens the history, and brings it up to date with what the user has done by hand.
pub fn open_history(cx: &Context) -> Result<History> {
    cx.authorize(Action::Search, "read what awaits the person", "chime review")?;
    let history = History::open(cx.settings)?;
    review::catch_up(&history, cx)?;
    Ok(history)
}

/// Finds an item to decide on. No other process decides on anything until the lock is dropped.
fn find_locked(id: &str, cx: &Context) -> Result<(Item, History, LockedFile)> {
    let history = open_history(cx)?;
    let lock = review::lock(cx)?;
    Ok((review::find(id, &history, cx)?, history, lock))
}

fn read_comment(written: String, cx: &Context) -> Result<String> {
    let comment = text_args::or_stdin(written, cx)?.trim().to_owned();
    if comment.len() > MAX_COMMENT_BYTES {
        return Err(Error::new(Code::Usage, "the comment is over 64 KiB", "shorten it"));
    }
    Ok(comment)
}

fn refuse_if_retried(result: &TaskResult) -> Result<()> {
    if result.decision_state() != Some(DecisionState::Retried) {
        return Ok(());
    }
    let message = format!("{} was sent back, and its task was reopened", result.review_id());
    Err(Error::new(Code::WrongState, message, format!("see `chime tasks show {}`", result.id)))
}

/// Returns a sentence on what turning down this patch leaves behind, or nothing.
fn note_after_rejection(item: &Item, result: &TaskResult) -> String {
    if result.decision_state() == Some(DecisionState::Applied) {
        return " It had been applied, and your files are left as they are.".to_owned();
    }
    let damaged_file = result.entry.as_ref().filter(|file| item.damaged && Path::new(file).exists());
    damaged_file.map(|file| format!(" Move the damaged {file} out of the outbox.")).unwrap_or_default()
}

/// Returns the error for a subagent's question, which has commands of its own.
fn job_question_error(item: &Item) -> Error {
    let hint = format!("read `chime jobs show {0}`, and answer with `chime jobs reply {0} TEXT`", item.id);
    Error::new(Code::WrongState, format!("{} is a subagent that waits for a reply", item.id), hint)
}

/// Returns what a proposal's tests said, in amber unless they ran and passed.
pub fn tests_line(result: &TaskResult) -> Line {
    match &result.verification.tests {
        Some(tests) if tests.result == TestsResult::Passed => tests.summary.good(),
        Some(tests) => tests.summary.warn(),
        None => format!("{NO_TESTS}.").warn(),
    }
}

/// Returns the same as `tests_line` in a few words.
pub fn tests_label(result: TestsResult) -> Line {
    match result {
        TestsResult::Passed => "tests pass".good(),
        TestsResult::AlreadyFailing => "tests failed before".warn(),
        TestsResult::Failed => "tests fail".bad(),
        TestsResult::NotRun => NO_TESTS.warn(),
        TestsResult::Unverified => "tests not verified".warn(),
    }
}

/// Returns what a patch's tests said, and how many warnings it has. It is empty for any other item.
fn checks_label(item: &Item) -> Line {
    if item.damaged {
        return "damaged".bad();
    }
    let warnings = (item.warning_count > 0).then(|| count(item.warning_count, "warning").warn());
    Line::join(item.tests_result.map(tests_label).into_iter().chain(warnings), ", ")
}

/// Writes a line in amber if a sealed rationale says that no tests were run.
pub fn warn_if_untested(rationale: &str, page: &mut Page) {
    if rationale.lines().any(|line| line.strip_prefix("Tests: ").is_some_and(|tests| tests.starts_with(NO_TESTS))) {
        page.line("  ".plain() + NO_TESTS.warn());
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ReviewOutcome")]
enum Done {
    Applied,
    /// The patch had been applied before, and nothing was changed.
    AlreadyApplied,
    /// The patch conflicts with the files as they are, and nothing was changed.
    Conflict,
    Rejected,
    /// The task is open again.
    Retried,
    /// The item is off the list, and nothing else has changed.
    Dismissed,
}

/// What a decision did.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ReviewDecision")]
pub struct Decided {
    #[serde(flatten)]
    item: Item,
    outcome: Done,
    /// What happened, in a sentence.
    message: String,
    /// The files that the patch changed in the working tree.
    files: Vec<String>,
    conflicts: Vec<String>,
    /// The branch that the patch was committed to, and its commit.
    branch: Option<String>,
    commit: Option<String>,
}

impl Decided {
    fn new(item: Item, outcome: Done, message: impl Into<String>) -> Self {
        Self {
            item,
            outcome,
            message: message.into(),
            files: Vec::new(),
            conflicts: Vec::new(),
            branch: None,
            commit: None,
        }
    }
}

impl Render for Decided {
    fn verdict(&self) -> Verdict {
        (self.outcome != Done::Conflict).into()
    }

    fn text(&self, page: &mut Page) {
        let id = if self.outcome == Done::Conflict { self.item.id.bad() } else { self.item.id.strong() };
        page.item(id + "  ", &self.message);
        if self.outcome == Done::Applied
            && let Some(result @ (TestsResult::NotRun | TestsResult::Unverified)) = self.item.tests_result
        {
            page.line(tests_label(result));
        }
    }
}
