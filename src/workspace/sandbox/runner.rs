//! Runs one command in the sandbox, and holds the state that a session's commands share.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, Weak},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{
    bubblewrap,
    caches::Caches,
    environment,
    job::{Observer, SandboxOutcome, ShellCommand},
    mount_watch::MountWatch,
    policy::{Layout, SandboxPolicy},
    protected_paths::ProtectedPaths,
    scratch::Scratch,
    seatbelt, tool_settings,
};
use crate::{
    config::{PathPolicy, Settings},
    error::Result,
    sys::{namespace::NetworkNamespace, task_control::TaskControl},
};

/// How often a background command is checked for protected names that it has made.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// The most shared files, which each take a mount. The oldest are dropped first.
const MAX_SHARED_FILES: usize = 50;

/// The sandbox of one session. All of its commands share one scratch folder.
#[derive(Default)]
pub struct Sandbox {
    scratch: Mutex<Option<Scratch>>,
    /// Whether a command can start with overlay mounts, once one has shown that.
    has_overlays: OnceLock<bool>,
    /// A suffix that separates this sandbox's package caches from the project's other caches.
    cache_label: &'static str,
    blocked_hosts: Mutex<BTreeSet<String>>,
    shared_files: Mutex<Vec<PathBuf>>,
    network: Mutex<Option<NetworkNamespace>>,
    open_ports: Mutex<Vec<u16>>,
    /// The protected paths of each command that is running.
    running: Mutex<Vec<Weak<Mutex<ProtectedPaths>>>>,
}

impl Sandbox {
    /// Returns a sandbox that shares package caches only with sandboxes that have the same label.
    pub fn with_cache_label(cache_label: &'static str) -> Self {
        Self { cache_label, ..Self::default() }
    }

    /// Returns a new sandbox whose commands can reach the ports of this one's background commands.
    pub fn in_same_network(&self) -> Self {
        Self { network: Mutex::new(self.network()), ..Self::default() }
    }

    /// Returns every host that this sandbox's commands have tried to reach without a grant.
    pub fn blocked_hosts(&self) -> BTreeSet<String> {
        self.blocked_hosts.lock().clone()
    }

    /// Lets later commands read this file of chime's.
    pub fn share_file(&self, path: &Path) {
        let mut files = self.shared_files.lock();
        files.push(path.to_owned());
        if files.len() > MAX_SHARED_FILES {
            files.remove(0);
        }
    }

    /// Makes later commands share one network, so that they can reach each other's ports. Returns the reason if there
    /// is no sandbox.
    pub fn share_network(&self, control: TaskControl) -> Result<Result<(), String>> {
        let mut network = self.network.lock();
        if network.is_some() || cfg!(target_os = "macos") {
            return Ok(Ok(()));
        }
        Ok(bubblewrap::create_network(control)?.map(|created| *network = Some(created)))
    }

    /// Returns the network that the commands share, if they have one that is not the machine's.
    pub fn network(&self) -> Option<NetworkNamespace> {
        self.network.lock().clone()
    }

    /// Lets later commands on macOS use this port of the machine. The sandbox has no network of its own there.
    pub fn open_port(&self, port: u16) {
        self.open_ports.lock().push(port);
    }

    pub fn is_port_open(&self, port: u16) -> bool {
        self.open_ports.lock().contains(&port)
    }

    /// Finds the protected paths for a command that is about to start. What a running command has just made is set
    /// aside first, or it would count as the user's from here on.
    fn protect(
        &self,
        policy: &SandboxPolicy,
        settings: &Settings,
    ) -> Result<(Arc<Mutex<ProtectedPaths>>, Vec<String>)> {
        let mut running = self.running.lock();
        running.retain(|protected| protected.strong_count() > 0);
        let mut set_aside = Vec::new();
        for protected in running.iter().filter_map(Weak::upgrade) {
            set_aside.extend(protected.lock().revert_changes(settings)?);
        }
        let protected = Arc::new(Mutex::new(ProtectedPaths::scan(policy.path_policy)));
        if policy.may_write_project {
            running.push(Arc::downgrade(&protected));
        }
        Ok((protected, set_aside))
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

    /// Returns the scratch folder and the folder of private caches that the next command in this project will get.
    pub fn private_folders(&self, path_policy: &PathPolicy, settings: &Settings) -> Result<(PathBuf, PathBuf)> {
        let caches = Caches::prepare(path_policy, self.cache_label, false, settings)?;
        Ok((self.scratch_folder(&path_policy.root)?, caches.redirected_folder.clone()))
    }

    /// Runs `job` within `policy`, and sets aside any protected name that the command created: afterwards, and also
    /// meanwhile if it runs in the background. A background command is stopped if it makes one, or if a
    /// mount that limits it is lost.
    pub fn run(
        &self,
        job: &ShellCommand,
        policy: &SandboxPolicy,
        settings: &Settings,
        control: TaskControl,
    ) -> Result<SandboxOutcome> {
        if (job.observer.is_some() || job.on_output.is_some()) && self.has_overlays.get().is_none() {
            // An observer would take bubblewrap's complaint about overlays for the command's output.
            self.run(&ShellCommand::new(vec!["true".into()], job.folder), policy, settings, control)?;
        }
        let (protected, set_aside) = self.protect(policy, settings)?;
        let read_only = protected.lock().read_only.clone();
        let watch = watch_mounts(job, policy, &read_only, settings.home()?);
        let set_aside = RefCell::new(set_aside);
        let revert = || -> Result<bool> {
            let names = if policy.may_write_project { protected.lock().revert_changes(settings)? } else { Vec::new() };
            let is_clean = names.is_empty();
            set_aside.borrow_mut().extend(names);
            Ok(is_clean)
        };
        let last_check = Cell::new(Instant::now());
        let may_continue = || {
            if last_check.get().elapsed() < CHECK_INTERVAL {
                return true;
            }
            last_check.set(Instant::now());
            if let (Some(path), Some(observer)) = (watch.uncovered(), job.observer) {
                let reason = format!("{} was replaced, and only a new command is kept from it", path.display());
                (observer.on_output)(format!("\n[chime stopped this, because {reason}. Start it again.]\n").as_bytes());
                return false;
            }
            revert().unwrap_or(false) && job.observer.is_none_or(|observer| (observer.may_continue)())
        };
        let observer = job.observer.map(|observer| Observer { may_continue: &may_continue, ..observer });
        let job = &ShellCommand { observer, ..job.clone() };

        let run_backend = |with_overlays| self.run_backend(job, policy, &read_only, with_overlays, settings, control);
        let mut with_overlays = cfg!(target_os = "linux") && self.has_overlays.get() != Some(&false);
        let mut result = run_backend(with_overlays);
        // bubblewrap before 0.11 has no overlays, and some file systems refuse them.
        if with_overlays && matches!(result, Ok(SandboxOutcome::NoSandbox(_))) {
            with_overlays = false;
            result = run_backend(false);
        }
        if matches!(result, Ok(SandboxOutcome::Ran(_))) {
            self.has_overlays.get_or_init(|| with_overlays);
        }

        // This runs before an error is returned, because a command that was cancelled may also have created a name.
        revert()?;
        let mut attempt = result?;
        if let SandboxOutcome::Ran(output) = &mut attempt {
            self.blocked_hosts.lock().extend(output.blocked_hosts.clone());
            output.set_aside = set_aside.take();
        }
        Ok(attempt)
    }

    fn run_backend(
        &self,
        job: &ShellCommand,
        policy: &SandboxPolicy,
        read_only: &[PathBuf],
        with_overlays: bool,
        settings: &Settings,
        control: TaskControl,
    ) -> Result<SandboxOutcome> {
        let home = settings.home()?;
        let scratch = self.scratch_folder(&policy.path_policy.root)?;
        let mut caches = Caches::prepare(policy.path_policy, self.cache_label, with_overlays, settings)?;
        let settings_copies = tool_settings::copy_all(home, &caches.settings_folder);
        if job.observer.is_some() {
            caches.release();
        }

        let mut variables = environment::variables(job, policy);
        variables.extend(caches.variables.clone());
        variables.extend(
            settings_copies.iter().filter_map(|file| Some((file.variable?.to_owned(), file.copy.clone().into()))),
        );
        let layout = Layout {
            policy,
            home,
            rebuilds_home: rebuilds_home(job, policy, home),
            scratch: &scratch,
            scratch_cache: self.scratch.lock().as_ref().and_then(Scratch::cache_path).map(Path::to_owned),
            caches: &caches,
            read_only,
            readable: [&policy.readable[..], &self.shared_files.lock()].concat(),
            settings_copies,
            network: self.network(),
            open_ports: self.open_ports.lock().clone(),
            variables,
        };
        if cfg!(target_os = "macos") {
            seatbelt::run(job, &layout, control)
        } else {
            bubblewrap::run(job, &layout, control)
        }
    }
}

/// Returns whether a command gets a home folder without the hidden entries, in place of mounts over them. Programs
/// replace files such as a shell's history all the time, and a background command would have to stop at each.
fn rebuilds_home(job: &ShellCommand, policy: &SandboxPolicy, home: &Path) -> bool {
    job.observer.is_some() && !policy.writable.iter().any(|granted| home.starts_with(granted))
}

/// Starts to watch the mounts of a background command on Linux. On macOS the rules name paths, and so keep holding.
fn watch_mounts(job: &ShellCommand, policy: &SandboxPolicy, read_only: &[PathBuf], home: &Path) -> MountWatch {
    if job.observer.is_none() || cfg!(target_os = "macos") {
        return MountWatch::default();
    }
    let is_left_out = |path: &PathBuf| rebuilds_home(job, policy, home) && path.parent() == Some(home);
    MountWatch::new(policy.path_policy.hidden.iter().filter(|path| !is_left_out(path)).chain(read_only))
}
