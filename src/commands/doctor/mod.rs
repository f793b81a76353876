//! `chime doctor`: scores the health of each project, and prints a fix for each finding.

mod changes;
mod report;
mod text;

use std::path::PathBuf;

use clap::ValueEnum;
use serde::de::IgnoredAny;
use serde_json::json;

use self::{
    changes::ChangeArgs,
    report::{Failure, Format, Report, Total, totals},
};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    config::DOCTOR_SKIP,
    error::{Code, Error, Result},
    fleet::{
        doctor::{
            self, Diagnosis, DoctorOptions, Finding, FindingId, Rule, Scope, Severity, baseline::Baseline, sarif,
            scores::Scores,
        },
        peer_report::PeerReport,
        peers::PeerArgs,
        rows::{self, Row},
        selection::{JobsArg, ProjectArgs},
    },
    sys::{clock::Time, words::abbreviated_list},
};

/// Score how healthy each project is, and print a fix for each finding
///
/// The score is 100, less 20 for each id that fails and 8 for each that warns. A low score exits 0
/// unless --min-score, --fail-on or --baseline is given. --history and --staged exit 1 on a secret.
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

    /// Store the scores, for `chime trends`
    #[arg(long, conflicts_with_all = ["only", "skip", "staged", "explain", "peer", "ci", "strict", "history", "no_repo_ignores"])]
    record: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    changes: ChangeArgs,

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

impl Capability for Doctor {
    const NAME: &'static str = "doctor";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const PEOPLE_ONLY: &'static [&'static str] =
        &["fix", "confirm", "dry_run", "infer", "accept", "reason", "path", "jobs", "record"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Score this repository", "chime doctor"),
        ("Rank every project, worst first", "chime doctor --all"),
        ("Apply the fixes that neither commit nor push", "chime doctor --fix --confirm"),
        ("Look for secrets in every commit", "chime doctor --history"),
        ("Stop a commit that adds a secret, from a hook", "chime doctor --staged"),
        ("Fail a CI job on new findings only", "chime doctor --ci --baseline doctor.json"),
    ];
    type Report = Report;

    fn run(mut self, cx: &Context) -> Result<Report> {
        if let Some(id) = self.explain {
            return Ok(Report { explanation: Some(Rule::for_id(id)), ..Report::default() });
        }

        if let Some(id) = self.changes.accept {
            self.changes.accept(id, &self.project_args.select(cx)?, cx)?;
        }
        self.skip.extend(self.skipped_by_setting(cx)?);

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
            cache_folder: cx.settings.data_path("cache/doctor").ok().filter(|_| !self.changes.fix),
            now: Time::now()?,
            cancel: cx.cancel.clone(),
        };

        let selected = self.peers.select_local(&self.project_args, false, cx)?.projects;
        let jobs = self.jobs.or(rows::default_jobs());
        let examine_local = || {
            let mut rows = if self.changes.fix {
                self.changes.fix(&selected, jobs, &options, cx)?
            } else {
                rows::examine_with(&selected, jobs, cx, |project, files| {
                    doctor::examine(project, files, &options, cx.events)
                })?
            };
            for row in &mut rows {
                if let (Some(baseline), Some(diagnosis)) = (&baseline, &mut row.data) {
                    baseline.mark_new_findings(&row.name, selected.len() == 1, diagnosis);
                }
            }
            Ok(rows)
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
        if self.record {
            cx.cancel.check()?;
            let complete = rows::successful(&projects).filter(|(_, diagnosis)| !diagnosis.incomplete);
            let scores = complete.map(|(row, diagnosis)| (&*row.name, &*row.path, diagnosis.score));
            Scores::create(cx.settings)?.add(scores, options.now)?;
        }
        let rank = |diagnosis: &Diagnosis| (text::secret_in_history(&diagnosis.findings).is_none(), diagnosis.score);
        projects.sort_by_key(|row| row.data.as_ref().map(rank));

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
            is_fixing: self.changes.fix,
            awaits_consent: self.changes.awaits_consent(),
            is_staged: self.staged,
        })
    }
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

    /// Returns the ids in the setting `doctor.skip`, apart from those that the command line asks for.
    fn skipped_by_setting(&self, cx: &Context) -> Result<Vec<FindingId>> {
        let mut ids = Vec::new();
        for written in cx.settings.get(&DOCTOR_SKIP)? {
            match FindingId::from_str(&written, true) {
                Ok(id) => ids.push(id),
                Err(_) => cx
                    .events
                    .warn(&format!("doctor.skip names `{written}`, which is no finding; see `chime doctor --help`")),
            }
        }
        let is_secret = |id: &FindingId| matches!(id, FindingId::Secrets | FindingId::SecretsHistory);
        ids.retain(|id| !self.only.contains(id) && (!is_secret(id) || self.scope() == Scope::Tracked));
        Ok(ids)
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
