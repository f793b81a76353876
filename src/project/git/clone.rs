//! A private repository with another's history. It has no remote, and shares no file with the original.

use std::{ffi::OsStr, fs, path::Path, time::Duration};

use super::{folders, own_filters, program::Program};
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, process::Process, store},
};

const TIMEOUT: Duration = Duration::from_secs(1800);

/// `copy` must not exist. It gets the original's HEAD, and no files.
pub fn without_files(original: &Path, copy: &Path, cancel: &Cancel) -> Result<()> {
    store::create_folder_for(copy)?;
    let git = |folder: &Path| {
        let settings =
            ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "clone.defaultRemoteName=origin"];
        Process::new("git", folder, TIMEOUT).args(settings).env("GIT_NO_LAZY_FETCH", "1")
    };
    let flags = ["--quiet", "--bare", "--no-hardlinks", "--dissociate", "--template=", "--"];
    // A bare clone keeps the branches as branches.
    let inner = copy.join(".git");
    let places: [&OsStr; 2] = [original.as_ref(), inner.as_ref()];
    git(original).env("GIT_ALLOW_PROTOCOL", "file").args(["clone"]).args(flags).args(places).text(cancel)?;
    let configure = |words: [&str; 2]| git(copy).args(["config", "--file", ".git/config"]).args(words).text(cancel);
    configure(["core.bare", "false"]).and_then(|_| configure(["--remove-section", "remote.origin"]))?;
    if Program::new(copy, cancel).query(&["rev-parse", "--quiet", "--verify", "HEAD"])?.is_some() {
        git(copy).args(["read-tree", "HEAD"]).text(cancel)?;
    }
    let excludes = folders(original).pop().and_then(|folder| fs::read(folder.join("info/exclude")).ok());
    let place = copy.join(".git/info/exclude");
    store::create_folder_for(&place)?;
    fs::write(&place, excludes.unwrap_or_default()).map_err(|cause| Error::io("write", &place, &cause))
}

/// Once it has files. In the sandbox git cannot save what it learns of them, and would read them all each time.
pub fn refresh(copy: &Path, cancel: &Cancel) -> Result<()> {
    if own_filters(copy, cancel)?.is_empty() {
        Program::new(copy, cancel).query(&["-c", "core.hooksPath=/dev/null", "update-index", "-q", "--refresh"])?;
    }
    Ok(())
}
