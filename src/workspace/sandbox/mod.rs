//! Runs a project's commands under the operating system's own limits.

mod bubblewrap;
mod caches;
mod environment;
mod protected_paths;
mod proxy;
mod scratch;
mod seatbelt;

use std::{
    collections::BTreeSet,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use parking_lot::Mutex;

use self::{caches::Caches, protected_paths::ProtectedPaths, scratch::Scratch};
use crate::{
    config::{HostGrant, PathPolicy, Settings},
    error::Result,
    sys::{
        process::{Output, Process},
        task_control::TaskControl,
    },
};

/// Of each stream. Past it, the middle is left out.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

pub struct Job<'a> {
    /// The program and its arguments.
    pub words: Vec<OsString>,
    pub folder: &'a Path,
    /// Both streams go to `Output::tail`.
    pub is_merged: bool,
}

pub struct Policy<'a> {
    pub bounds: &'a PathPolicy,
    pub may_write_project: bool,
    pub hosts: Vec<HostGrant>,
    /// Outside the project.
    pub writable: Vec<PathBuf>,
}

pub struct CommandOutput {
    pub output: Output,
    /// Those that it tried to reach, and that are not granted.
    pub blocked_hosts: Vec<String>,
    /// Read-only names that it made, and that were moved out of the project.
    pub set_aside: Vec<String>,
}

pub enum Attempt {
    Ran(CommandOutput),
    /// The command has not started, and why.
    NoSandbox(String),
}

/// Keeps one scratch folder for all the commands of a session.
#[derive(Default)]
pub struct Sandbox {
    scratch: Mutex<Option<Scratch>>,
    lacks_overlays: AtomicBool,
    /// Sets its package caches apart from the project's others.
    label: &'static str,
    blocked_hosts: Mutex<BTreeSet<String>>,
}

/// All that a back end needs.
struct Layout<'a> {
    policy: &'a Policy<'a>,
    home: &'a Path,
    scratch: &'a Path,
    caches: &'a Caches,
    /// In the project.
    read_only: &'a [PathBuf],
    variables: Vec<(String, OsString)>,
}

impl Layout<'_> {
    /// The writable folders above the project and above what is locked or hidden. If one could be renamed, what is in
    /// it would lose its protection.
    fn pinned(&self) -> BTreeSet<&Path> {
        let Policy { bounds, may_write_project, writable, .. } = self.policy;
        let protected = self.read_only.iter().chain(&bounds.hidden).chain(&bounds.git_folders).chain([&bounds.root]);
        let is_writable = |folder: &&Path| {
            if folder.starts_with(&bounds.root) {
                return *may_write_project && **folder != bounds.root;
            }
            let is_granted =
                |top: &PathBuf| folder.starts_with(top) && folder != top && bounds.access(top) == bounds.access(folder);
            writable.iter().any(is_granted)
        };
        protected.filter(|path| path.exists()).flat_map(|path| path.ancestors().skip(1)).filter(is_writable).collect()
    }
}

impl Job<'_> {
    /// `program` runs the job, or is its first word.
    fn process(&self, program: impl AsRef<std::ffi::OsStr>, work: TaskControl) -> Process<'static> {
        let process =
            Process::new(program, self.folder, work.timeout).env("PWD", self.folder).keeping(MAX_OUTPUT_BYTES);
        if self.is_merged { process.merged() } else { process }
    }

    /// With all the person's rights.
    pub fn run_outside(&self, bounds: &PathPolicy, work: TaskControl) -> Result<CommandOutput> {
        let process = self
            .process(&self.words[0], work)
            .args(&self.words[1..])
            .env("PATH", environment::search_path(bounds, self.folder));
        Ok(CommandOutput {
            output: process.tethered().run(work.cancel)?,
            blocked_hosts: Vec::new(),
            set_aside: Vec::new(),
        })
    }
}

impl Sandbox {
    pub fn apart(label: &'static str) -> Self {
        Self { label, ..Self::default() }
    }

    /// All that its commands have tried to reach without a grant.
    pub fn blocked_hosts(&self) -> BTreeSet<String> {
        self.blocked_hosts.lock().clone()
    }

    fn scratch(&self, root: &Path) -> Result<PathBuf> {
        let mut scratch = self.scratch.lock();
        let scratch = match &mut *scratch {
            Some(made) => made,
            none => none.insert(Scratch::make(root)?),
        };
        scratch.path().map(Path::to_owned)
    }

    pub fn run(&self, job: &Job, policy: &Policy, settings: &Settings, work: TaskControl) -> Result<Attempt> {
        let (home, scratch, sentry) =
            (settings.home()?, self.scratch(&policy.bounds.root)?, ProtectedPaths::post(policy.bounds));
        let attempt = |with_overlays: bool| {
            let caches = Caches::prepare(policy.bounds.project(), self.label, with_overlays, settings)?;
            let mut variables = environment::variables(policy, job.folder, home, &scratch);
            variables.extend(caches.variables.clone());
            let layout =
                Layout { policy, home, scratch: &scratch, caches: &caches, read_only: &sentry.read_only, variables };
            if cfg!(target_os = "macos") {
                seatbelt::run(job, &layout, work)
            } else {
                bubblewrap::run(job, &layout, work)
            }
        };
        let with_overlays = cfg!(target_os = "linux") && !self.lacks_overlays.load(Relaxed);
        let mut attempted = attempt(with_overlays);
        // Before 0.11 bubblewrap has none, and some file systems refuse them.
        if with_overlays && matches!(attempted, Ok(Attempt::NoSandbox(_))) {
            attempted = attempt(false);
            self.lacks_overlays.store(matches!(attempted, Ok(Attempt::Ran(_))), Relaxed);
        }
        let set_aside = if policy.may_write_project { sentry.sweep(settings)? } else { Vec::new() };
        attempted.map(|attempt| match attempt {
            Attempt::Ran(ran) => {
                self.blocked_hosts.lock().extend(ran.blocked_hosts.clone());
                Attempt::Ran(CommandOutput { set_aside, ..ran })
            }
            unavailable => unavailable,
        })
    }
}
