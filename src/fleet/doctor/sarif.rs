//! Renders the doctor's report as SARIF 2.1.0, in the form that GitHub's code scanning reads.

use std::collections::HashMap;

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Finding, ProjectDiagnosis, RULES, Severity, probes::documents};
use crate::{project::files::ProjectFiles, sys::words};

/// The most runs that GitHub accepts in one file.
pub const MAX_RUNS: usize = 20;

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
    let base = json!({"description": {"text": "The root of the project's repository."}});
    let mut run = json!({"tool": tool(), "originalUriBaseIds": {"PROJECT": base}});
    // GitHub refuses two runs of one tool in one category, so each project gets its own.
    if is_one_of_several {
        run["automationDetails"] = json!({"id": format!("chime/{}/", project.name)});
    }

    match project.diagnosis {
        Ok(diagnosis) => {
            // GitHub ignores `suppressions`, so an accepted finding would become an open alert.
            let mut seen = HashMap::new();
            run["results"] = diagnosis.findings.iter().map(|finding| result(finding, project, &mut seen)).collect();
            run["properties"] = json!({"project": project.name, "score": diagnosis.score, "grade": diagnosis.grade});
        }
        Err(error) => {
            let notification = json!({"level": "error", "message": {"text": project.portable(&error.message)}});
            run["invocations"] = json!([{"executionSuccessful": false, "toolExecutionNotifications": [notification]}]);
            run["results"] = json!([]);
        }
    }
    run
}

/// Builds one result. `seen` counts the earlier results with each id and path, so that each has its own fingerprint.
fn result(finding: &Finding, project: &ProjectDiagnosis, seen: &mut HashMap<String, usize>) -> Value {
    let fix = finding.fix.as_ref().map(|fix| format!(" Fix: {}", project.portable(fix))).unwrap_or_default();
    let text = format!("{}{fix}", project.portable(&format!("{}. {}", finding.title, finding.advice)));
    // Square brackets would start a link in a SARIF message.
    let text = text.replace('[', "\\[").replace(']', "\\]");

    let path = finding.path.as_deref().unwrap_or(".");
    let (file, line) = finding.location.clone().unwrap_or((path.to_owned(), finding.line.unwrap_or(1)));
    let location =
        json!({"artifactLocation": {"uri": encode_path(&file), "uriBaseId": "PROJECT"}, "region": {"startLine": line}});
    let identity = format!("{}:{path}", finding.id);
    let occurrence = seen.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(1);
    let line_hash = format!("{}:{occurrence}", words::hex(&Sha256::digest(&identity)[..8]));

    let mut result = json!({
        "ruleId": finding.id,
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"chime/v1": identity, "primaryLocationLineHash": line_hash},
    });
    if let Some(is_new) = finding.new {
        result["baselineState"] = if is_new { "new" } else { "unchanged" }.into();
    }
    result
}

/// Returns the tracked file and the line at which to show a finding. GitHub shows only a result that has both, so one
/// about a folder goes to the first file in it, and one about the whole project to its README or its first file.
pub(super) fn locate(finding: &Finding, files: &ProjectFiles) -> Option<(String, usize)> {
    let in_repository = |path: &[u8]| files.repo_path(path).to_str_lossy().into_owned();
    let first_file_in = |folder: &str| {
        let file = files.tracked(folder).ok()?.find(|file| file.is_regular())?;
        Some(in_repository(&[folder.as_bytes(), file.path].concat()))
    };
    if let Some(path) = &finding.path {
        if files.is_tracked(path) {
            let line = finding.line.filter(|_| !finding.is_from_history());
            return Some((in_repository(path.as_bytes()), line.unwrap_or(1)));
        }
        if let Some(file) = first_file_in(&format!("{path}/")) {
            return Some((file, 1));
        }
    }

    let mut names = files.root_listing().iter().filter(|(_, is_dir)| !**is_dir).map(|(name, _)| name);
    let readme = names.clone().find(|name| documents::is_readme(name) && files.is_tracked(name));
    let file = readme.map(|name| in_repository(name.as_bytes())).or_else(|| first_file_in(""));
    file.or_else(|| names.next().cloned()).map(|file| (file, 1))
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
