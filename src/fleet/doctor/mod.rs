//! Scores a project's health. Most findings come with a command that fixes them, and `apply.rs` runs some of those.
//!
//! Start at `examine` below. `rules.rs` lists what the doctor looks for, and `probes/` does the looking. `scan.rs`
//! reads the content of tracked files once for all probes, and `cache.rs` keeps the results between runs.

pub mod apply;
pub mod baseline;
mod cache;
mod diagnosis;
mod file_facts;
mod finding;
pub mod markdown;
mod portable;
mod probes;
mod rule;
mod rules;
pub mod sarif;
mod scan;
pub mod scores;
mod severity;

use std::{cmp::Reverse, path::PathBuf};

use self::{cache::ProjectCache, probes::ProbeInput, rule::Reads};
pub use self::{
    diagnosis::{Category, Diagnosis, Grade, ProjectDiagnosis},
    finding::{Accepted, Finding, FindingId, FixKind},
    probes::automation::is_ci_configuration,
    rule::Rule,
    rules::RULES,
    severity::Severity,
};
use crate::{
    error::{Code, Error, Result},
    fleet::checks::Gate,
    project::{
        Acceptance, DeclaredBy, Project, REPO_FILE, RepoFile,
        files::ProjectFiles,
        toolchain::{self, Package},
    },
    sys::{cancel::Cancel, clock::Time, events::Events},
};

/// The versions of a project's files that are judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The files as git's index has them.
    Tracked,
    /// Those, and every earlier version.
    History,
    /// Only what the next commit would add.
    Staged,
}

pub struct DoctorOptions {
    /// The rules that are run.
    pub ids: Vec<FindingId>,
    pub scope: Scope,
    /// Whether the checkout is a CI runner's, whose remote holds the job's own token.
    pub is_ci: bool,
    /// Whether a note counts as a warning in the score.
    pub is_strict: bool,
    /// Whether a repository's own `.chime.json` may accept findings.
    pub allows_repo_ignores: bool,
    /// The folder in which results are cached, if they are.
    pub cache_folder: Option<PathBuf>,
    pub now: Time,
    pub cancel: Cancel,
}

impl DoctorOptions {
    /// Returns the options that run just the rules `ids` on the tracked files, with no cache.
    pub fn only(ids: Vec<FindingId>, cancel: &Cancel) -> Result<Self> {
        Ok(Self {
            ids,
            scope: Scope::Tracked,
            is_ci: false,
            is_strict: false,
            allows_repo_ignores: true,
            cache_folder: None,
            now: Time::now()?,
            cancel: cancel.clone(),
        })
    }
}

/// Runs the chosen rules on one project, sets the accepted findings apart, and scores the rest.
pub fn examine(
    project: &Project,
    files: &ProjectFiles,
    options: &DoctorOptions,
    events: &dyn Events,
) -> Result<Diagnosis> {
    if options.scope != Scope::Tracked && files.repo().is_none() {
        let message = format!("{} is not under git, so it has no history and nothing staged", files.path().display());
        return Err(Error::new(Code::WrongState, message, "leave out --history and --staged"));
    }
    let repo_file = RepoFile::read(files.path())?;
    for warning in repo_file.warnings.iter().chain(&Gate::hidden_gate_warning(project, &repo_file)) {
        events.warn(warning);
    }
    let ignore_entries = ignore_entries(project, &repo_file, options)?;
    warn_of_unknown_ids(project, &ignore_entries, events);

    let packages = if options.scope == Scope::Staged { Package::find_top(files) } else { Package::find(files) };
    let cache = ProjectCache::open(files, options);
    let input = ProbeInput::new(project, files, &repo_file, &packages, options, &cache);
    let mut findings = Vec::new();
    let mut accepted = Vec::new();
    for mut finding in run_rules(&input)? {
        finding.location = sarif::locate(&finding, files);
        match ignore_entries.iter().find(|(entry, _)| accepts(entry, &finding)) {
            Some((entry, declared_by)) => {
                accepted.push(Accepted { finding, reason: entry.reason.clone(), accepted_by: *declared_by });
            }
            None => findings.push(finding),
        }
    }

    let history_gap = history_gap(files).filter(|_| options.scope == Scope::History);
    Ok(Diagnosis {
        incomplete: history_gap.is_some() || input.unread_files().is_some(),
        not_checked: [history_gap, input.unread_files(), unknown_toolchain(&input)].into_iter().flatten().collect(),
        repository: files.repo().map(|repo| repo.root().to_owned()),
        ..Diagnosis::new(toolchain::toolchains(&packages), findings, accepted, options)
    })
}

/// Returns the findings of the chosen rules, worst first.
fn run_rules(input: &ProbeInput) -> Result<Vec<Finding>> {
    let rules = || input.options.ids.iter().map(|id| Rule::for_id(*id));
    let has_cached_rule = rules().any(|rule| rule.reads != Reads::Anything);
    let mut cached = if has_cached_rule { input.cache.problems(input)? } else { Default::default() };

    let mut findings = Vec::new();
    for rule in rules() {
        let problems = match rule.reads {
            Reads::Anything => rule.probe.run(input)?,
            Reads::Tree | Reads::EachFile => cached.get_or_insert(rule.id, || rule.probe.run(input))?,
        };
        findings.extend(problems.into_iter().map(|problem| rule.to_finding(problem)));
    }
    if input.unread_files().is_none() {
        input.cache.save_problems(&cached);
    }
    findings.sort_by_key(|finding| (Reverse(finding.severity), finding.id.clone()));
    Ok(findings)
}

/// Returns whether `entry` accepts `finding`. A secret that is accepted in a file is accepted in its history too.
fn accepts(entry: &Acceptance, finding: &Finding) -> bool {
    let covers = |id: String| entry.covers(&id, finding.path.as_deref());
    covers(finding.id.to_string())
        || (finding.id == FindingId::SecretsHistory && covers(FindingId::Secrets.to_string()))
}

/// Says why the repository's history is not all there, if it is not.
fn history_gap(files: &ProjectFiles) -> Option<String> {
    let repo = files.repo()?;
    if repo.is_shallow() {
        return Some("The older history, because the clone is shallow. Run `git fetch --unshallow`.".to_owned());
    }
    repo.is_partial_clone().then(|| "The versions that this partial clone lacks. Use a full clone.".to_owned())
}

fn unknown_toolchain(input: &ProbeInput) -> Option<String> {
    let is_bare = input.files.repo().is_some_and(|repo| repo.is_bare());
    let needs_toolchain = [FindingId::Lockfile, FindingId::CheckWired].iter().any(|id| input.options.ids.contains(id));
    (input.packages.is_empty() && needs_toolchain && !is_bare)
        .then(|| "Build output, the lockfile and the gate, because chime knows no toolchain here.".to_owned())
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
