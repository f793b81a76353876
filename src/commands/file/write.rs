use std::path::PathBuf;

use super::Text;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    sys::paths,
    workspace::{
        edit::{Document, View},
        file_edit::{Report, Target},
        lines,
    },
};

/// Create a file, with its folders, or replace all of one that has been read
#[derive(clap::Args)]
pub struct Write {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    #[command(flatten)]
    text: Text,
}

impl Capability for Write {
    const NAME: &'static str = "file write";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("A file that is there keeps its encoding and mode", "chime file write hello.txt --text Hello")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let text = self.text.get(cx)?;
        let target = Target::open(&self.path, cx)?;
        if let Some(twin) = target.path.ancestors().find_map(paths::lookalike) {
            cx.events.warn(&format!(
                "this makes a second name beside `{}`, which looks the same",
                lines::relative(&twin, cx)
            ));
        }
        let old = if target.bytes.is_some() { target.document()? } else { Document::default() };
        if target.bytes.is_some() && !target.view(&old, |view| view.knows_all()) {
            let message = format!(
                "{} has lines that you have not read as they are now, so it was not overwritten",
                self.path.display()
            );
            return Err(Error::new(Code::UnreadFile, message, "read all of it first, or use file_replace"));
        }
        let new = old.rewritten(&text).map_err(|why| target.unwritable(why))?;
        target.save(&new)?;
        target.view(&new, |view| *view = View::of_own(&new));
        let is_same = |(one, other): &(usize, usize)| old.text(*one) == new.text(*other);
        let start = (0..old.len()).zip(0..new.len()).take_while(is_same).count();
        let end = (start..old.len()).rev().zip((start..new.len()).rev()).take_while(is_same).count();
        Ok(target.report(&old, &new, start..old.len() - end, start..new.len() - end))
    }
}
