//! Describes what a sandboxed command may access, in the form that both back ends use.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{caches::Caches, tool_settings::SettingsCopy};
use crate::{
    config::{HostGrant, PathPolicy},
    sys::namespace::NetworkNamespace,
};

/// The paths and hosts that a sandboxed command may use.
pub struct SandboxPolicy<'a> {
    pub path_policy: &'a PathPolicy,
    pub may_write_project: bool,
    pub hosts: Vec<HostGrant>,
    /// The writable paths outside the project.
    pub writable: Vec<PathBuf>,
    /// The paths that can be read although they lie in a hidden folder, such as the user's skills.
    pub readable: Vec<PathBuf>,
}

impl<'a> SandboxPolicy<'a> {
    /// Returns the policy of a command that may write to the project, and has no host and no other path.
    pub fn without_grants(path_policy: &'a PathPolicy) -> Self {
        Self { path_policy, may_write_project: true, hosts: Vec::new(), writable: Vec::new(), readable: Vec::new() }
    }
}

/// Everything that a back end needs to build the sandbox for one command.
pub struct Layout<'a> {
    pub policy: &'a SandboxPolicy<'a>,
    pub home: &'a Path,
    /// Whether, on Linux, the home folder is a new one with each of the real one's visible entries mounted in it.
    pub rebuilds_home: bool,
    pub scratch: &'a Path,
    /// On macOS, the folder among the user's caches that has the scratch folder's name.
    pub scratch_cache: Option<PathBuf>,
    pub caches: &'a Caches,
    /// The protected paths inside the project.
    pub read_only: &'a [PathBuf],
    /// The policy's readable paths, and the files that the session shares with its commands.
    pub readable: Vec<PathBuf>,
    pub settings_copies: Vec<SettingsCopy>,
    /// On Linux, the network that the session's commands share, once one of them runs in the background.
    pub network: Option<NetworkNamespace>,
    /// On macOS, the machine's own ports that the user lets commands listen on and reach.
    pub open_ports: Vec<u16>,
    /// The environment variables to set.
    pub variables: Vec<(String, OsString)>,
}

impl Layout<'_> {
    /// Returns the folders that a command must not rename: the writable ancestors of the project and of every read-only
    /// or hidden path. Renaming such a folder would move its contents out of their protection.
    pub fn pinned_folders(&self) -> BTreeSet<&Path> {
        let path_policy = self.policy.path_policy;
        self.read_only
            .iter()
            .chain(&path_policy.hidden)
            .chain(&path_policy.git_folders)
            .chain([&path_policy.root])
            .filter(|path| path.exists())
            .flat_map(|path| path.ancestors().skip(1))
            .filter(|folder| self.is_inside_writable_folder(folder))
            .collect()
    }

    /// Returns whether `folder` is writable and lies strictly below the project's root or a granted path.
    fn is_inside_writable_folder(&self, folder: &Path) -> bool {
        let path_policy = self.policy.path_policy;
        if folder.starts_with(&path_policy.root) {
            return self.policy.may_write_project && folder != path_policy.root;
        }
        self.policy.writable.iter().any(|granted| {
            folder.starts_with(granted)
                && folder != granted
                && path_policy.access(granted) == path_policy.access(folder)
        })
    }
}
