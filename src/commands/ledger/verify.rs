//! `chime ledger verify`: checks that entries are intact.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{EntryInput, EntryLoader, InboxArgs, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::ledger::{Check, Entry, Failure, FailureCode, Kind},
};

/// Check that entries are intact (not that they are approved); exit 1 if one is refused
///
/// Intact means that nothing sealed has changed. Anyone can seal an entry under any name: --signers checks who wrote
/// it, and `chime ledger status` checks approval.
#[derive(clap::Args)]
pub struct Verify {
    /// Files or ldg- ids; none, or `-`, reads stdin
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// The same as FILE, for compatibility with cw
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    file: Vec<PathBuf>,

    /// The entry as JSON text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    entry: Option<String>,

    /// Refuse an entry of the other kind
    #[arg(long)]
    kind: Option<Kind>,

    #[command(flatten)]
    verify_args: VerifyArgs,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    One(Verified),
    Several { entries: Vec<Row> },
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    /// The file or id, as the caller gave it.
    file: String,
    ok: bool,
    #[serde(flatten)]
    verified: Verified,
    /// The error that kept the entry from being read or checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verified {
    id: Option<String>,
    kind: Option<String>,
    /// The checks that ran, in order, up to the first that failed.
    checks: Vec<Checked>,
    failed_checks: Vec<Failure>,
    /// The keys that the seal does not cover.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsealed_fields: Vec<String>,
    #[serde(skip)]
    summary: String,
}

#[derive(Serialize, JsonSchema)]
struct Checked {
    name: Check,
    pass: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<FailureCode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

impl Capability for Verify {
    const NAME: &'static str = "ledger verify";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Continue only with an intact proposal", "chime ledger verify entry.json --kind proposal"),
        ("Also check who wrote it", "chime ledger verify entry.json --signers allowed_signers"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let policy = self.verify_args.policy(self.kind, cx)?;
        let loader = EntryLoader::new(&self.inbox_args, &policy, cx);
        let given = EntryInput::all(self.files.into_iter().chain(self.file), self.entry);
        if let [only] = given.as_slice() {
            let (entry, _) = loader.open(only)?;
            return Ok(Report::One(Verified::new(entry)));
        }
        if given.iter().filter(|given| matches!(given, EntryInput::Stdin)).count() > 1 {
            return Err(Error::new(Code::Usage, "stdin holds one entry, and `-` is given twice", "give it once"));
        }

        let row = |given: &EntryInput| {
            let (entry, error) = match loader.open(given) {
                Ok((entry, _)) => (entry, None),
                Err(error) => (
                    Entry::refused(Failure::new(Check::File, FailureCode::LedgerEntryUnreadable, &error.message)),
                    Some(error),
                ),
            };
            Row { file: given.label(), ok: entry.is_ok(), verified: Verified::new(entry), error }
        };
        Ok(Report::Several { entries: given.iter().map(row).collect() })
    }
}

impl Verified {
    fn new(entry: Entry) -> Self {
        let passed = entry.passed.iter().map(|name| Checked { name: *name, pass: true, code: None, detail: None });
        let failed = entry.failure.iter().map(|failure| Checked {
            name: failure.name,
            pass: false,
            code: Some(failure.code),
            detail: failure.detail.clone(),
        });
        let id = entry.text("id");
        let kind = entry.text("kind");
        let text = |key| entry.text(key).unwrap_or_default();
        let by = if entry.passed.contains(&Check::Signature) { "signed by" } else { "from" };
        let subject = match kind.as_deref() {
            Some("review") => format!("{} {}", text("verdict"), text("target")),
            _ => text("title"),
        };
        let summary = format!("{} {by} {}: {subject}", kind.as_deref().unwrap_or_default(), text("from"));
        Self {
            id,
            kind,
            checks: passed.chain(failed).collect(),
            failed_checks: entry.failure.into_iter().collect(),
            unsealed_fields: entry.unsealed,
            summary,
        }
    }

    fn show(&self, page: &mut Page, name: Option<&str>) {
        let name = name.or(self.id.as_deref()).map(|name| name.strong() + "  ").unwrap_or_default();
        match self.failed_checks.first() {
            None => page.item("intact   ".good() + name, &self.summary),
            Some(failure) => page.item("refused  ".bad() + name, &failure.to_string()),
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match self {
            Self::One(verified) => verified.failed_checks.is_empty().into(),
            Self::Several { entries } => {
                let worst = Error::worst(entries.iter().filter_map(|row| row.error.as_ref()));
                match worst {
                    Some(error) => Verdict::Incomplete(error.clone()),
                    None => entries.iter().all(|row| row.ok).into(),
                }
            }
        }
    }

    fn text(&self, page: &mut Page) {
        match self {
            Self::One(verified) => verified.show(page, None),
            Self::Several { entries } => {
                for row in entries {
                    row.verified.show(page, Some(&row.file));
                }
            }
        }
    }
}
