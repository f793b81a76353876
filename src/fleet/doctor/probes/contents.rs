//! Reports files by what is in them, for the `conflict-markers`, `binaries` and `data-files` rules.

use bstr::{BStr, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    fleet::{doctor::file_facts::BinaryKind, stray_files},
    project::{files, git::Repo, toolchain::output},
};

/// The endings of compiled files that a build may need, so that untracking one could break other clones.
const LIBRARY_ENDINGS: &[&str] = &[".jar", ".dll", ".so", ".dylib", ".a", ".lib", ".node"];

pub fn conflict_markers(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (path, facts) in &input.scan(repo)?.files {
        if let Some(line) = facts.conflict_line {
            let title = format!("{path}:{line} starts an unresolved merge conflict");
            let problem = Problem::new(title, "Keep the lines that you want, and delete the three markers.");
            problems.push(problem.with_path(path).with_line(line));
        }
    }
    Ok(problems)
}

pub fn binaries(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let is_in_output = |path: &BStr| {
        stray_files::path_prefixes(path).any(|folder| output::classify(input.files, &folder.to_str_lossy()).is_some())
    };
    let mut paths = of_kind(input, repo, BinaryKind::Compiled)?;
    paths.retain(|path| !path.ends_with(b"-wrapper.jar") && !is_in_output(path));

    let mut problems = Vec::new();
    for path in paths {
        let is_library = LIBRARY_ENDINGS.iter().any(|ending| path.ends_with_str(ending));
        let problem = if is_library {
            let advice = "Get it from a package manager or build it from source, and then stop tracking it.";
            Problem::new(format!("{path} is a compiled library"), advice)
        } else {
            let advice = "Stop tracking it; the file stays on disk. Publish programs as releases instead.";
            Problem::new(format!("{path} is compiled code"), advice).with_fix(input.untrack_and_ignore(path)?)
        };
        problems.push(problem.with_path(path));
    }
    Ok(problems)
}

pub fn data_files(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let databases = of_kind(input, repo, BinaryKind::Database)?;
    let plans = of_kind(input, repo, BinaryKind::TerraformPlan)?;

    let mut problems = Vec::new();
    for path in input.judged_paths(repo)? {
        let has_ending = |endings: &[&str]| endings.iter().any(|ending| path.ends_with_str(ending));
        let kind = if has_ending(&[".tfstate", ".tfstate.backup"]) {
            "Terraform's state"
        } else if has_ending(&["tfplan"]) || plans.binary_search(&path).is_ok() {
            "a Terraform plan"
        } else if has_ending(&[".sqlite", ".sqlite3"]) || databases.binary_search(&path).is_ok() {
            "a database"
        } else {
            continue;
        };
        if is_own(path) {
            let advice = "Stop tracking it. The file stays on this disk and in history, but other clones lose it when \
                          they pull, so tell whoever uses one. If the project ships it on purpose, accept this finding.";
            let problem = Problem::new(format!("{path} is {kind}"), advice);
            problems.push(problem.with_path(path).with_fix(input.untrack_and_ignore(path)?));
        }
    }
    Ok(problems)
}

/// Returns the sorted paths of the project's own files of one kind.
fn of_kind<'a>(input: &'a ProbeInput, repo: &Repo, kind: BinaryKind) -> Result<Vec<&'a BStr>> {
    let files = input.scan(repo)?.files.iter().filter(|(_, facts)| facts.binary_kind == Some(kind));
    Ok(files.map(|(path, _)| path.as_bstr()).filter(|path| is_own(path)).collect())
}

/// Returns whether the file is neither test data nor someone else's.
pub(super) fn is_own(path: &[u8]) -> bool {
    let path = path.to_str_lossy();
    !files::is_test_data(&path) && !files::is_third_party(&path)
}
