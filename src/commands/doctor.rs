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
            self, Diagnosis, Finding, FindingId, Grade, Options, ProjectDiagnosis, Rule, Severity, baseline::Baseline,
            markdown, sarif,
        },
        peers::{Answer, Peers},
        rows::{self, Row},
        selection::ProjectArgs,
    },
    sys::{
        clock::Time,
        words::{count, some_of},
    },
};

/// Score how healthy each project is, with a command that fixes each finding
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

    /// Skip what is about one's own working copy: clean-tree, sync, unpushed, operation, stash, staleness
    #[arg(long)]
    ci: bool,

    /// Print the report for code scanning or a job summary
    #[arg(long, conflicts_with = "explain")]
    format: Option<Format>,

    /// Do not look for this finding; repeatable
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    skip: Vec<FindingId>,

    /// Say what a finding means, and examine nothing
    #[arg(long, value_name = "ID", hide_possible_values = true, conflicts_with_all = ["min_score", "fail_on", "baseline"])]
    explain: Option<FindingId>,

    /// Do not let a repository's .chime.json accept findings
    #[arg(long)]
    no_repo_ignores: bool,

    #[command(flatten)]
    choice: ProjectArgs,

    #[command(flatten)]
    peers: Peers,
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
    /// Worst first.
    projects: Vec<Row<Diagnosis>>,
    /// With --min-score, --fail-on or --baseline: why the exit code is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<Vec<Failure>>,
    /// With --explain.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Rule>,
    #[serde(skip)]
    format: Option<Format>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Failure {
    project: String,
    under_min_score: bool,
    /// The findings that --fail-on or --baseline refuses.
    ids: Vec<FindingId>,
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
            return Ok(Report { projects: Vec::new(), failures: None, explanation: Some(id.rule()), format: None });
        }
        let baseline = self.baseline.as_ref().map(|path| Baseline::read(&cx.input_file(path)?)).transpose()?;
        let skipped =
            FindingId::all().filter(|id| self.skip.contains(id) || (self.ci && id.is_about_working_copy())).collect();
        let options = Options { skipped, repo_ignores: !self.no_repo_ignores, now: Time::now()? };
        let chosen = self.peers.select(&self.choice, false, cx)?.projects;
        let locally = || {
            rows::examine(&chosen, cx, |project, folder| {
                let mut diagnosis = doctor::examine(project, folder, &options, cx.events)?;
                baseline.iter().for_each(|baseline| baseline.mark(&project.name, chosen.len() == 1, &mut diagnosis));
                Ok(diagnosis)
            })
        };
        let arguments = json!({"ci": self.ci, "skip": self.skip, "noRepoIgnores": self.no_repo_ignores});
        let (mut projects, answers) = self.peers.beside("doctor", arguments, &self.choice, cx, locally)?;
        projects.extend(answers.into_iter().flat_map(|answer: Answer<_, IgnoredAny>| answer.projects));
        projects.sort_by_key(|row| row.found.as_ref().map(|diagnosis| diagnosis.score));
        let is_gate = self.min_score.is_some() || self.fail_on.is_some() || baseline.is_some();
        let failures = is_gate
            .then(|| rows::found(&projects).flat_map(|(row, found)| self.failure(&row.label(), found)).collect());
        Ok(Report { projects, failures, explanation: None, format: self.format })
    }
}

impl Doctor {
    fn failure(&self, name: &str, found: &Diagnosis) -> Option<Failure> {
        let least = match self.fail_on {
            Some(Threshold::Warn) => Some(Severity::Warn),
            Some(Threshold::Fail) => Some(Severity::Fail),
            None => self.baseline.is_some().then_some(Severity::Note),
        };
        let counts =
            |finding: &&Finding| finding.new != Some(false) && least.is_some_and(|least| finding.severity >= least);
        let mut ids: Vec<FindingId> = found.findings.iter().filter(counts).map(|finding| finding.id).collect();
        ids.dedup();
        let which = if self.baseline.is_some() { "new findings" } else { "findings" };
        let named = (!ids.is_empty())
            .then(|| format!("has {which}: {}", some_of(&Vec::from_iter(ids.iter().map(FindingId::to_string)))));
        let low = self
            .min_score
            .filter(|least| found.score < *least)
            .map(|least| format!("scores {}, under {least}", found.score));
        let (under_min_score, why) =
            (low.is_some(), low.into_iter().chain(named).reduce(|low, named| format!("{low}, and {named}"))?);
        Some(Failure { project: name.to_owned(), under_min_score, ids, message: format!("{name} {why}") })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let answer = self.failures.as_ref().map(|failures| rows::gate(self.projects.len(), failures.is_empty()));
        rows::verdict(&self.projects, answer.unwrap_or(Verdict::Yes))
    }

    fn text(&self, page: &mut Page) {
        let cases = || self.projects.iter().filter_map(case).collect::<Vec<_>>();
        match (&self.explanation, self.format, self.projects.as_slice()) {
            (Some(rule), ..) => return show_rule(page, rule),
            (_, Some(Format::Sarif), _) => {
                return page.document(&json_text(&sarif::render(&cases())));
            }
            (_, Some(Format::Markdown), _) => return page.document(&markdown::render(&cases())),
            (_, None, []) => rows::show_none(page),
            (_, None, [row]) => row.found.iter().for_each(|found| show_findings(page, row, found)),
            (_, None, rows) => show_board(page, rows),
        }
        rows::show_errors(page, &self.projects);
        for (at, failure) in self.failures.iter().flatten().enumerate() {
            if at == 0 {
                page.gap();
            }
            page.item("failed: ".bad(), &failure.message);
        }
    }
}

fn case(row: &Row<Diagnosis>) -> Option<ProjectDiagnosis<'_>> {
    let diagnosis = row.found.as_ref().map(Ok).or(row.error.as_ref().map(Err))?;
    Some(ProjectDiagnosis { name: row.label(), path: &row.path, diagnosis })
}

fn graded(text: &str, grade: Grade) -> Line {
    match grade {
        Grade::A | Grade::B => text.good(),
        Grade::C | Grade::D => text.warn(),
        Grade::F => text.bad(),
    }
}

fn by_severity(text: &str, severity: Severity) -> Line {
    match severity {
        Severity::Fail => text.bad(),
        Severity::Warn => text.warn(),
        Severity::Note => text.faint(),
    }
}

fn show_findings(page: &mut Page, row: &Row<Diagnosis>, found: &Diagnosis) {
    let toolchains: Vec<String> = found.toolchains.iter().map(ToString::to_string).collect();
    let score = graded(&format!("{}/100 {}", found.score, found.grade), found.grade);
    page.line(Line::join(
        [row.label().strong(), score, row.place(&row.path, page).faint(), toolchains.join(", ").faint()],
        "  ",
    ));
    if found.findings.is_empty() {
        page.line("No findings.");
    }
    for finding in &found.findings {
        let new = if finding.new == Some(true) { "(new) " } else { "" };
        page.gap();
        let label = by_severity(&finding.severity.to_string(), finding.severity)
            + "  "
            + finding.id.to_string().strong()
            + "  ";
        page.item(label, &format!("{new}{}", finding.title));
        page.item("      ", &finding.advice);
        if let Some(fix) = &finding.fix {
            let machine = row.peer().map(|peer| format!("on {peer} ")).unwrap_or_default();
            page.line(format!("      {machine}$ ").faint() + fix.command());
        }
    }
    for accepted in &found.accepted {
        page.gap();
        page.item(format!("accepted  {}  ", accepted.finding.id).faint(), &accepted.finding.title);
        page.item("      ", &format!("The {} says: {}", accepted.accepted_by, accepted.reason));
    }
}

fn show_board(page: &mut Page, rows: &[Row<Diagnosis>]) {
    let cells = rows::found(rows).map(|(row, found)| {
        let top = match found.findings.split_first() {
            None => "-".faint(),
            Some((top, rest)) => {
                let more = if rest.is_empty() { String::new() } else { format!(" (+{})", rest.len()) };
                by_severity(&format!("{}: ", top.id), top.severity) + &top.title + more.faint()
            }
        };
        let accepted =
            if found.accepted.is_empty() { String::new() } else { format!(" ({} accepted)", found.accepted.len()) };
        [
            row.label().strong(),
            graded(&format!("{:>3} {}", found.score, found.grade), found.grade),
            top + accepted.faint(),
        ]
    });
    page.table(["PROJECT", "SCORE", "TOP FINDING"], cells);
    page.gap();
    let for_peers = if rows.iter().any(|row| row.peer().is_some()) { ", or --peer PEER:NAME" } else { "" };
    page.paragraph(&format!(
        "{}. For all findings and their fixes: chime doctor NAME|PATH{for_peers}",
        count(rows.len(), "project")
    ));
}

fn show_rule(page: &mut Page, rule: &Rule) {
    let cost = format!("costs {} points", rule.severity.cost());
    page.line(
        rule.id.to_string().strong() + "  " + by_severity(&rule.severity.to_string(), rule.severity) + ", " + cost,
    );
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
