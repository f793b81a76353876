//! Runs one command in the sandbox, and holds the state that a session's commands share.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::{
    bubblewrap,
    caches::Caches,
    environment,
    job::{SandboxOutcome, ShellCommand},
    policy::{Layout, SandboxPolicy},
    protected_paths::ProtectedPaths,
    scratch::Scratch,
    seatbelt,
};
use crate::{config::Settings, error::Result, sys::task_control::TaskControl};

/// The sandbox of one session. All of its commands share one scratch folder.
#[derive(Default)]
pub struct Sandbox {
    scratch: Mutex<Option<Scratch>>,
    /// Whether an earlier command could start only without overlay mounts.
    lacks_overlays: AtomicBool,
    /// A suffix that separates this sandbox's package caches from the project's other caches.
    cache_label: &'static str,
    blocked_hosts: Mutex<BTreeSet<String>>,
}

impl Sandbox {
    /// Returns a sandbox that shares package caches only with sandboxes that have the same label.
    pub fn with_cache_label(cache_label: &'static str) -> Self {
        Self { cache_label, ..Self::default() }
    }

    /// Returns every host that this sandbox's commands have tried to reach without a grant.
    pub fn blocked_hosts(&self) -> BTreeSet<String> {
        self.blocked_hosts.lock().clone()
    }

    /// Returns the scratch folder's path, and creates the folder on first use.
    fn scratch_folder(&self, root: &Path) -> Result<PathBuf> {
        let mut slot = self.scratch.lock();
        let scratch = match &mut *slot {
            Some(scratch) => scratch,
            empty => empty.insert(Scratch::create(root)?),
        };
        scratch.path().map(Path::to_owned)
    }

    /// Runs `job` within `policy`, and afterwards sets aside any protected name that the command created.
    pub fn run(
        &self,
        job: &ShellCommand,
        policy: &SandboxPolicy,
        settings: &Settings,
        control: TaskControl,
    ) -> Result<SandboxOutcome> {
        let home = settings.home()?;
        let scratch = self.scratch_folder(&policy.path_policy.root)?;
        let protected = ProtectedPaths::scan(policy.path_policy);
        let run_backend = |with_overlays: bool| {
            let caches = Caches::prepare(policy.path_policy.project(), self.cache_label, with_overlays, settings)?;
            let mut variables = environment::variables(policy, job.folder, home, &scratch);
            variables.extend(caches.variables.clone());
            let layout =
                Layout { policy, home, scratch: &scratch, caches: &caches, read_only: &protected.read_only, variables };
            if cfg!(target_os = "macos") {
                seatbelt::run(job, &layout, control)
            } else {
                bubblewrap::run(job, &layout, control)
            }
        };

        let with_overlays = cfg!(target_os = "linux") && !self.lacks_overlays.load(Relaxed);
        let mut result = run_backend(with_overlays);
        // bubblewrap before 0.11 has no overlays, and some file systems refuse them.
        if with_overlays && matches!(result, Ok(SandboxOutcome::NoSandbox(_))) {
            result = run_backend(false);
            self.lacks_overlays.store(matches!(result, Ok(SandboxOutcome::Ran(_))), Relaxed);
        }

        // This runs before an error is returned, because a command that was cancelled may also have created a name.
        let set_aside = if policy.may_write_project { protected.revert_changes(settings)? } else { Vec::new() };
        let mut attempt = result?;
        if let SandboxOutcome::Ran(output) = &mut attempt {
            self.blocked_hosts.lock().extend(output.blocked_hosts.clone());
            output.set_aside = set_aside;
        }
        Ok(attempt)
    }
}
