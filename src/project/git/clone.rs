//! Makes a private clone of a repository. The clone has no remote, and shares no file with the original.

use std::{ffi::OsStr, fs, path::Path, time::Duration};

use super::{custom_filters, git_dirs, program::GitProgram};
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, process::Process, store},
};

const CLONE_TIMEOUT: Duration = Duration::from_secs(1800);

/// Clones `original` to `copy`, which must not exist. The clone gets the original's `HEAD` and `info/exclude`, but no
/// files are checked out.
pub fn without_checkout(original: &Path, copy: &Path, cancel: &Cancel) -> Result<()> {
    store::create_folder_for(copy)?;
    let git = |folder: &Path| {
        let settings =
            ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "clone.defaultRemoteName=origin"];
        Process::new("git", folder, CLONE_TIMEOUT).args(settings).env("GIT_NO_LAZY_FETCH", "1")
    };

    let flags = ["--quiet", "--bare", "--no-hardlinks", "--dissociate", "--template=", "--"];
    // The clone starts out bare, so that the original's branches stay local branches.
    let git_dir = copy.join(".git");
    let source_and_target: [&OsStr; 2] = [original.as_ref(), git_dir.as_ref()];
    git(original)
        .env("GIT_ALLOW_PROTOCOL", "file")
        .args(["clone"])
        .args(flags)
        .args(source_and_target)
        .read_stdout(cancel)?;

    let configure =
        |args: [&str; 2]| git(copy).args(["config", "--file", ".git/config"]).args(args).read_stdout(cancel);
    configure(["core.bare", "false"])?;
    configure(["--remove-section", "remote.origin"])?;
    if GitProgram::new(copy, cancel).query(&["rev-parse", "--quiet", "--verify", "HEAD"])?.is_some() {
        git(copy).args(["read-tree", "HEAD"]).read_stdout(cancel)?;
    }

    let excludes = git_dirs(original).pop().and_then(|folder| fs::read(folder.join("info/exclude")).ok());
    let exclude_file = copy.join(".git/info/exclude");
    store::create_folder_for(&exclude_file)?;
    fs::write(&exclude_file, excludes.unwrap_or_default()).map_err(|cause| Error::io("write", &exclude_file, &cause))
}

/// Refreshes the clone's index once its files are in place. In the sandbox git cannot save their stat data, and would
/// read every file for each command. Does nothing if a filter would run.
pub fn refresh_index(copy: &Path, cancel: &Cancel) -> Result<()> {
    if custom_filters(copy, cancel)?.is_empty() {
        GitProgram::new(copy, cancel).query(&["-c", "core.hooksPath=/dev/null", "update-index", "-q", "--refresh"])?;
    }
    Ok(())
}
