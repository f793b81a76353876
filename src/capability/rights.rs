//! What a coding agent may touch: its project, its mode, and the hosts and paths that the user has granted.

use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CommandPrefix;
use crate::{
    config::{HostGrant, PathAccess, PathPolicy},
    sys::words::display_as_json,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Edit the project freely, and run commands in a sandbox
    #[default]
    Build,
    /// Keep the project read-only
    Plan,
    /// Ask before each edit and each command
    Ask,
    /// Ask nothing, and use no sandbox
    Yolo,
}
display_as_json!(Mode);

impl Mode {
    /// Returns whichever of the two modes allows less.
    pub fn narrower(self, other: Self) -> Self {
        let from_narrowest = [Self::Plan, Self::Ask, Self::Build];
        from_narrowest.into_iter().find(|mode| [self, other].contains(mode)).unwrap_or(Self::Yolo)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Read,
    Write,
}

/// What the user has allowed. It can grow during a session, as they answer questions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    pub mode: Mode,
    pub hosts: Vec<HostGrant>,
    /// Paths outside the project. A grant for a folder covers everything in it.
    pub paths: Vec<PathGrant>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PathGrant {
    pub path: PathBuf,
    pub access: Access,
}

impl Grants {
    /// Returns whether these grants allow everything that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let covers_path = |wanted: &PathGrant| {
            let allows_enough = |own: &PathGrant| own.access == Access::Write || own.access == wanted.access;
            self.paths.iter().any(|own| own.path == wanted.path && allows_enough(own))
        };
        self.mode.narrower(other.mode) == other.mode
            && other.hosts.iter().all(|host| self.hosts.contains(host))
            && other.paths.iter().all(covers_path)
    }
}

/// The limits of one coding agent.
pub struct Rights {
    pub path_policy: PathPolicy,
    /// The granted hosts that the user named themselves, as opposed to those that a model asked for.
    pub named_hosts: Vec<HostGrant>,
    /// The only tools that the agent may call. `None` means all of them.
    pub tools: Option<Vec<String>>,
    grants: Mutex<Grants>,
    /// The commands that the user has allowed for this session. A subagent does not inherit them.
    pub allowed_commands: Mutex<Vec<AllowedCommand>>,
}

pub struct AllowedCommand {
    pub prefix: CommandPrefix,
    /// Whether the user was asked about a command in the sandbox. Their answer then covers no other.
    pub is_sandboxed: bool,
}

impl Rights {
    pub fn new(path_policy: PathPolicy, grants: Grants) -> Self {
        Self {
            path_policy,
            named_hosts: grants.hosts.clone(),
            tools: None,
            grants: Mutex::new(grants),
            allowed_commands: Mutex::default(),
        }
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool == name))
    }

    pub fn grants(&self) -> MutexGuard<'_, Grants> {
        self.grants.lock()
    }

    pub fn mode(&self) -> Mode {
        self.grants().mode
    }

    /// Returns how a path, which must have no symbolic links, may be accessed. A grant opens a hidden path only if the
    /// granted path is hidden too, so granting the home folder does not expose `~/.ssh`.
    pub fn path_access(&self, path: &Path, access: Access) -> PathAccess {
        let path_access = self.path_policy.access(path);
        let opens = |PathGrant { path: granted, access: given }: &PathGrant| {
            path.starts_with(granted)
                && (*given == Access::Write || access == Access::Read)
                && self.path_policy.access(granted) == path_access
        };
        match path_access {
            PathAccess::Outside | PathAccess::Hidden if self.grants().paths.iter().any(opens) => PathAccess::Open,
            path_access => path_access,
        }
    }
}
