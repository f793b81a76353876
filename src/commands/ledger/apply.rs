use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{EntryLoader, Given, Place, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    exchange::ledger::Failure,
};

/// Verify a proposal and print its diff, ready for `git apply`; it never runs git
///
/// On a refusal it prints no diff and exits 1.
#[derive(clap::Args)]
pub struct Apply {
    /// A file or an ldg- id; none, or `-`, reads stdin
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    source: Option<PathBuf>,

    /// cw's spelling of FILE
    #[arg(long, value_name = "FILE", conflicts_with = "source", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The entry itself, as text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with_all = ["source", "file"])]
    entry: Option<String>,

    /// Also require what `chime ledger status` does: approval by someone other than the author
    #[arg(long)]
    approved: bool,

    #[command(flatten)]
    demands: VerifyArgs,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: Option<String>,
    kind: Option<String>,
    /// Null on a refusal.
    diff: Option<String>,
    failed_checks: Vec<Failure>,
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
        let policy = self.demands.policy(None, cx)?;
        let given = Given::all(self.source.or(self.file), self.entry);
        let (entry, _) = EntryLoader::new(&self.place, &policy, cx).open(&given[0])?;
        let mut diff = entry.diff();
        if self.approved && diff.is_ok() {
            diff = self
                .place
                .holding(&entry.text("id").unwrap_or_default(), cx)
                .inbox(&policy, cx)?
                .require_approval(&entry)
                .and(diff);
        }
        let failed_checks = Vec::from_iter(diff.as_ref().err().cloned());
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
        self.diff.iter().for_each(|diff| page.payload(diff));
        self.failed_checks.iter().for_each(|failure| page.refusal(&failure.to_string()));
    }
}
