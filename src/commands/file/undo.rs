//! `chime file undo`: reverts a file's last edit from its backup.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::args;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    workspace::{diff, file_edit::EditTarget, lines},
};

/// Revert the last write, replace or insert in a file; exit 1 if the file has changed since
#[derive(clap::Args)]
pub struct Undo {
    /// The file
    #[arg(value_hint = clap::ValueHint::FilePath)]
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    path: String,
    /// The reason why nothing was reverted, or null if the edit was reverted.
    refusal: Option<Refusal>,
    /// The changes that reverting the edit made.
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
        &[("Revert the last edit; repeat to revert earlier ones", "chime file undo a.py")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let given_path = args::resolve_lookalike(&self.path, cx);
        let target = EditTarget::open(&given_path, cx)?;
        let path = lines::display_path(&target.path, cx);
        let current = target.bytes.as_deref();

        let Some(backup) = target.backups.latest(current)? else {
            return Ok(Report { path, refusal: Some(Refusal::NoEdit), diff: String::new() });
        };
        if !backup.can_revert(current) {
            return Ok(Report { path, refusal: Some(Refusal::ChangedSince), diff: String::new() });
        }

        target.write_or_delete(backup.before.as_deref(), || Ok(()))?;
        let diff = diff::file_diff(&path, current, backup.before.as_deref());
        backup.discard()?;
        Ok(Report { path, refusal: None, diff })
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
