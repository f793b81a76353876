use std::path::PathBuf;

use super::Text;
use crate::{
    capability::{Caller, Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    workspace::{
        edit::{Anchor, Place},
        file_edit::{Report, Target},
    },
};

/// Swap whole lines, from one anchor to another; empty text deletes them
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
    text: Text,
}

impl Capability for Replace {
    const NAME: &'static str = "file replace";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Put one line in the place of three",
        "chime file replace a.py --start 3:9f1c --end 5:07be --text 'return 1'",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (end, text) = (self.end.unwrap_or(self.start), self.text.get(cx)?);
        // A model may have mixed old and new numbers, so it gets a stale reply with the current lines.
        if end.number < self.start.number && cx.caller == Caller::Person {
            return Err(Error::new(Code::Usage, format!("--end {end} is before --start {}", self.start), "swap them"));
        }
        Target::open(&super::real_name(&self.path, cx), cx)?
            .splice(self.start, end, &text, |lines, _| Place::Instead(lines))
    }
}
