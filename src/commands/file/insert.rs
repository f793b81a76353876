//! `chime file insert`: adds lines before or after an anchored line.

use std::path::PathBuf;

use super::args::{self, TextArgs};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    workspace::{
        edit::{Anchor, EditLocation},
        file_edit::{EditTarget, Report},
    },
};

/// Add lines before or after an anchor
#[derive(clap::Args)]
pub struct Insert {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// Insert above this line
    #[arg(long, value_name = "ANCHOR")]
    before: Option<Anchor>,

    /// Insert below this line
    #[arg(long, value_name = "ANCHOR", conflicts_with = "before")]
    after: Option<Anchor>,

    #[command(flatten)]
    text: TextArgs,
}

impl Capability for Insert {
    const NAME: &'static str = "file insert";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Add an import", "chime file insert a.py --after 1:c0de --text 'import sys'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let Some(anchor) = self.before.or(self.after) else {
            return Err(Error::new(Code::Usage, "no place is given", "give an anchor for --before or --after"));
        };
        let text = self.text.read(cx)?;
        let path = args::resolve_lookalike(&self.path, cx);
        EditTarget::open(&path, cx)?.splice(anchor, anchor, &text, |lines, view| {
            if self.before.is_some() { EditLocation::Before(lines.start) } else { view.location_after(lines.start) }
        })
    }
}
