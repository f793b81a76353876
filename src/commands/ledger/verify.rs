use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{EntryLoader, Given, Place, VerifyArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::ledger::{Check, Entry, Failure, Kind, Refusal},
};

/// Check that entries are intact, which does not mean approved; exit 1 if one is refused
///
/// Intact means that nothing sealed has changed. Anyone can seal an entry under any name: --signers
/// checks who wrote it, and `chime ledger status` whether it was approved.
#[derive(clap::Args)]
pub struct Verify {
    /// Files or ldg- ids; none, or `-`, reads stdin
    #[arg(value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// cw's spelling of FILE
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    file: Vec<PathBuf>,

    /// The entry itself, as text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    entry: Option<String>,

    /// Refuse an entry of the other kind
    #[arg(long)]
    kind: Option<Kind>,

    #[command(flatten)]
    demands: VerifyArgs,

    #[command(flatten)]
    place: Place,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    One(Verified),
    Several { entries: Vec<Row> },
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    /// As it was given.
    file: String,
    ok: bool,
    #[serde(flatten)]
    verified: Verified,
    /// There was no such entry to judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Verified {
    id: Option<String>,
    kind: Option<String>,
    /// In order, up to the first that failed.
    checks: Vec<Checked>,
    failed_checks: Vec<Failure>,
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
    code: Option<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

impl Capability for Verify {
    const NAME: &'static str = "ledger verify";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Go on only with an intact proposal", "chime ledger verify entry.json --kind proposal"),
        ("Also check who wrote it", "chime ledger verify entry.json --signers allowed_signers"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let policy = self.demands.policy(self.kind, cx)?;
        let opener = EntryLoader::new(&self.place, &policy, cx);
        let given = Given::all(self.files.into_iter().chain(self.file), self.entry);
        if let [only] = given.as_slice() {
            return Ok(Report::One(Verified::new(opener.open(only)?.0)));
        }
        if given.iter().filter(|given| matches!(given, Given::Stdin)).count() > 1 {
            return Err(Error::new(Code::Usage, "stdin holds one entry, and `-` is given twice", "give it once"));
        }
        let row = |given: &Given| {
            let (entry, error) = match opener.open(given) {
                Ok((entry, _)) => (entry, None),
                Err(error) => (
                    Entry::refused(Failure::new(Check::File, Refusal::LedgerEntryUnreadable, &error.message)),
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
        let failed = entry.failure.iter().map(|it| Checked {
            name: it.name,
            pass: false,
            code: Some(it.code),
            detail: it.detail.clone(),
        });
        let [id, kind, from, title, verdict, target] =
            ["id", "kind", "from", "title", "verdict", "target"].map(|key| entry.text(key));
        let by = if entry.passed.contains(&Check::Signature) { "signed by" } else { "from" };
        let what = match kind.as_deref() {
            Some("review") => format!("{} {}", verdict.unwrap_or_default(), target.unwrap_or_default()),
            _ => title.unwrap_or_default(),
        };
        let summary = format!("{} {by} {}: {what}", kind.as_deref().unwrap_or_default(), from.unwrap_or_default());
        Self {
            id,
            kind,
            checks: passed.chain(failed).collect(),
            failed_checks: Vec::from_iter(entry.failure),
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
                worst.cloned().map_or(entries.iter().all(|row| row.ok).into(), Verdict::Incomplete)
            }
        }
    }

    fn text(&self, page: &mut Page) {
        match self {
            Self::One(verified) => verified.show(page, None),
            Self::Several { entries } => entries.iter().for_each(|row| row.verified.show(page, Some(&row.file))),
        }
    }
}
