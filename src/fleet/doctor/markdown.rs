//! The doctor's report as Markdown, for a job summary or a pull request.

use super::{Diagnosis, Finding, ProjectDiagnosis};
use crate::sys::text::printable;

pub fn render(cases: &[ProjectDiagnosis]) -> String {
    let mut blocks = vec!["# chime doctor".to_owned()];
    if cases.is_empty() {
        blocks.push("No projects yet.".to_owned());
    }
    if cases.len() > 1 {
        let row = |case: &ProjectDiagnosis| match case.diagnosis {
            Ok(found) => {
                let top = found.findings.first().map(|finding| escape(&finding.title)).unwrap_or_default();
                format!("| {} | {} | {} | {top} |", escape(&case.name), found.score, found.grade)
            }
            Err(_) => format!("| {} | | | could not be read |", escape(&case.name)),
        };
        let header = ["| project | score | grade | top finding |", "| --- | ---: | --- | --- |"].map(str::to_owned);
        blocks.push(header.into_iter().chain(cases.iter().map(row)).collect::<Vec<_>>().join("\n"));
    }
    for case in cases {
        match case.diagnosis {
            Ok(found) => blocks.extend(section(&case.name, found)),
            Err(error) => {
                blocks.extend([format!("## {}", escape(&case.name)), format!("**Error:** {}", escape(&error.message))])
            }
        }
    }
    blocks.join("\n\n") + "\n"
}

fn section(name: &str, found: &Diagnosis) -> Vec<String> {
    let mut blocks = vec![format!("## {}: {} ({})", escape(name), found.score, found.grade)];
    if found.findings.is_empty() {
        blocks.push("No findings.".to_owned());
    }
    for finding in &found.findings {
        let new = if finding.new == Some(true) { " (new)" } else { "" };
        blocks.push(format!(
            "{}. {}",
            headline(&format!("{}{new}", finding.severity), finding),
            escape(&finding.advice)
        ));
        // The fix is one line, and only a line of its own can close the fence.
        blocks.extend(finding.fix.iter().map(|fix| format!("  ```sh\n  {fix}\n  ```")));
    }
    let accepted = found.accepted.iter();
    blocks.extend(accepted.map(|it| format!("{}. Reason: {}", headline("accepted", &it.finding), escape(&it.reason))));
    blocks
}

fn headline(label: &str, finding: &Finding) -> String {
    format!("- **{label}** `{}`: {}", finding.id, escape(&finding.title))
}

/// Names come from the repository, so nothing in them may become a link, a tag or a table cell.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
