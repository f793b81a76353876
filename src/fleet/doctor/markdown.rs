//! Renders the doctor's report as Markdown, for a CI job's summary or a pull request.

use super::{Diagnosis, Finding, ProjectDiagnosis};
use crate::{fleet::maybe_known::MaybeKnown, sys::text::escape_unprintable};

/// Returns a document with a section for each project. For several projects, a summary table comes first.
pub fn render(projects: &[ProjectDiagnosis]) -> String {
    let mut blocks = vec!["# chime doctor".to_owned()];
    if projects.is_empty() {
        blocks.push("No projects yet.".to_owned());
    }
    if projects.len() > 1 {
        blocks.push(summary_table(projects));
    }

    for project in projects {
        match project.diagnosis {
            Ok(diagnosis) => blocks.extend(section(project, diagnosis)),
            Err(error) => {
                blocks.push(format!("## {}", escape(&project.name)));
                blocks.push(format!("**Error:** {}", escape(&project.portable(&error.message))));
            }
        }
    }
    blocks.join("\n\n") + "\n"
}

fn summary_table(projects: &[ProjectDiagnosis]) -> String {
    let mut lines =
        vec!["| project | score | grade | top finding |".to_owned(), "| --- | ---: | --- | --- |".to_owned()];
    for project in projects {
        let name = escape(&project.name);
        lines.push(match project.diagnosis {
            Ok(diagnosis) => {
                let top_finding = diagnosis
                    .findings
                    .first()
                    .map(|finding| escape(&project.portable(&finding.title)))
                    .unwrap_or_default();
                format!("| {name} | {} | {} | {top_finding} |", diagnosis.score, diagnosis.grade)
            }
            Err(_) => format!("| {name} | | | could not be read |"),
        });
    }
    lines.join("\n")
}

/// Returns the blocks of one project's section.
fn section(project: &ProjectDiagnosis, diagnosis: &Diagnosis) -> Vec<String> {
    let mut blocks = vec![format!("## {}: {} ({})", escape(&project.name), diagnosis.score, diagnosis.grade)];
    if let Some(categories) = &diagnosis.categories {
        blocks.push(categories.labels().join(" · "));
    }
    let headline = |label: &str, finding: &Finding| {
        format!("- **{label}** {}: {}", id_of(finding), escape(&project.portable(&finding.title)))
    };
    if diagnosis.findings.is_empty() {
        blocks.push("No findings.".to_owned());
    }

    for finding in &diagnosis.findings {
        let new_marker = if finding.new == Some(true) { " (new)" } else { "" };
        let label = format!("{}{new_marker}", finding.severity);
        blocks.push(format!(
            "{}. {}",
            headline(&label, finding),
            escape_around_code(&project.portable(&finding.advice))
        ));
        if let Some(fix) = &finding.fix {
            // A fix needs no escaping: it is one line, and only a line of backticks alone can close the fence.
            blocks.push(format!("  ```sh\n  {}\n  ```", project.portable(fix)));
        }
    }
    for accepted in &diagnosis.accepted {
        blocks.push(format!("{}. Reason: {}", headline("accepted", &accepted.finding), escape(&accepted.reason)));
    }
    blocks.extend(diagnosis.not_checked.iter().map(|gap| format!("**Not checked:** {}", escape(gap))));
    blocks
}

fn id_of(finding: &Finding) -> String {
    match &finding.id {
        MaybeKnown::Known(id) => format!("`{id}`"),
        // A peer's own id is untrusted, and backslash escapes do not work inside a code span.
        MaybeKnown::Unknown(text) => escape(text),
    }
}

/// Escapes a sentence, but keeps its commands as code. Nothing in a code span is markup, so they need no escaping.
fn escape_around_code(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len().is_multiple_of(2) || text.contains("``") {
        return escape(text);
    }
    let render = |(index, part): (usize, &str)| {
        if index % 2 == 1 { format!("`{}`", escape_unprintable(part)) } else { escape(part) }
    };
    parts.into_iter().enumerate().map(render).collect()
}

/// Escapes untrusted text, such as a file name, so that it cannot form a link, an HTML tag or a table cell.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape_unprintable(text).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
