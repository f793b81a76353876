//! Defines a finding, which is one problem in the doctor's report, and the ids that findings can have.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Severity;
use crate::{fleet::maybe_known::MaybeKnown, project::DeclaredBy, sys::words::display_as_json};

/// The id of a doctor rule. Findings of the same severity are reported in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FindingId {
    Git,
    Secrets,
    SecretsHistory,
    Credentials,
    Operation,
    CleanTree,
    Sync,
    Unpushed,
    Artifacts,
    Lockfile,
    Gitignore,
    Readme,
    License,
    CheckWired,
    Staleness,
    Stash,
    ConflictMarkers,
    DataFiles,
    WorkflowRisks,
    LargeFiles,
    Binaries,
    Litter,
    TrackedIgnored,
    Placeholder,
    Tests,
    Ci,
    DependencyUpdates,
}
display_as_json!(FindingId);

impl FindingId {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }
}

/// What a fix does, which decides whether `doctor --fix` may apply it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum FixKind {
    #[default]
    ChangesFiles,
    /// A package manager may run the project's own code.
    RunsPackageManager,
    CommitsOrPushes,
}

/// One problem that the doctor found in a project.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: MaybeKnown<FindingId>,
    pub severity: Severity,
    /// A one-line statement of the problem.
    pub title: String,
    /// What to do about the problem.
    pub advice: String,
    /// One POSIX shell command that fixes the problem and works from any folder. Null if the user must decide.
    pub fix: Option<String>,
    #[serde(skip)]
    pub fix_kind: FixKind,
    /// The file or folder that the finding is about, relative to the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The line in that file, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// With `--history`: the commit that first had the credential. `path` and `line` are as of that commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// With `--history`: whether a remote-tracking branch has the credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pushed: Option<bool>,
    /// Whether the baseline lacks this finding. Present only with `--baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
    /// The tracked file and the line at which code scanning shows the finding, relative to the repository's root.
    #[serde(skip)]
    pub location: Option<(String, usize)>,
}

impl Finding {
    /// Returns whether the finding is about an earlier version of a file.
    pub fn is_from_history(&self) -> bool {
        self.pushed.is_some()
    }
}

/// A finding that an `ignore` entry covers.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accepted {
    #[serde(flatten)]
    pub finding: Finding,
    /// The reason that the `ignore` entry states.
    pub reason: String,
    pub accepted_by: DeclaredBy,
}
