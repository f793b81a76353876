use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint, Verdict},
    commands::workspace,
    error::Result,
    snapshot::{Direction, History, Restored, State},
    sys::{clock::Time, words::count},
};

/// Take back the files that the last turn of `chime code` changed in this project
///
/// Other files are left alone. If one of the turn's has been changed since, nothing is restored and the exit code is 1.
#[derive(clap::Args)]
pub struct Undo {}

/// Bring back the turn that `chime undo` took back, under the same rule
#[derive(clap::Args)]
pub struct Redo {}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Restored")]
pub struct Report {
    /// Those that were undone or redone, or would have been but for `conflicts`.
    turns: Vec<Summary>,
    /// The files that were restored, made or deleted.
    pub files: Vec<String>,
    /// Paths that have been changed since. If there is one, nothing was restored.
    pub conflicts: Vec<String>,
    /// Files that those turns changed, and of which chime has no earlier version.
    not_kept: Vec<String>,
    /// All that it did was to finish one that had been cut off.
    finished_earlier: bool,
    #[serde(skip)]
    deleted: Vec<String>,
    /// Why there are no `turns`.
    #[serde(skip)]
    nothing: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TurnSummary")]
struct Summary {
    direction: Direction,
    session: String,
    time: Time,
    title: String,
}

impl From<Restored> for Report {
    fn from(Restored { turns, steps, conflicts }: Restored) -> Self {
        let done = || steps.files().filter(|_| conflicts.is_empty());
        Self {
            files: done().map(|(name, _)| name.text()).collect(),
            deleted: done().filter(|(_, change)| change.after == State::Absent).map(|(name, _)| name.text()).collect(),
            not_kept: turns.iter().flat_map(|(_, turn)| turn.not_kept.clone()).collect(),
            turns: turns
                .into_iter()
                .map(|(direction, turn)| Summary {
                    direction,
                    session: turn.session,
                    time: turn.time,
                    title: turn.title,
                })
                .collect(),
            finished_earlier: false,
            nothing: String::new(),
            conflicts,
        }
    }
}

impl Report {
    pub fn of_step(direction: Direction, restored: Restored, root: &Path) -> Self {
        Self { nothing: format!("there is nothing to {direction} in {}", root.display()), ..restored.into() }
    }
}

fn step(direction: Direction, cx: &Context) -> Result<Report> {
    let (root, work) = (workspace::root(cx)?, cx.work(Default::default()));
    if !History::exists(&root, cx.settings)? {
        return Ok(Report::of_step(direction, Restored::default(), &root));
    }
    match History::open(&root, cx.settings, work)? {
        (_, finished) if finished == Some(direction) => Ok(Report { finished_earlier: true, ..Report::default() }),
        (history, _) => history.step(direction, work).map(|restored| Report::of_step(direction, restored, &root)),
    }
}

impl Capability for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Edit;
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Take back the last turn; again for the one before", "chime undo")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        step(Direction::Undo, cx)
    }
}

impl Capability for Redo {
    const NAME: &'static str = "redo";
    const EFFECT: Effect = Effect::Edit;
    const EXPOSURE: Exposure = Exposure::PeopleOnly;
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("It was right after all", "chime redo")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        step(Direction::Redo, cx)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (self.finished_earlier || (!self.turns.is_empty() && self.conflicts.is_empty())).into()
    }

    fn text(&self, page: &mut Page) {
        if self.turns.is_empty() && !self.finished_earlier {
            return page.refusal(&self.nothing);
        }
        for Summary { direction, title, .. } in &self.turns {
            let verb = match (direction, self.conflicts.is_empty()) {
                (Direction::Undo, true) => "Undid".to_owned(),
                (Direction::Redo, true) => "Redid".to_owned(),
                (direction, false) => format!("Cannot {direction}"),
            };
            page.line(verb.strong() + format!(" \"{title}\""));
        }
        for file in &self.files {
            page.line(
                if self.deleted.binary_search(file).is_ok() { "  deleted   ".warn() } else { "  restored  ".good() }
                    + file,
            );
        }
        self.not_kept.iter().for_each(|file| page.line("  not kept  ".bad() + file));
        self.conflicts.iter().for_each(|file| page.line("  changed since  ".bad() + file));
        if !self.conflicts.is_empty() {
            page.refusal(&format!(
                "nothing was restored, as {} would lose later work; set that aside, and try again",
                count(self.conflicts.len(), "path")
            ));
        }
    }
}
