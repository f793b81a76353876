//! `chime doctor`: scores the health of each project, and prints a fix for each finding.

use std::path::PathBuf;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Serialize, de::IgnoredAny};
use serde_json::json;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict, json_text},
    error::Result,
    fleet::{
        doctor::{
            self, Diagnosis, DoctorOptions, Finding, FindingId, Grade, ProjectDiagnosis, Rule, Severity,
            baseline::Baseline, markdown, sarif,
        },
        maybe_known::MaybeKnown,
        peer_report::PeerReport,
        peers::PeerArgs,
        rows::{self, Row},
        selection::ProjectArgs,
    },
    sys::{
        clock::Time,
        words::{abbreviated_list, count},
    },
};

/// Score how healthy each project is, and print a fix for each finding
///
/// The score is 100, less 20 for each id that fails and 8 for each that warns. chime never runs a
/// fix. A low score exits 0 unless --min-score, --fail-on or --baseline is given.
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

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The projects, worst first.
    projects: Vec<Row<Diagnosis>>,
    /// The projects that make the exit code 1. Present only with --min-score, --fail-on or --baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<Vec<Failure>>,
    /// The rule that --explain asked about.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'static Rule>,
    #[serde(skip)]
    format: Option<Format>,
}

/// A project that does not meet the thresholds.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Failure {
    project: String,
    under_min_score: bool,
    /// The ids of the findings that fail --fail-on or --baseline.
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
        ("Fail a CI job on new findings only", "chime doctor --ci --baseline doctor.json"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if let Some(id) = self.explain {
            return Ok(Report {
                projects: Vec::new(),
                failures: None,
                explanation: Some(Rule::for_id(id)),
                format: None,
            });
        }

        let baseline = match &self.baseline {
            Some(path) => Some(Baseline::read(&cx.input_file(path)?)?),
            None => None,
        };
        let is_skipped = |id: &FindingId| self.skip.contains(id) || (self.ci && Rule::for_id(*id).skipped_in_ci);
        let skipped = FindingId::all().filter(is_skipped).collect();
        let options = DoctorOptions { skipped, allows_repo_ignores: !self.no_repo_ignores, now: Time::now()? };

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
        let flags = json!({"ci": self.ci, "skip": self.skip, "noRepoIgnores": self.no_repo_ignores});
        let (mut projects, peer_reports) = self.peers.gather("doctor", flags, &self.project_args, cx, examine_local)?;
        projects.extend(peer_reports.into_iter().flat_map(|report: PeerReport<_, IgnoredAny>| report.projects));
        projects.sort_by_key(|row| row.data.as_ref().map(|diagnosis| diagnosis.score));

        let failures = self.failures(&projects);
        Ok(Report { projects, failures, explanation: None, format: self.format })
    }
}

impl Doctor {
    /// Returns the projects that miss a threshold, or `None` if no threshold was given.
    fn failures(&self, projects: &[Row<Diagnosis>]) -> Option<Vec<Failure>> {
        if self.min_score.is_none() && self.fail_on.is_none() && self.baseline.is_none() {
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

    /// Returns whether a finding fails `--fail-on` or `--baseline`. A finding that the baseline has never does.
    fn fails_on(&self, finding: &Finding) -> bool {
        if finding.new == Some(false) {
            return false;
        }
        match self.fail_on {
            Some(Threshold::Warn) => finding.severity >= Severity::Warn,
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
        rows::verdict(&self.projects, if_complete)
    }

    fn text(&self, page: &mut Page) {
        if let Some(rule) = &self.explanation {
            show_rule(page, rule);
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
            [row] => show_findings(page, row),
            rows => show_table(page, rows),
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

fn style_by_grade(text: &str, grade: Grade) -> Line {
    match grade {
        Grade::A | Grade::B => text.good(),
        Grade::C | Grade::D => text.warn(),
        Grade::F => text.bad(),
    }
}

fn style_by_severity(text: &str, severity: Severity) -> Line {
    match severity {
        Severity::Fail => text.bad(),
        Severity::Warn => text.warn(),
        Severity::Note => text.faint(),
    }
}

/// Prints a single project's score, and each finding with its advice and fix.
fn show_findings(page: &mut Page, row: &Row<Diagnosis>) {
    let Some(diagnosis) = &row.data else { return };
    let score = style_by_grade(&format!("{}/100 {}", diagnosis.score, diagnosis.grade), diagnosis.grade);
    let path = row.display_path(&row.path, page);
    let toolchains: Vec<String> = diagnosis.toolchains.iter().map(ToString::to_string).collect();
    page.line(Line::join([row.label().strong(), score, path.faint(), toolchains.join(", ").faint()], "  "));
    if diagnosis.findings.is_empty() {
        page.line("No findings.");
    }

    for finding in &diagnosis.findings {
        let severity = style_by_severity(&finding.severity.to_string(), finding.severity);
        let new_marker = if finding.new == Some(true) { "(new) " } else { "" };
        page.gap();
        page.item(severity + "  " + finding.id.to_string().strong() + "  ", &format!("{new_marker}{}", finding.title));
        page.item("      ", &finding.advice);
        if let Some(fix) = &finding.fix {
            let machine = row.peer().map(|peer| format!("on {peer} ")).unwrap_or_default();
            page.line(format!("      {machine}$ ").faint() + fix.command());
        }
    }
    for accepted in &diagnosis.accepted {
        page.gap();
        page.item(format!("accepted  {}  ", accepted.finding.id).faint(), &accepted.finding.title);
        page.item("      ", &format!("The {} says: {}", accepted.accepted_by, accepted.reason));
    }
}

/// Prints one line for each project, with its score and its worst finding.
fn show_table(page: &mut Page, rows: &[Row<Diagnosis>]) {
    let cells = rows::successful(rows).map(|(row, diagnosis)| {
        let score = style_by_grade(&format!("{:>3} {}", diagnosis.score, diagnosis.grade), diagnosis.grade);
        let accepted = match diagnosis.accepted.len() {
            0 => String::new(),
            accepted_count => format!(" ({accepted_count} accepted)"),
        };
        [row.label().strong(), score, top_finding(&diagnosis.findings) + accepted.faint()]
    });
    page.table(["PROJECT", "SCORE", "TOP FINDING"], cells);

    let total = count(rows.len(), "project");
    let peer_hint = if rows.iter().any(|row| row.peer().is_some()) { ", or --peer PEER:NAME" } else { "" };
    page.gap();
    page.paragraph(&format!("{total}. For all findings and their fixes: chime doctor NAME|PATH{peer_hint}"));
}

/// Returns the first finding, followed by the number of others.
fn top_finding(findings: &[Finding]) -> Line {
    let Some((first, others)) = findings.split_first() else { return "-".faint() };
    let more = if others.is_empty() { String::new() } else { format!(" (+{})", others.len()) };
    style_by_severity(&format!("{}: ", first.id), first.severity) + &first.title + more.faint()
}

fn show_rule(page: &mut Page, rule: &Rule) {
    let cost = format!("costs {} points", rule.severity.cost());
    let severity = style_by_severity(&rule.severity.to_string(), rule.severity);
    page.line(rule.id.to_string().strong() + "  " + severity + ", " + cost);

    let accept =
        format!(r#"add {{"id": "{}", "reason": "why"}} to "ignore" in .chime.json or the registry's row"#, rule.id);
    page.fields([
        ("raised by", Some(rule.raised_by.to_owned())),
        ("why", Some(rule.why.to_owned())),
        ("spared", Some(rule.spared.to_owned())),
        ("in CI", rule.skipped_in_ci.then(|| "--ci skips it".to_owned())),
        ("to accept", Some(accept)),
    ]);
}
