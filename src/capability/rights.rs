//! The rights of the door that edits: a project, a mode, and what the person has granted besides.

use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::{HostGrant, PathAccess, PathPolicy},
    sys::words::display_as_json,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Free inside the project, with commands in a sandbox
    #[default]
    Build,
    /// The project is read-only
    Plan,
    /// Each edit and each command waits for you
    Ask,
    /// No limits and no sandbox
    Yolo,
}
display_as_json!(Mode);

impl Mode {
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grants {
    pub mode: Mode,
    pub hosts: Vec<HostGrant>,
    /// Outside the project. A folder's grant covers what is in it.
    pub paths: Vec<PathGrant>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PathGrant {
    pub path: PathBuf,
    pub access: Access,
}

impl Grants {
    pub fn cover(&self, other: &Self) -> bool {
        self.mode.narrower(other.mode) == other.mode
            && other.hosts.iter().all(|host| self.hosts.contains(host))
            && other.paths.iter().all(|wanted| {
                self.paths
                    .iter()
                    .any(|own| own.path == wanted.path && [wanted.access, Access::Write].contains(&own.access))
            })
    }
}

pub struct Rights {
    pub path_policy: PathPolicy,
    /// Those of the grants that the person typed, and no model asked for.
    pub named_hosts: Vec<HostGrant>,
    /// A subagent's.
    pub tools: Option<Vec<String>>,
    grants: Mutex<Grants>,
}

impl Rights {
    pub fn new(bounds: PathPolicy, grants: Grants) -> Self {
        Self { path_policy: bounds, named_hosts: grants.hosts.clone(), tools: None, grants: Mutex::new(grants) }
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

    /// Of a path without symbolic links. A grant opens something hidden only by naming it.
    pub fn path_access(&self, path: &Path, access: Access) -> PathAccess {
        let zone = self.path_policy.access(path);
        let opens = |PathGrant { path: granted, access: given }: &PathGrant| {
            path.starts_with(granted)
                && (*given == Access::Write || access == Access::Read)
                && self.path_policy.access(granted) == zone
        };
        match zone {
            PathAccess::Outside | PathAccess::Hidden if self.grants().paths.iter().any(opens) => PathAccess::Open,
            zone => zone,
        }
    }
}
