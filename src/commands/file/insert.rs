use std::path::PathBuf;

use super::Text;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    workspace::{
        edit::{Anchor, Place},
        file_edit::{Report, Target},
    },
};

/// Add lines before or after an anchor
#[derive(clap::Args)]
pub struct Insert {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    /// Put them above this line
    #[arg(long, value_name = "ANCHOR")]
    before: Option<Anchor>,

    /// Put them below this line
    #[arg(long, value_name = "ANCHOR", conflicts_with = "before")]
    after: Option<Anchor>,

    #[command(flatten)]
    text: Text,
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
        let unplaced = || Error::new(Code::Usage, "no place is given", "give an anchor for --before or --after");
        let (anchor, text) = (self.before.or(self.after).ok_or_else(unplaced)?, self.text.get(cx)?);
        Target::open(&super::real_name(&self.path, cx), cx)?.splice(anchor, anchor, &text, |line, view| {
            match self.before {
                Some(_) => Place::Before(line.start),
                None => view.after(line.start),
            }
        })
    }
}
