//! Scores a project's health. Each finding comes with a command that mends it, which chime never runs.

pub mod baseline;
mod finding;
pub mod markdown;
mod probes;
mod rules;
pub mod sarif;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::probes::ProbeInput;
pub use self::{
    finding::{Accepted, Finding, Severity},
    rules::{FindingId, Rule},
};
use crate::{
    error::{Code, Error, Result},
    project::{
        Acceptance, DeclaredBy, Project, REPO_FILE, RepoFile,
        files::ProjectFiles,
        toolchain::{self, Package, Toolchain},
    },
    sys::{clock::Time, events::Events, words::display_as_json},
};

pub struct Options {
    pub skipped: Vec<FindingId>,
    /// Whether a repository's own `.chime.json` may accept findings.
    pub repo_ignores: bool,
    pub now: Time,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Grade {
    A,
    B,
    C,
    D,
    F,
}
display_as_json!(Grade);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Diagnosis {
    pub toolchains: Vec<Toolchain>,
    /// 100, less 20 for each id that fails and 8 for each that warns, and at least 0.
    pub score: u8,
    pub grade: Grade,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// Findings that an `ignore` entry covers. They cost nothing.
    pub accepted: Vec<Accepted>,
}

/// A project's name and path with its diagnosis, as the other formats need them.
pub struct ProjectDiagnosis<'a> {
    pub name: String,
    pub path: &'a str,
    pub diagnosis: Result<&'a Diagnosis, &'a Error>,
}

pub fn examine(project: &Project, folder: &ProjectFiles, options: &Options, events: &dyn Events) -> Result<Diagnosis> {
    let own = RepoFile::read(folder.path())?;
    for slip in &own.warnings {
        events.warn(slip);
    }
    if let Some(entry) = &project.entry {
        Acceptance::require_no_slip(&entry.unknown_keys, "the registry")?;
    }
    if options.repo_ignores {
        Acceptance::require_no_slip(&own.unknown_keys, REPO_FILE)?;
    }
    let packages = Package::find(folder);
    let subject = ProbeInput { project, folder, own: &own, packages: &packages, now: options.now };
    let mut found = Vec::new();
    for id in FindingId::all().filter(|id| !options.skipped.contains(id)) {
        found.extend(probes::run(id, &subject)?);
    }
    found.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.id));

    let in_row = project.entry.iter().flat_map(|entry| &entry.ignore).map(|rule| (rule, DeclaredBy::Registry));
    let in_repo = own.ignore.iter().filter(|_| options.repo_ignores).map(|rule| (rule, DeclaredBy::Repository));
    let rules: Vec<_> = in_row.chain(in_repo).collect();
    let ids: Vec<String> = FindingId::all().map(|id| id.to_string()).collect();
    for (rule, _) in rules.iter().filter(|(rule, _)| !ids.iter().any(|id| id.eq_ignore_ascii_case(rule.id.trim()))) {
        let slip = Error::unknown(
            Code::Usage,
            "finding",
            &rule.id,
            ids.iter().map(String::as_str),
            "see `chime doctor --help`",
        );
        events.warn(&format!("{}: an `ignore` entry has no effect, as {}; {}", project.name, slip.message, slip.hint));
    }
    let (mut findings, mut accepted) = (Vec::new(), Vec::new());
    for finding in found {
        match rules.iter().find(|(rule, _)| rule.covers(&finding.id.to_string(), finding.path.as_deref())) {
            Some((rule, by)) => accepted.push(Accepted { finding, reason: rule.reason.clone(), accepted_by: *by }),
            None => findings.push(finding),
        }
    }
    let score = score(&findings);
    Ok(Diagnosis { toolchains: toolchain::toolchains(&packages), score, grade: Grade::of(score), findings, accepted })
}

/// Each id costs once, at its worst.
fn score(findings: &[Finding]) -> u8 {
    let mut worst = BTreeMap::new();
    for finding in findings {
        let cost = worst.entry(finding.id).or_insert(0);
        *cost = finding.severity.cost().max(*cost);
    }
    worst.into_values().fold(100, u8::saturating_sub)
}

impl Grade {
    fn of(score: u8) -> Self {
        match score {
            90.. => Self::A,
            75.. => Self::B,
            60.. => Self::C,
            40.. => Self::D,
            _ => Self::F,
        }
    }
}
