//! `chime file replace`: replaces or deletes the lines between two anchors.

use std::path::PathBuf;

use super::args::{self, TextArgs};
use crate::{
    capability::{Caller, Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    workspace::{
        edit::{Anchor, EditLocation},
        file_edit::{EditTarget, Report},
    },
};

/// Replace whole lines from one anchor to another; empty text deletes them
///
/// The reply has fresh anchors. A stale anchor changes nothing, and returns the current lines.
#[derive(clap::Args)]
pub struct Replace {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// The first line's anchor, such as 12:a3f9
    #[arg(long, value_name = "ANCHOR")]
    start: Anchor,

    /// The last line's anchor [default: start]
    #[arg(long, value_name = "ANCHOR")]
    end: Option<Anchor>,

    #[command(flatten)]
    text: TextArgs,
}

impl Capability for Replace {
    const NAME: &'static str = "file replace";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Replace three lines with one", "chime file replace a.py --start 3:9f1c --end 5:07be --text 'return 1'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let end = self.end.unwrap_or(self.start);
        let text = self.text.read(cx)?;
        // A model may have mixed old and new line numbers, so it gets the current lines instead of this error.
        if end.number < self.start.number && cx.caller == Caller::User {
            return Err(Error::new(Code::Usage, format!("--end {end} is before --start {}", self.start), "swap them"));
        }
        let path = args::resolve_lookalike(&self.path, cx);
        EditTarget::open(&path, cx)?.splice(self.start, end, &text, |lines, _| EditLocation::Replace(lines))
    }
}
