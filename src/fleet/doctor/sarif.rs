//! The doctor's report as SARIF 2.1.0, for code scanning: one run for each project.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Accepted, Finding, FindingId, ProjectDiagnosis, Severity};

const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn render(cases: &[ProjectDiagnosis]) -> Value {
    let runs: Vec<Value> = match cases {
        [] => vec![json!({"tool": tool(), "results": []})],
        _ => cases.iter().map(|case| run(case, cases.len() > 1)).collect(),
    };
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs})
}

fn tool() -> Value {
    let rules = FindingId::all().map(FindingId::rule).map(|rule| {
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

fn run(case: &ProjectDiagnosis, has_others: bool) -> Value {
    let mut run =
        json!({"tool": tool(), "originalUriBaseIds": {"PROJECT": {"uri": format!("file://{}/", uri(case.path))}}});
    // GitHub refuses two runs of one tool under one category.
    if has_others {
        run["automationDetails"] = json!({"id": format!("chime/{}/", case.name)});
    }
    match case.diagnosis {
        Ok(found) => {
            run["results"] = found.findings.iter().map(result).chain(found.accepted.iter().map(suppressed)).collect();
            run["properties"] = json!({"project": case.name, "score": found.score, "grade": found.grade});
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
    // Square brackets would start a link.
    let text = format!("{}. {}{fix}", finding.title, finding.advice).replace('[', "\\[").replace(']', "\\]");
    let path = finding.path.as_deref().unwrap_or(".");
    let mut result = json!({
        "ruleId": finding.id,
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri(path), "uriBaseId": "PROJECT"}}}],
        "partialFingerprints": {"chime/v1": format!("{}:{path}", finding.id)},
    });
    if let Some(is_new) = finding.new {
        result["baselineState"] = if is_new { "new" } else { "unchanged" }.into();
    }
    result
}

fn suppressed(accepted: &Accepted) -> Value {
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

fn uri(path: &str) -> String {
    utf8_percent_encode(path, UNSAFE_IN_PATH).to_string()
}
