//! Renders the doctor's report as SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Accepted, Finding, ProjectDiagnosis, RULES, Severity};

const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Returns a SARIF log with one run for each project, or one empty run if there are no projects.
pub fn render(projects: &[ProjectDiagnosis]) -> Value {
    let runs: Vec<Value> = match projects {
        [] => vec![json!({"tool": tool(), "results": []})],
        _ => projects.iter().map(|project| run(project, projects.len() > 1)).collect(),
    };
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs})
}

/// Describes chime and all of its rules.
fn tool() -> Value {
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.raised_by},
            "fullDescription": {"text": rule.why},
            "help": {"text": format!("{} Spared: {}", rule.why, rule.spared)},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    });
    json!({"driver": {"name": "chime", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}})
}

fn run(project: &ProjectDiagnosis, is_one_of_several: bool) -> Value {
    let root_uri = format!("file://{}/", encode_path(project.path));
    let mut run = json!({"tool": tool(), "originalUriBaseIds": {"PROJECT": {"uri": root_uri}}});
    // GitHub refuses two runs of one tool in one category, so each project gets its own.
    if is_one_of_several {
        run["automationDetails"] = json!({"id": format!("chime/{}/", project.name)});
    }

    match project.diagnosis {
        Ok(diagnosis) => {
            let suppressed = diagnosis.accepted.iter().map(suppressed_result);
            run["results"] = diagnosis.findings.iter().map(result).chain(suppressed).collect();
            run["properties"] = json!({"project": project.name, "score": diagnosis.score, "grade": diagnosis.grade});
        }
        Err(error) => {
            let notification = json!({"level": "error", "message": {"text": error.message}});
            run["invocations"] = json!([{"executionSuccessful": false, "toolExecutionNotifications": [notification]}]);
            run["results"] = json!([]);
        }
    }
    run
}

fn result(finding: &Finding) -> Value {
    let fix = finding.fix.as_ref().map(|fix| format!(" Fix: {fix}")).unwrap_or_default();
    // Square brackets would start a link in a SARIF message.
    let text = format!("{}. {}{fix}", finding.title, finding.advice).replace('[', "\\[").replace(']', "\\]");
    let path = finding.path.as_deref().unwrap_or(".");
    let location = json!({"artifactLocation": {"uri": encode_path(path), "uriBaseId": "PROJECT"}});

    let mut result = json!({
        "ruleId": finding.id,
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"chime/v1": format!("{}:{path}", finding.id)},
    });
    if let Some(is_new) = finding.new {
        result["baselineState"] = if is_new { "new" } else { "unchanged" }.into();
    }
    result
}

fn suppressed_result(accepted: &Accepted) -> Value {
    let mut result = result(&accepted.finding);
    result["suppressions"] = json!([{"kind": "external", "status": "accepted", "justification": accepted.reason}]);
    result
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Fail => "error",
        Severity::Warn => "warning",
        Severity::Note => "note",
    }
}

fn encode_path(path: &str) -> String {
    utf8_percent_encode(path, UNSAFE_IN_PATH).to_string()
}
