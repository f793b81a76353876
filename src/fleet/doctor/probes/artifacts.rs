//! Finds tracked build output and installed dependencies, for the `artifacts` rule.

use std::path::Path;

use bstr::{BStr, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::{
        files::{self, ProjectFiles},
        git::Repo,
        toolchain::output,
    },
    sys::words::count,
};

/// Reports each tracked output folder, and each tracked `.pyc` file outside those folders.
pub fn tracked_output(input: &ProbeInput, _repo: &Repo) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut output_dirs: Vec<&BStr> = Vec::new();
    let mut action_files: Vec<String> = Vec::new();
    let mut bytecode_files: Vec<&BStr> = Vec::new();

    let mut previous_dir: &[u8] = b"";
    for file in files.tracked("")? {
        if output_dirs.last().is_some_and(|output_dir| is_inside(file.path, output_dir)) {
            continue;
        }
        let (dir, name) = file.path.rsplit_once_str("/").unwrap_or((b"", file.path));
        // A `node_modules` that is a symbolic link is tracked as a file.
        let link_end = (name == b"node_modules" && !file.is_submodule()).then_some(file.path.len());
        let mut candidates = new_dir_ends(dir, previous_dir).chain(link_end).map(|end| &file.path[..end]);
        let output_dir = candidates.find(|path| output::classify(files, &path.to_str_lossy()).is_some());
        previous_dir = dir;

        if let Some(path) = output_dir {
            output_dirs.push(path);
        } else if matches!(name, b"action.yml" | b"action.yaml") {
            action_files.push(file.path.to_string());
        } else if name.ends_with(b".pyc") && !files::is_test_data(&file.path.to_str_lossy()) {
            bytecode_files.push(file.path);
        }
    }

    output_dirs.retain(|path| !action_files.iter().any(|action| is_run_by_action(files, action, &path.to_str_lossy())));
    let (bytecode_dirs, other_dirs): (Vec<_>, Vec<_>) =
        output_dirs.into_iter().partition(|path| path.ends_with(b"__pycache__"));
    let mut problems: Vec<Problem> = other_dirs.into_iter().map(|path| describe(input, path)).collect::<Result<_>>()?;
    problems.extend(describe_scattered(input, &bytecode_dirs, "__pycache__/")?);
    problems.extend(describe_scattered(input, &bytecode_files, "*.pyc")?);
    Ok(problems)
}

/// Reports Python's bytecode once, with a fix that also ignores the bytecode of packages that do not exist yet.
fn describe_scattered(input: &ProbeInput, paths: &[&BStr], pattern: &str) -> Result<Option<Problem>> {
    let Some(first) = paths.first() else { return Ok(None) };
    // Bytecode is made again from its source, so a staged version of it may be dropped.
    let script = input.script().untrack_all(paths, true).append(".gitignore", &["", pattern]);
    let mut problem = describe(input, first)?.with_fix(script);
    if paths.len() > 1 {
        problem.title += &format!(", with {} more like it", paths.len() - 1);
    }
    Ok(Some(problem))
}

fn is_inside(path: &[u8], dir: &[u8]) -> bool {
    path.strip_prefix(dir).is_some_and(|rest| rest.starts_with(b"/"))
}

/// Returns the offset in `dir` at which each of its folders ends, skipping the folders that `previous_dir` shares.
///
/// Tracked paths are sorted, so the shared folders have been examined already.
fn new_dir_ends(dir: &[u8], previous_dir: &[u8]) -> impl Iterator<Item = usize> {
    let shared_len = dir.iter().zip(previous_dir).take_while(|(left, right)| left == right).count();
    let previous_ends_there = matches!(previous_dir.get(shared_len), None | Some(b'/'));
    let first_new = if previous_ends_there { shared_len + 1 } else { shared_len.max(1) };
    (first_new..=dir.len()).filter(move |end| matches!(dir.get(*end), None | Some(b'/')))
}

fn describe(input: &ProbeInput, path: &BStr) -> Result<Problem> {
    let title = match input.files.tracked([path.as_bytes(), b"/"].concat())?.count() {
        0 => format!("{path} is tracked, and is generated"),
        file_count => format!("{path}/ is tracked, and is generated ({})", count(file_count, "file")),
    };
    let advice = "Stop tracking it, then commit; the files stay on disk. If people run it straight from the \
                  repository, accept this finding instead.";
    let script = input.script().untrack(path, input.is_edited_after_staging(path)?).ignore([path]);
    Ok(Problem::new(title, advice).with_path(path).with_fix(script))
}

/// Returns whether a GitHub action needs `output_dir`. GitHub runs an action straight from its repository, with no
/// build and no install, so that folder must be tracked.
fn is_run_by_action(files: &ProjectFiles, action_file: &str, output_dir: &str) -> bool {
    let (action_dir, _) = files::split(action_file);
    let (parent, name) = files::split(output_dir);
    if !Path::new(action_dir).starts_with(parent) && !Path::new(parent).starts_with(action_dir) {
        return false;
    }

    let Some(action) = files.read(action_file) else { return false };
    if name == "node_modules" {
        action_dir == parent && action.contains("node") && !action.contains("dist/")
    } else {
        action.contains(&format!("{name}/"))
    }
}
