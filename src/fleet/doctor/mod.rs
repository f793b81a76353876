//! Scores a project's health. Most findings come with a command that fixes them, which chime never runs.
//!
//! Start at `examine` below. `rules.rs` lists what the doctor looks for, and `probes/` does the looking.

pub mod baseline;
mod diagnosis;
mod finding;
pub mod markdown;
mod probes;
mod rules;
pub mod sarif;
mod severity;

use std::cmp::Reverse;

use self::probes::ProbeInput;
pub use self::{
    diagnosis::{Diagnosis, Grade, ProjectDiagnosis},
    finding::{Accepted, Finding, FindingId},
    rules::{RULES, Rule},
    severity::Severity,
};
use crate::{
    error::{Code, Error, Result},
    project::{
        Acceptance, DeclaredBy, Project, REPO_FILE, RepoFile,
        files::ProjectFiles,
        toolchain::{self, Package},
    },
    sys::{clock::Time, events::Events},
};

pub struct DoctorOptions {
    /// The rules that are not run.
    pub skipped: Vec<FindingId>,
    /// Whether a repository's own `.chime.json` may accept findings.
    pub allows_repo_ignores: bool,
    pub now: Time,
}

/// Runs every rule that is not skipped on one project, sets the accepted findings apart, and scores the rest.
pub fn examine(
    project: &Project,
    files: &ProjectFiles,
    options: &DoctorOptions,
    events: &dyn Events,
) -> Result<Diagnosis> {
    let repo_file = RepoFile::read(files.path())?;
    for warning in &repo_file.warnings {
        events.warn(warning);
    }
    let ignore_entries = ignore_entries(project, &repo_file, options)?;

    let packages = Package::find(files);
    let input = ProbeInput { project, files, repo_file: &repo_file, packages: &packages, now: options.now };
    let mut all_findings = Vec::new();
    for rule in RULES.iter().filter(|rule| !options.skipped.contains(&rule.id)) {
        all_findings.extend(rule.check(&input)?);
    }
    all_findings.sort_by_key(|finding| (Reverse(finding.severity), finding.id.clone()));

    warn_of_unknown_ids(project, &ignore_entries, events);
    let mut findings = Vec::new();
    let mut accepted = Vec::new();
    for finding in all_findings {
        let id = finding.id.to_string();
        match ignore_entries.iter().find(|(entry, _)| entry.covers(&id, finding.path.as_deref())) {
            Some((entry, declared_by)) => {
                accepted.push(Accepted { finding, reason: entry.reason.clone(), accepted_by: *declared_by });
            }
            None => findings.push(finding),
        }
    }
    Ok(Diagnosis::new(toolchain::toolchains(&packages), findings, accepted))
}

/// Returns the `ignore` entries that apply, the registry's first. Fails if an entry misspells `path`,
/// because it would then accept too much.
fn ignore_entries<'a>(
    project: &'a Project,
    repo_file: &'a RepoFile,
    options: &DoctorOptions,
) -> Result<Vec<(&'a Acceptance, DeclaredBy)>> {
    let mut entries = Vec::new();
    if let Some(row) = &project.entry {
        Acceptance::require_no_misspelt_path(&row.unknown_keys, "the registry")?;
        entries.extend(row.ignore.iter().map(|entry| (entry, DeclaredBy::Registry)));
    }
    if options.allows_repo_ignores {
        Acceptance::require_no_misspelt_path(&repo_file.unknown_keys, REPO_FILE)?;
        entries.extend(repo_file.ignore.iter().map(|entry| (entry, DeclaredBy::Repository)));
    }
    Ok(entries)
}

fn warn_of_unknown_ids(project: &Project, ignore_entries: &[(&Acceptance, DeclaredBy)], events: &dyn Events) {
    let known_ids: Vec<String> = FindingId::all().map(|id| id.to_string()).collect();
    for (entry, _) in ignore_entries {
        if known_ids.iter().any(|id| id.eq_ignore_ascii_case(entry.id.trim())) {
            continue;
        }
        let candidates = known_ids.iter().map(String::as_str);
        let Error { message, hint, .. } =
            Error::unknown(Code::Usage, "finding", &entry.id, candidates, "see `chime doctor --help`");
        events.warn(&format!("{}: an `ignore` entry has no effect, as {message}; {hint}", project.name));
    }
}
