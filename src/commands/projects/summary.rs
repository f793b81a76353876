//! A registry row as the `projects` commands report it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Page, Styled},
    fleet::rows::Row,
    project::{Acceptance, Entry, toolchain::version::Format},
    sys::{redact, shell},
};

/// The row's keys, without the credentials in any URL.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Card")]
pub struct ProjectSummary {
    pub kind: Option<String>,
    pub summary: Option<String>,
    mantra: Option<String>,
    remotes: Vec<String>,
    deployed_url: Option<String>,
    version_file: Option<String>,
    version_kind: Option<Format>,
    check: Option<Vec<String>>,
    check_dir: Option<String>,
    full_gate: Option<String>,
    doctor: Option<Vec<String>>,
    setup: Option<Vec<String>>,
    pub tags: Vec<String>,
    ignore: Vec<Acceptance>,
}

impl From<Entry> for ProjectSummary {
    fn from(entry: Entry) -> Self {
        let each = |texts: Vec<String>| texts.iter().map(|text| redact::urls(text)).collect();
        Self {
            kind: entry.kind,
            summary: entry.summary,
            mantra: entry.mantra,
            remotes: each(entry.remotes),
            deployed_url: entry.deployed_url.as_deref().map(redact::urls),
            version_file: entry.version_file,
            version_kind: entry.version_kind,
            check: entry.check.map(each),
            check_dir: entry.check_dir,
            full_gate: entry.full_gate.as_deref().map(redact::urls),
            doctor: entry.doctor.map(each),
            setup: entry.setup.map(each),
            tags: entry.tags,
            ignore: entry.ignore,
        }
    }
}

impl ProjectSummary {
    pub fn check_text(&self) -> Option<String> {
        let place = self.check_dir.as_ref().map(|dir| format!(" (in {dir})")).unwrap_or_default();
        self.check.as_ref().map(|command| shell::join(command) + &place)
    }
}

pub fn show(page: &mut Page, row: &Row<ProjectSummary>) {
    let Some(card) = &row.found else { return };
    let list = |items: &[String]| Some(items.join(", ")).filter(|text| !text.is_empty());
    let accepted: Vec<String> = card.ignore.iter().map(|rule| format!("{} ({})", rule.id, rule.reason)).collect();
    page.line(row.name.strong() + "  " + page.path(&row.path).faint());
    page.fields([
        ("kind", card.kind.clone()),
        ("summary", card.summary.clone()),
        ("mantra", card.mantra.clone()),
        ("tags", list(&card.tags)),
        ("remotes", list(&card.remotes)),
        ("url", card.deployed_url.clone()),
        ("version in", card.version_file.clone()),
        ("check", card.check_text()),
        ("full gate", card.full_gate.clone()),
        ("doctor", card.doctor.as_ref().map(shell::join)),
        ("setup", card.setup.as_ref().map(shell::join)),
        ("accepts", list(&accepted)),
    ]);
}
