//! `chime ledger apply`: verifies a proposal and prints its diff.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{EntryInput, EntryLoader, InboxArgs, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    exchange::ledger::Failure,
};

/// Verify a proposal and print its diff for `git apply`; chime does not run git itself
///
/// If the proposal is refused, the command prints no diff and exits 1.
#[derive(clap::Args)]
pub struct Apply {
    /// A file or an ldg- id; none, or `-`, reads stdin
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    source: Option<PathBuf>,

    /// Same as FILE, for compatibility with cw
    #[arg(long, value_name = "FILE", conflicts_with = "source", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The entry as JSON text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["source", "file"])]
    entry: Option<String>,

    /// Also require approval by someone other than the author, as `chime ledger status` does
    #[arg(long)]
    approved: bool,

    #[command(flatten)]
    verify_args: VerifyArgs,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: Option<String>,
    kind: Option<String>,
    /// The proposal's diff, or null if the proposal is refused.
    diff: Option<String>,
    failed_checks: Vec<Failure>,
    /// The keys that the seal does not cover.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsealed_fields: Vec<String>,
}

impl Capability for Apply {
    const NAME: &'static str = "ledger apply";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Apply a proposal once it is approved", "chime ledger apply ldg-5c2be369d84d601d --approved | git apply")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let policy = self.verify_args.policy(None, cx)?;
        let given = EntryInput::all(self.source.or(self.file), self.entry);
        let (entry, _) = EntryLoader::new(&self.inbox_args, &policy, cx).open(&given[0])?;
        let mut diff = entry.diff();
        if self.approved && diff.is_ok() {
            let id = entry.text("id").unwrap_or_default();
            let inbox = self.inbox_args.with_outbox_fallback(&id, cx).inbox(&policy, cx)?;
            if let Err(failure) = inbox.require_approval(&entry) {
                diff = Err(failure);
            }
        }
        let failed_checks = diff.as_ref().err().cloned().into_iter().collect();
        Ok(Report {
            id: entry.text("id"),
            kind: entry.text("kind"),
            diff: diff.ok(),
            failed_checks,
            unsealed_fields: entry.unsealed,
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.diff.is_some().into()
    }

    fn text(&self, page: &mut Page) {
        if let Some(diff) = &self.diff {
            page.untrusted_text(diff);
        }
        for failure in &self.failed_checks {
            page.refusal(&failure.to_string());
        }
    }
}
