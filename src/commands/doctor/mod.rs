//! `chime doctor`: scores the health of each project, and prints a fix for each finding.

mod text;

use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Serialize, de::IgnoredAny};
use serde_json::json;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict, json_text},
    error::{Code, Error, Result},
    fleet::{
        doctor::{
            self, Diagnosis, DoctorOptions, Finding, FindingId, ProjectDiagnosis, Rule, Scope, Severity,
            baseline::Baseline, markdown, sarif,
        },
        maybe_known::MaybeKnown,
        peer_report::PeerReport,
        peers::PeerArgs,
        rows::{self, Row},
        selection::ProjectArgs,
    },
    sys::{clock::Time, words::abbreviated_list},
};

/// Score how healthy each project is, and print a fix for each finding
///
/// The score is 100, less 20 for each id that fails and 8 for each that warns. chime never runs a
/// fix. A low score exits 0 unless --min-score, --fail-on or --baseline is given. --history and
/// --staged exit 1 on a secret.
#[derive(clap::Args)]
pub struct Doctor {
    /// Exit 1 if a project scores under N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=100))]
    min_score: Option<u8>,

    /// Exit 1 on a finding of this severity or worse
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Threshold>,

    /// Exit 1 only on findings that this earlier --json report lacks
    #[arg(long, value_name = "REPORT.json", conflicts_with = "peer")]
    baseline: Option<PathBuf>,

    /// Skip the working-copy findings: clean-tree, sync, unpushed, operation, stash, staleness
    #[arg(long)]
    ci: bool,

    /// Format the report for code scanning or a CI summary
    #[arg(long, conflicts_with = "explain")]
    format: Option<Format>,

    /// Do not look for this finding; repeatable
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    skip: Vec<FindingId>,

    /// Look only for this finding; repeatable
    #[arg(long, value_name = "ID", value_delimiter = ',', hide_possible_values = true)]
    only: Vec<FindingId>,

    /// Also look for secrets in every commit
    #[arg(long)]
    history: bool,

    /// Judge only what is about to be committed, for a hook
    #[arg(long, conflicts_with_all = ["history", "peer"])]
    staged: bool,

    /// Count notes as warnings, in the score and in --fail-on
    #[arg(long)]
    strict: bool,

    /// Explain a finding instead of examining projects
    #[arg(long, value_name = "ID", hide_possible_values = true, conflicts_with_all = ["min_score", "fail_on", "baseline"])]
    explain: Option<FindingId>,

    /// Do not let a repository's .chime.json accept findings
    #[arg(long)]
    no_repo_ignores: bool,

    #[command(flatten)]
    project_args: ProjectArgs,

    #[command(flatten)]
    peers: PeerArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    Warn,
    Fail,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Sarif,
    Markdown,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    /// The projects, worst first.
    projects: Vec<Row<Diagnosis>>,
    /// The ids that were looked for.
    checked: Vec<FindingId>,
    /// The ids that were found, those in the most projects first.
    totals: Vec<Total>,
    /// The projects that make the exit code 1. Present only with --min-score, --fail-on, --baseline, --history or --staged.
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<Vec<Failure>>,
    /// The rule that --explain asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'static Rule>,
    #[serde(skip)]
    format: Option<Format>,
    /// Whether the user chose the ids, and so wants to see every finding.
    #[serde(skip)]
    shows_all: bool,
}

/// How often one id was found.
#[derive(Serialize, JsonSchema)]
struct Total {
    id: MaybeKnown<FindingId>,
    projects: usize,
    findings: usize,
}

/// A project that does not meet the thresholds.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Failure {
    project: String,
    under_min_score: bool,
    /// The ids of the findings that fail --fail-on, --baseline, --history or --staged.
    ids: Vec<MaybeKnown<FindingId>>,
    message: String,
}

impl Capability for Doctor {
    const NAME: &'static str = "doctor";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Score this repository", "chime doctor"),
        ("Rank every project, worst first", "chime doctor --all"),
        ("Look for secrets in every commit", "chime doctor --history"),
        ("Stop a commit that adds a secret, from a hook", "chime doctor --staged"),
        ("Fail a CI job on new findings only", "chime doctor --ci --baseline doctor.json"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if let Some(id) = self.explain {
            return Ok(Report { explanation: Some(Rule::for_id(id)), ..Report::default() });
        }

        let baseline = match &self.baseline {
            Some(path) => Some(Baseline::read(&cx.input_file(path)?)?),
            None => None,
        };
        let options = DoctorOptions {
            ids: self.chosen_ids()?,
            scope: self.scope(),
            is_ci: self.ci,
            is_strict: self.strict,
            allows_repo_ignores: !self.no_repo_ignores,
            cache_folder: cx.settings.data_path("cache/doctor").ok(),
            now: Time::now()?,
            cancel: cx.cancel.clone(),
        };

        let selected = self.peers.select_local(&self.project_args, false, cx)?.projects;
        let examine_local = || {
            rows::examine(&selected, cx, |project, files| {
                let mut diagnosis = doctor::examine(project, files, &options, cx.events)?;
                if let Some(baseline) = &baseline {
                    baseline.mark_new_findings(&project.name, selected.len() == 1, &mut diagnosis);
                }
                Ok(diagnosis)
            })
        };
        let flags = json!({
            "ci": self.ci,
            "skip": self.skip,
            "only": self.only,
            "history": self.history,
            "strict": self.strict,
            "noRepoIgnores": self.no_repo_ignores,
        });
        let (mut projects, peer_reports) = self.peers.gather("doctor", flags, &self.project_args, cx, examine_local)?;
        projects.extend(peer_reports.into_iter().flat_map(|report: PeerReport<_, IgnoredAny>| report.projects));
        projects.sort_by_key(|row| row.data.as_ref().map(|diagnosis| diagnosis.score));

        if matches!(self.format, Some(Format::Sarif)) && projects.len() > sarif::MAX_RUNS {
            cx.events
                .warn(&format!("GitHub refuses a SARIF file of over {} projects; write one for each", sarif::MAX_RUNS));
        }
        Ok(Report {
            checked: options.ids,
            totals: totals(&projects),
            failures: self.failures(&projects),
            projects,
            explanation: None,
            format: self.format,
            shows_all: !self.only.is_empty(),
        })
    }
}

fn totals(projects: &[Row<Diagnosis>]) -> Vec<Total> {
    let mut by_id = BTreeMap::new();
    for (_, diagnosis) in rows::successful(projects) {
        let mut ids: Vec<_> = diagnosis.findings.iter().map(|finding| &finding.id).collect();
        ids.sort();
        for same in ids.chunk_by(PartialEq::eq) {
            let total = by_id.entry(same[0]).or_insert(Total { id: same[0].clone(), projects: 0, findings: 0 });
            total.projects += 1;
            total.findings += same.len();
        }
    }
    let mut totals: Vec<Total> = by_id.into_values().collect();
    totals.sort_by_key(|total| Reverse(total.projects));
    totals
}

impl Doctor {
    fn scope(&self) -> Scope {
        if self.staged {
            Scope::Staged
        } else if self.history || self.only.contains(&FindingId::SecretsHistory) {
            Scope::History
        } else {
            Scope::Tracked
        }
    }

    /// Returns the ids to look for. Fails if `--only` names one that the other flags rule out.
    fn chosen_ids(&self) -> Result<Vec<FindingId>> {
        let scope = self.scope();
        let is_wanted = |id: FindingId| {
            // Asking for secrets with `--history` is asking for those in the history too.
            let is_implied = id == FindingId::SecretsHistory && self.only.contains(&FindingId::Secrets);
            self.only.is_empty() || self.only.contains(&id) || is_implied
        };
        let is_possible = |id: FindingId| {
            let rule = Rule::for_id(id);
            let suits_scope = match scope {
                Scope::Tracked => id != FindingId::SecretsHistory,
                Scope::History => true,
                Scope::Staged => rule.judges_staged_files(),
            };
            suits_scope && !self.skip.contains(&id) && !(self.ci && rule.skipped_in_ci)
        };
        if let Some(id) = self.only.iter().find(|id| !is_possible(**id)) {
            let message =
                format!("--only {id} would check nothing, because --skip, --ci or --staged leaves that finding out");
            return Err(Error::new(Code::Usage, message, "leave out one of those flags"));
        }
        Ok(FindingId::all().filter(|id| is_wanted(*id) && is_possible(*id)).collect())
    }

    /// Returns the projects that miss a threshold, or `None` if no threshold was given.
    fn failures(&self, projects: &[Row<Diagnosis>]) -> Option<Vec<Failure>> {
        let has_threshold = self.min_score.is_some() || self.fail_on.is_some() || self.baseline.is_some();
        if !has_threshold && self.scope() == Scope::Tracked {
            return None;
        }
        Some(rows::successful(projects).filter_map(|(row, diagnosis)| self.failure(&row.label(), diagnosis)).collect())
    }

    fn failure(&self, name: &str, diagnosis: &Diagnosis) -> Option<Failure> {
        let mut reasons = Vec::new();
        let missed_score = self.min_score.filter(|min_score| diagnosis.score < *min_score);
        if let Some(min_score) = missed_score {
            reasons.push(format!("scores {}, under {min_score}", diagnosis.score));
        }

        let failing = diagnosis.findings.iter().filter(|finding| self.fails_on(finding));
        let mut ids: Vec<_> = failing.map(|finding| finding.id.clone()).collect();
        ids.dedup();
        if !ids.is_empty() {
            let noun = if self.baseline.is_some() { "new findings" } else { "findings" };
            let names: Vec<String> = ids.iter().map(ToString::to_string).collect();
            reasons.push(format!("has {noun}: {}", abbreviated_list(&names)));
        }

        if reasons.is_empty() {
            return None;
        }
        let message = format!("{name} {}", reasons.join(", and "));
        Some(Failure { project: name.to_owned(), under_min_score: missed_score.is_some(), ids, message })
    }

    /// Returns whether a finding makes the exit code 1. A finding that the baseline has never does.
    fn fails_on(&self, finding: &Finding) -> bool {
        let is_secret = finding.id == FindingId::Secrets || finding.id == FindingId::SecretsHistory;
        // A staged secret is one that the commit adds, even if the baseline has another in that file.
        if finding.new == Some(false) && !(is_secret && self.staged) {
            return false;
        }
        if is_secret && self.scope() != Scope::Tracked {
            return true;
        }
        match self.fail_on {
            Some(Threshold::Warn) => finding.severity.counted(self.strict) >= Severity::Warn,
            Some(Threshold::Fail) => finding.severity >= Severity::Fail,
            None => self.baseline.is_some(),
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let if_complete = match &self.failures {
            Some(failures) => rows::pass_or_fail(self.projects.len(), failures.is_empty()),
            None => Verdict::Yes,
        };
        let cut_short: Vec<String> = rows::successful(&self.projects)
            .filter(|(_, diagnosis)| diagnosis.incomplete)
            .map(|(row, _)| row.label())
            .collect();
        if cut_short.is_empty() || self.failures.is_none() {
            return rows::verdict(&self.projects, if_complete);
        }
        let message = format!("part of {} is not in its clone, and so was not checked", abbreviated_list(&cut_short));
        let hint = "run `git fetch --unshallow`, or clone it whole; in a GitHub workflow, set `fetch-depth: 0`";
        rows::verdict(&self.projects, Verdict::Incomplete(Error::new(Code::Incomplete, message, hint)))
    }

    fn text(&self, page: &mut Page) {
        if let Some(rule) = &self.explanation {
            text::show_rule(page, rule);
            return;
        }
        if let Some(format) = self.format {
            let projects: Vec<_> = self.projects.iter().filter_map(project_diagnosis).collect();
            match format {
                Format::Sarif => page.document(&json_text(&sarif::render(&projects))),
                Format::Markdown => page.document(&markdown::render(&projects)),
            }
            return;
        }

        match self.projects.as_slice() {
            [] => rows::show_no_projects(page),
            [row] => text::show_findings(page, row, self.shows_all),
            rows => text::show_table(page, rows, &self.totals),
        }
        rows::show_errors(page, &self.projects);

        let failures = self.failures.as_deref().unwrap_or_default();
        page.gap_if(!failures.is_empty());
        for failure in failures {
            page.item("failed: ".bad(), &failure.message);
        }
    }
}

fn project_diagnosis(row: &Row<Diagnosis>) -> Option<ProjectDiagnosis<'_>> {
    let diagnosis = match &row.data {
        Some(diagnosis) => Ok(diagnosis),
        None => Err(row.error.as_ref()?),
    };
    Some(ProjectDiagnosis { name: row.label(), path: &row.path, diagnosis })
}
