//! Runs git to list and commit the changes under given paths, and to start a branch, with git's hooks off.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    error::{Code, Error, Result},
    project::git,
    sys::{cancel::Cancel, process::Process},
};

/// The time limit for each git command. It is long because signing may wait for a passphrase.
const GIT_TIMEOUT: Duration = Duration::from_secs(300);

/// One entry of `git status --porcelain`.
pub struct Change {
    /// The two status letters and the space after them.
    pub status: String,
    pub file: String,
}

/// Returns a git command that runs no hook, file system monitor or maintenance, and fetches no missing object.
fn git_without_hooks(root: &Path) -> Process<'_> {
    let options = [
        "--literal-pathspecs",
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "maintenance.auto=false",
    ];
    Process::new("git", root, GIT_TIMEOUT).args(options).env("GIT_NO_LAZY_FETCH", "1")
}

/// Lists the changed and untracked files under these paths.
pub fn list_changes(root: &Path, paths: &[PathBuf], cancel: &Cancel) -> Result<Vec<Change>> {
    let arguments = [
        "--no-optional-locks",
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=dirty",
        "--",
    ];
    let output = git_without_hooks(root).args(arguments).args(paths).read_stdout(cancel)?;
    let entries = output.split('\0').filter_map(|entry| entry.split_at_checked(3));
    Ok(entries.map(|(status, file)| Change { status: status.to_owned(), file: file.to_owned() }).collect())
}

/// Stages and commits only these paths, and returns the new commit's hash. The caller checks permissions first.
pub fn create(root: &Path, paths: &[PathBuf], message: &str, cancel: &Cancel) -> Result<String> {
    // `git add` fails on a path whose deletion is already staged, so it gets only the paths that exist.
    let existing_paths = paths.iter().filter(|path| path.symlink_metadata().is_ok());
    git_without_hooks(root).args(["add", "--"]).args(existing_paths).read_stdout(cancel)?;
    git_without_hooks(root)
        .args(["commit", "--quiet", "--no-verify", "--only", "--file=-", "--"])
        .args(paths)
        .stdin_bytes(message.as_bytes())
        .read_stdout(cancel)?;
    Ok(git_without_hooks(root).args(["rev-parse", "HEAD"]).read_stdout(cancel)?.trim().to_owned())
}

pub fn require_repository(root: &Path) -> Result<()> {
    if git::git_dirs(root).is_empty() {
        let message = format!("{} is not a git repository", root.display());
        return Err(Error::new(Code::Usage, message, "a person can run `git init`"));
    }
    Ok(())
}

/// Fails unless git accepts `name` for a branch, and no branch has it.
pub fn require_new_branch_name(root: &Path, name: &str, cancel: &Cancel) -> Result<()> {
    let reference = format!("refs/heads/{name}");
    let succeeds = |args: &[&str]| {
        git_without_hooks(root).args(args).args([&reference]).run(cancel).map(|output| output.succeeded())
    };
    if name.starts_with('-') || ["HEAD", "@"].contains(&name) || !succeeds(&["check-ref-format"])? {
        return Err(Error::new(
            Code::Usage,
            format!("git takes no branch called `{name}`"),
            "give a name such as fix-parser",
        ));
    }
    if succeeds(&["show-ref", "--verify", "--quiet"])? {
        return Err(Error::new(
            Code::AlreadyExists,
            format!("there is a branch called `{name}` already"),
            "give another name",
        ));
    }
    Ok(())
}

/// Makes a branch at HEAD and switches to it. With no start point, git touches neither the index nor a file, and so
/// runs no filter.
pub fn switch_to_new_branch(root: &Path, name: &str, cancel: &Cancel) -> Result<()> {
    git_without_hooks(root).args(["switch", "--quiet", &format!("--create={name}")]).read_stdout(cancel).map(drop)
}
