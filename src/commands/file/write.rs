//! `chime file write`: creates a file, or replaces all of its content.

use std::{ops::Range, path::PathBuf};

use super::args::TextArgs;
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::{Code, Error, Result},
    sys::paths,
    workspace::{
        edit::{Document, FileView},
        file_edit::{EditTarget, Report},
        lines,
    },
};

/// Create a file and its folders, or overwrite a file that has been read
#[derive(clap::Args)]
pub struct Write {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,

    #[command(flatten)]
    text: TextArgs,
}

impl Capability for Write {
    const NAME: &'static str = "file write";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only().implies_build_mode();
    const PEOPLE_ONLY: &'static [&'static str] = &["stdin"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Write a file, keeping any existing encoding and mode", "chime file write hello.txt --text Hello")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let text = self.text.read(cx)?;
        let target = EditTarget::open(&self.path, cx)?;
        if let Some(lookalike) = target.path.ancestors().find_map(paths::find_lookalike) {
            cx.events.warn(&format!(
                "this makes a second name beside `{}`, which looks the same",
                lines::display_path(&lookalike, cx)
            ));
        }

        let exists = target.bytes.is_some();
        let old = if exists { target.document()? } else { Document::default() };
        if exists && !target.with_view(&old, |view| view.knows_all_lines()) {
            let message = format!(
                "{} has lines that you have not read as they are now, so it was not overwritten",
                self.path.display()
            );
            return Err(Error::new(Code::UnreadFile, message, "read all of it first, or use file_replace"));
        }

        let new = old.rewritten(&text).map_err(|reason| target.unwritable_error(reason))?;
        target.save(&new)?;
        target.with_view(&new, |view| *view = FileView::fully_known(&new));
        let (removed, added) = changed_lines(&old, &new);
        Ok(target.report(&old, &new, removed, added))
    }
}

/// Returns the lines of `old` and of `new` that remain when their common prefix and suffix are left out.
fn changed_lines(old: &Document, new: &Document) -> (Range<usize>, Range<usize>) {
    let old_count = old.line_count();
    let new_count = new.line_count();
    let is_same = |&(old_index, new_index): &(usize, usize)| old.line_text(old_index) == new.line_text(new_index);
    let prefix = (0..old_count).zip(0..new_count).take_while(is_same).count();
    let suffix = (prefix..old_count).rev().zip((prefix..new_count).rev()).take_while(is_same).count();
    (prefix..old_count - suffix, prefix..new_count - suffix)
}
