//! `chime file replace`: replaces or deletes the lines between two anchors, or a piece of exact text.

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

/// Replace the whole lines from one anchor to another, or one piece of old text; empty text deletes
///
/// The lines between two anchors must have been shown. The reply has fresh anchors.
#[derive(clap::Args)]
pub struct Replace {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// The first line's anchor, such as 12:a3f9
    #[arg(long, value_name = "ANCHOR", required_unless_present = "old_text")]
    start: Option<Anchor>,

    /// The last line's anchor [default: start]
    #[arg(long, value_name = "ANCHOR")]
    end: Option<Anchor>,

    /// Instead of anchors: exact text that occurs once
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    old_text: Option<String>,

    #[command(flatten)]
    text: TextArgs,
}

impl Capability for Replace {
    const NAME: &'static str = "file replace";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Replace three lines with one", "chime file replace a.py --start 3:9f1c --end 5:07be --text 'return 1'"),
        ("Replace a piece of a line", "chime file replace a.py --old-text 'retries=3' --text 'retries=5'"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let text = self.text.read(cx)?;
        let path = args::resolve_lookalike(&self.path, cx);
        let usage = |message: &str| Err(Error::new(Code::Usage, message, "give either --start or --old-text"));
        // Some models fill in every argument, so an empty old text counts as absent.
        let start = match (self.start, self.old_text.filter(|old_text| !old_text.is_empty())) {
            (Some(start), None) => start,
            (None, Some(old_text)) if self.end.is_none() => {
                return EditTarget::open(&path, cx)?.replace_text(&old_text, &text);
            }
            (None, None) => return usage("the old text is empty, so it names no place"),
            (_, Some(_)) => return usage("the place is given both by an anchor and by old text"),
        };

        let end = self.end.unwrap_or(start);
        // A model may have mixed old and new line numbers, so it gets the current lines instead of this error.
        if end.number < start.number && cx.caller == Caller::User {
            return Err(Error::new(Code::Usage, format!("--end {end} is before --start {start}"), "swap them"));
        }
        EditTarget::open(&path, cx)?.splice(start, end, &text, |lines, _| EditLocation::Replace(lines))
    }
}
