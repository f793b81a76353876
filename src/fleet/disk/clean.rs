//! Removes an output folder.

use std::fs;

use super::OutputFolder;
use crate::{
    error::{Code, Error, Result},
    project::git::Repo,
};

/// Removes a folder that has no reason to be kept. Git is asked once more about this folder alone, so that the decision
/// does not rest on matching its spelling of a name with the disk's.
pub fn remove(repo: &Repo, folder: &OutputFolder) -> Result<()> {
    let path = &folder.path;
    let is_ignored = match path.strip_prefix(repo.root()) {
        Ok(relative) => repo.unignored_files_in(&[relative])?.is_empty(),
        Err(_) => false,
    };
    if folder.reason_to_keep.is_some() || !is_ignored {
        let message = format!("{} has files that git does not ignore", path.display());
        return Err(Error::new(Code::WrongState, message, "look at them with `git status`"));
    }
    fs::remove_dir_all(path).map_err(|cause| Error::io("remove", path, &cause))
}
