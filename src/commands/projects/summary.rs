//! Defines how the `projects` commands report a row of the registry.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Page, Styled},
    fleet::rows::Row,
    project::{Acceptance, RegistryEntry, toolchain::version::VersionFormat},
    sys::{redact, shell},
};

/// A project's row in the registry, with the credentials in any URL redacted.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Card")]
pub struct ProjectSummary {
    pub kind: Option<String>,
    pub summary: Option<String>,
    mantra: Option<String>,
    remotes: Vec<String>,
    /// The name of each of `remotes`, if the row has them.
    remote_names: Vec<String>,
    /// The path of the main repository, if the project is a linked worktree.
    worktree_of: Option<String>,
    deployed_url: Option<String>,
    version_file: Option<String>,
    version_kind: Option<VersionFormat>,
    check: Option<Vec<String>>,
    check_dir: Option<String>,
    test: Option<Vec<String>>,
    full_gate: Option<String>,
    doctor: Option<Vec<String>>,
    setup: Option<Vec<String>>,
    pub tags: Vec<String>,
    ignore: Vec<Acceptance>,
}

impl From<RegistryEntry> for ProjectSummary {
    fn from(entry: RegistryEntry) -> Self {
        let redact_each = |texts: Vec<String>| texts.iter().map(|text| redact::urls(text)).collect();
        Self {
            kind: entry.kind,
            summary: entry.summary,
            mantra: entry.mantra,
            remotes: redact_each(entry.remotes),
            remote_names: entry.remote_names,
            worktree_of: entry.worktree_of,
            deployed_url: entry.deployed_url.as_deref().map(redact::urls),
            version_file: entry.version_file,
            version_kind: entry.version_kind,
            check: entry.check.map(redact_each),
            check_dir: entry.check_dir,
            test: entry.test.map(redact_each),
            full_gate: entry.full_gate.as_deref().map(redact::urls),
            doctor: entry.doctor.map(redact_each),
            setup: entry.setup.map(redact_each),
            tags: entry.tags,
            ignore: entry.ignore,
        }
    }
}

impl ProjectSummary {
    /// Returns the declared gate as one line, followed by its folder if it has one.
    pub fn gate_text(&self) -> Option<String> {
        let location = self.check_dir.as_ref().map(|dir| format!(" (in {dir})")).unwrap_or_default();
        self.check.as_ref().map(|command| shell::join(command) + &location)
    }
}

/// Prints a project, one field to a line.
pub fn show(page: &mut Page, row: &Row<ProjectSummary>) {
    let Some(project) = &row.data else { return };
    let comma_list = |items: &[String]| {
        let text = items.join(", ");
        if text.is_empty() { None } else { Some(text) }
    };
    let accepted: Vec<String> = project.ignore.iter().map(|entry| format!("{} ({})", entry.id, entry.reason)).collect();

    page.line(row.name.strong() + "  " + page.path(&row.path).faint());
    page.fields([
        ("kind", project.kind.clone()),
        ("summary", project.summary.clone()),
        ("mantra", project.mantra.clone()),
        ("tags", comma_list(&project.tags)),
        ("remotes", comma_list(&project.remotes)),
        ("worktree of", project.worktree_of.clone()),
        ("url", project.deployed_url.clone()),
        ("version in", project.version_file.clone()),
        ("check", project.gate_text()),
        ("test", project.test.as_ref().map(shell::join)),
        ("full gate", project.full_gate.clone()),
        ("doctor", project.doctor.as_ref().map(shell::join)),
        ("setup", project.setup.as_ref().map(shell::join)),
        ("accepts", comma_list(&accepted)),
    ]);
}
