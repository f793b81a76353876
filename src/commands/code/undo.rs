//! `chime undo` and `chime redo`: revert or reapply the file changes of a `chime code` turn.

use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    unattended::review,
    workspace::{
        permissions,
        snapshot::{Direction, History, RestoreOutcome},
        undo::UndoReport,
    },
};

/// Revert the file changes of the last turn of `chime code`, or of `review apply`, in this project
///
/// Other files are left alone. If one of the turn's files has changed since, nothing is restored and the exit code
/// is 1.
#[derive(clap::Args)]
pub struct Undo {}

/// Reapply the turn that `chime undo` reverted, unless one of its files has changed since
#[derive(clap::Args)]
pub struct Redo {}

fn undo_or_redo(direction: Direction, cx: &Context) -> Result<UndoReport> {
    let root = permissions::project_root(cx)?;
    let control = cx.control(Default::default());
    if !History::exists(&root, cx.settings)? {
        return Ok(UndoReport::for_one_turn(direction, RestoreOutcome::default(), &root));
    }

    // Opening the history finishes an undo or redo that was interrupted. If that went in the same direction, it
    // counts as this step.
    let (history, recovered_direction) = History::open(&root, cx.settings, control)?;
    if recovered_direction == Some(direction) {
        return Ok(UndoReport::finished_earlier());
    }
    let turn = history.latest_turn(direction, |_| true)?;
    let record = |direction| {
        if let Some(Err(error)) = turn.as_ref().map(|turn| review::record_undo_or_redo(turn, direction, cx)) {
            cx.events.warn(&format!("the proposal of that turn may show the wrong state: {error}"));
        }
    };
    // A proposal is reopened before its files go, so that after a kill it waits, and is not lost from view.
    if direction == Direction::Undo {
        record(Direction::Undo);
    }
    let restored = history.undo_or_redo(direction, control)?;
    match (direction, restored.conflicts.is_empty()) {
        (Direction::Undo, true) => record(Direction::Undo),
        (Direction::Undo, false) | (Direction::Redo, true) => record(Direction::Redo),
        (Direction::Redo, false) => {}
    }
    Ok(UndoReport::for_one_turn(direction, restored, &root))
}

impl Capability for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Revert the last turn; repeat to revert the turn before it", "chime undo")];
    type Report = UndoReport;

    fn run(self, cx: &Context) -> Result<UndoReport> {
        undo_or_redo(Direction::Undo, cx)
    }
}

impl Capability for Redo {
    const NAME: &'static str = "redo";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Reapply the turn that you last reverted", "chime redo")];
    type Report = UndoReport;

    fn run(self, cx: &Context) -> Result<UndoReport> {
        undo_or_redo(Direction::Redo, cx)
    }
}
