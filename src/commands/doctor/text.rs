//! Lays out the doctor's report for a terminal.

use super::Total;
use crate::{
    capability::{Line, Page, Styled},
    fleet::{
        doctor::{Diagnosis, Finding, FindingId, Grade, Rule, Severity},
        maybe_known::MaybeKnown,
        rows::{self, Row},
    },
    sys::words::count,
};

/// The most findings of one id that are shown, unless the user asked for that id.
const MAX_SHOWN_FOR_ONE_ID: usize = 5;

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

/// Prints the heading of a hook's report. It has no score, which would be taken for the whole project's.
pub fn show_staged_heading(page: &mut Page, row: &Row<Diagnosis>) {
    if row.data.is_some() {
        page.line(row.label().strong() + "  " + "what is staged".faint());
    }
}

/// Prints a single project's score, in all and by category.
pub fn show_score(page: &mut Page, row: &Row<Diagnosis>) {
    let Some(diagnosis) = &row.data else { return };
    let score = style_by_grade(&format!("{}/100 {}", diagnosis.score, diagnosis.grade), diagnosis.grade);
    let path = row.display_path(&row.path, page);
    let toolchains: Vec<String> = diagnosis.toolchains.iter().map(ToString::to_string).collect();
    page.line(Line::join([row.label().strong(), score, path.faint(), toolchains.join(", ").faint()], "  "));
    if let Some(categories) = &diagnosis.categories {
        page.line(categories.labels().join("  ").faint());
    }
}

/// Prints each finding of a single project, with its advice and fix.
pub fn show_findings(page: &mut Page, row: &Row<Diagnosis>, shows_all: bool) {
    let Some(diagnosis) = &row.data else { return };
    if diagnosis.findings.is_empty() {
        page.line("No findings.");
    }

    for group in diagnosis.findings.chunk_by(|left, right| left.id == right.id) {
        // A finding that a baseline lacks is the reason for a failure, so it is never left out.
        let is_shown = |(index, finding): &(usize, &Finding)| {
            shows_all || *index < MAX_SHOWN_FOR_ONE_ID || finding.new == Some(true)
        };
        let mut hidden_count = group.len();
        for (_, finding) in group.iter().enumerate().filter(is_shown) {
            show_finding(page, finding, row.peer());
            hidden_count -= 1;
        }
        if hidden_count > 0 {
            page.gap();
            page.item("      ", &format!("And {hidden_count} more, which `--only {}` shows.", group[0].id));
        }
    }
    for accepted in &diagnosis.accepted {
        page.gap();
        page.item(format!("accepted  {}  ", accepted.finding.id).faint(), &accepted.finding.title);
        page.item("      ", &format!("The {} says: {}", accepted.accepted_by, accepted.reason));
    }
    page.gap_if(!diagnosis.not_checked.is_empty());
    for gap in &diagnosis.not_checked {
        page.item("not checked  ".faint(), gap);
    }
}

fn show_finding(page: &mut Page, finding: &Finding, peer: Option<&str>) {
    let severity = style_by_severity(&finding.severity.to_string(), finding.severity);
    let new_marker = if finding.new == Some(true) { "(new) " } else { "" };
    page.gap();
    page.item(severity + "  " + finding.id.to_string().strong() + "  ", &format!("{new_marker}{}", finding.title));
    page.item("      ", &finding.advice);
    if let Some(fix) = &finding.fix {
        let machine = peer.map(|peer| format!("on {peer} ")).unwrap_or_default();
        page.line(format!("      {machine}$ ").faint() + fix.command());
    }
}

/// Prints one line for each project, with its score and its worst finding, and then the totals by id.
pub fn show_table(page: &mut Page, rows: &[Row<Diagnosis>], totals: &[Total]) {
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
    if !totals.is_empty() {
        let counts: Vec<String> = totals.iter().map(|total| format!("{} {}", total.id, total.projects)).collect();
        page.gap();
        page.line("Projects with each finding".faint());
        page.item("  ", &counts.join(", "));
    }
}

/// Returns a secret that `--history` found, which is what the user asked about although it costs no points.
pub fn secret_in_history(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().find(|finding| matches!(finding.id, MaybeKnown::Known(FindingId::SecretsHistory)))
}

/// Returns the most pressing finding, followed by the number of others.
fn top_finding(findings: &[Finding]) -> Line {
    let Some(first) = secret_in_history(findings).or(findings.first()) else { return "-".faint() };
    let more = if findings.len() == 1 { String::new() } else { format!(" (+{})", findings.len() - 1) };
    style_by_severity(&format!("{}: ", first.id), first.severity) + &first.title + more.faint()
}

pub fn show_rule(page: &mut Page, rule: &Rule) {
    let cost = match rule.severity.cost() {
        0 => "costs no points without --strict".to_owned(),
        points => format!("costs {points} points"),
    };
    let severity = style_by_severity(&rule.severity.to_string(), rule.severity);
    page.line(rule.id.to_string().strong() + "  " + severity + ", " + cost);

    let accept = format!(
        r#"run `chime doctor NAME --accept {0} --reason TEXT`, or add {{"id": "{0}", "reason": "why"}} to "ignore" in .chime.json"#,
        rule.id
    );
    page.fields([
        ("raised by", Some(rule.raised_by.to_owned())),
        ("why", Some(rule.why.to_owned())),
        ("spared", Some(rule.spared.to_owned())),
        ("category", Some(rule.category.to_string())),
        ("in CI", rule.skipped_in_ci.then(|| "--ci skips it".to_owned())),
        ("to accept", Some(accept)),
    ]);
}
