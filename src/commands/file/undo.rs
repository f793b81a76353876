use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    workspace::{diff, file_edit::Target, lines},
};

/// Take back the last write, replace or insert in a file; exit 1 if it has been changed since
#[derive(clap::Args)]
pub struct Undo {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    path: String,
    /// Null if the edit was taken back.
    refusal: Option<Refusal>,
    /// What taking it back changed.
    diff: String,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "FileUndoRefusal")]
enum Refusal {
    NoEdit,
    ChangedSince,
}

impl Capability for Undo {
    const NAME: &'static str = "file undo";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().implies_build_mode();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Take back the last edit; again for the one before", "chime file undo a.py")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let written = super::real_name(&self.path, cx);
        let target = Target::open(&written, cx)?;
        let (path, current) = (lines::relative(&target.path, cx), target.bytes.as_deref());
        let backup = match target.backups.last(current)? {
            Some(backup) if backup.fits(current) => backup,
            other => {
                return Ok(Report {
                    path,
                    refusal: Some(other.map_or(Refusal::NoEdit, |_| Refusal::ChangedSince)),
                    diff: String::new(),
                });
            }
        };
        target.change(backup.before.as_deref(), || Ok(()))?;
        let diff = diff::of_file(&path, current, backup.before.as_deref());
        backup.discard().map(|()| Report { path, refusal: None, diff })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.refusal.is_none().into()
    }

    fn text(&self, page: &mut Page) {
        match self.refusal {
            None => diff::show(page, &self.diff),
            Some(Refusal::NoEdit) => page.refusal(&format!("chime has no edit of {} to take back", self.path)),
            Some(Refusal::ChangedSince) => {
                page.refusal(&format!("{} has been changed since that edit, so it stays as it is", self.path))
            }
        }
    }
}
