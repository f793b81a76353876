//! Defines the report of `chime status`.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    fleet::{
        risk::Risk,
        rows::Row,
        update::{Update, UpdateResult},
    },
    project::git::GitState,
};

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pub(super) projects: Vec<Row<ProjectStatus>>,
    /// The number of chosen projects, including those that --attention or --at-risk left out.
    pub(super) examined: usize,
    /// The repositories in the scanned folders that are not registered, and so are not in `projects`. Only with --all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) unregistered: Vec<String>,
    #[serde(flatten)]
    pub(super) coverage: Option<Coverage>,
    #[serde(skip)]
    pub(super) is_attention_only: bool,
    #[serde(skip)]
    pub(super) is_dirty_only: bool,
    /// The longest time since any local project's remotes were asked, unless --fetch was given.
    #[serde(skip)]
    pub(super) oldest_fetch_seconds: Option<i64>,
    /// Whether `--all` was given and the home folder was not searched in full.
    #[serde(skip)]
    pub(super) skips_hidden_folders: bool,
}

/// The fields of a peer's report other than its rows.
#[derive(Default, Deserialize)]
pub struct PeerTotals {
    pub examined: u32,
    #[serde(flatten)]
    pub coverage: Option<Coverage>,
}

/// What --at-risk searched, and what it left out.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// The places that were searched: the registry, the folders and the named projects.
    pub looked_in: Vec<String>,
    /// The paths in a searched folder that belong to no project.
    pub not_examined: Vec<String>,
    /// Whether `ignoredFiles` count as at risk, as they do with --ignored.
    pub ignored_files_examined: bool,
    /// The ignored files outside build and dependency folders. A folder with many is listed instead, ending in a slash.
    #[serde(default)]
    pub ignored_files: Vec<String>,
}

impl Coverage {
    /// Adds a peer's paths, each as `PEER:PATH`.
    pub fn add_peer(&mut self, peer: &str, coverage: &Self) {
        let on_peer = |path: &String| format!("{peer}:{path}");
        self.looked_in.extend(coverage.looked_in.iter().map(on_peer));
        self.not_examined.extend(coverage.not_examined.iter().map(on_peer));
        self.ignored_files.extend(coverage.ignored_files.iter().map(on_peer));
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProjectStatus {
    pub version: Option<String>,
    /// Where the version was read: a file in the project, or `tag NAME`.
    pub version_source: Option<String>,
    /// The project's tags in the registry.
    #[serde(default)]
    pub tags: Vec<String>,
    /// What --fetch did. Present only with that flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetch: Option<Update>,
    /// The repository's state. Null for a folder that is not under git.
    pub git: Option<GitState>,
    pub needs_attention: bool,
    /// The work that would be lost with this machine. Present only with --at-risk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_risk: Option<Vec<Risk>>,
    /// The project's ignored files. They are reported in `Coverage`, since most projects that have some are not at risk
    /// and so get no row.
    #[serde(skip)]
    pub ignored_files: Vec<PathBuf>,
}

impl ProjectStatus {
    pub fn is_dirty(&self) -> bool {
        self.git.as_ref().is_some_and(|git| git.dirty)
    }

    /// Returns why --fetch failed, if it did.
    pub fn fetch_failure(&self) -> Option<&str> {
        self.fetch.as_ref().filter(|fetch| fetch.result == UpdateResult::Failed)?.reason.as_deref()
    }
}
