//! Sets up the folder that a job works in, which is either its parent's folder or a private copy of that.

use std::time::Duration;

use super::DelegationState;
use crate::{
    agent::jobs::{Job, JobStore},
    capability::Context,
    config::{PathPolicy, SharedFolders},
    error::{Code, Error, Result},
    project::git,
    workspace::snapshot::ProjectCopy,
};

/// Returns the path policy for the job's `copy` if one is given, and otherwise for the folder of the job's parent.
pub fn path_policy(job: &Job, copy: Option<&ProjectCopy>, cx: &Context) -> Result<PathPolicy> {
    let spec = &job.spec;
    let root = copy.map_or(&spec.root, |copy| &copy.root);
    if !root.is_dir() {
        let message = format!("the folder of {} is gone: {}", job.name(), root.display());
        return Err(Error::new(Code::MissingFolder, message, "put it back, or start a new job"));
    }

    let shared_folders = match copy {
        Some(copy) => Some(copy.shared_folders(&spec.project)?),
        None if spec.root != spec.project => {
            Some(SharedFolders { project: spec.project.clone(), folders: spec.shared_folders.clone() })
        }
        None => None,
    };
    Ok(PathPolicy { shared_folders, ..PathPolicy::new(root.clone(), git::git_dirs(root), cx.settings)? })
}

/// Makes the private copy of an isolated job, unless the copy exists already.
pub fn make_copy(job: &Job, store: &JobStore, cx: &Context) -> Result<()> {
    let copy = store.copy(job);
    let delegation = cx.state.get::<DelegationState>();
    if !job.spec.is_isolated || copy.exists()? {
        return Ok(());
    }
    let _files_guard = delegation.files_lock.read();
    copy.create(&path_policy(job, None, cx)?, cx.control(Duration::ZERO)).inspect_err(|_| copy.remove())
}
