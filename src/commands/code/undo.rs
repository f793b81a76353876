use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    workspace::{
        permissions,
        snapshot::{Direction, History, Restored},
        undo::UndoReport,
    },
};

/// Take back the files that the last turn of `chime code` changed in this project
///
/// Other files are left alone. If one of the turn's has been changed since, nothing is restored and the exit code is 1.
#[derive(clap::Args)]
pub struct Undo {}

/// Bring back the turn that `chime undo` took back, under the same rule
#[derive(clap::Args)]
pub struct Redo {}

fn step(direction: Direction, cx: &Context) -> Result<UndoReport> {
    let (root, work) = (permissions::root(cx)?, cx.control(Default::default()));
    if !History::exists(&root, cx.settings)? {
        return Ok(UndoReport::of_step(direction, Restored::default(), &root));
    }
    match History::open(&root, cx.settings, work)? {
        (_, finished) if finished == Some(direction) => Ok(UndoReport::finished_earlier()),
        (history, _) => history.step(direction, work).map(|restored| UndoReport::of_step(direction, restored, &root)),
    }
}

impl Capability for Undo {
    const NAME: &'static str = "undo";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Take back the last turn; again for the one before", "chime undo")];
    type Report = UndoReport;

    fn run(self, cx: &Context) -> Result<UndoReport> {
        step(Direction::Undo, cx)
    }
}

impl Capability for Redo {
    const NAME: &'static str = "redo";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("It was right after all", "chime redo")];
    type Report = UndoReport;

    fn run(self, cx: &Context) -> Result<UndoReport> {
        step(Direction::Redo, cx)
    }
}
