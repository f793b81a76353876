//! Lists the finding ids and describes each one, for `--explain` and SARIF.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Severity::{self, Fail, Note, Warn};
use crate::sys::words::display_as_json;

/// The id of a doctor rule. Findings of the same severity are reported in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum FindingId {
    Git,
    Secrets,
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
    LargeFiles,
    Ci,
}
display_as_json!(FindingId);

/// One check that the doctor makes.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub id: FindingId,
    pub severity: Severity,
    /// The condition that raises the finding.
    pub raised_by: &'static str,
    /// Why the finding matters.
    pub why: &'static str,
    /// The cases that are exempt.
    pub spared: &'static str,
    /// Whether `--ci` skips the rule, because it is about one user's working copy.
    pub skipped_in_ci: bool,
}

impl FindingId {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn is_about_working_copy(self) -> bool {
        matches!(self, Self::CleanTree | Self::Sync | Self::Unpushed | Self::Operation | Self::Stash | Self::Staleness)
    }

    pub fn rule(self) -> Rule {
        let (severity, raised_by, why, spared) = match self {
            Self::Git => (
                Fail,
                "The folder is not under version control.",
                "No change can be undone, and nothing can be pushed.",
                "A tracked folder of a larger repository.",
            ),
            Self::Secrets => (
                Fail,
                "A tracked private key, or a tracked .env file with a real-looking secret.",
                "Everyone who has the repository has the secret. chime never prints its value.",
                "Test, fixture, example and playground data; placeholders; public keys.",
            ),
            Self::Operation => (
                Warn,
                "A merge, rebase, cherry-pick, revert or `git am` is paused.",
                "Work that is half applied is easy to forget, and hard to finish later.",
                "A bisection.",
            ),
            Self::CleanTree => (
                Warn,
                "There are staged, unstaged, untracked or conflicted files.",
                "Uncommitted work has no copy and no history.",
                "Ignored files.",
            ),
            Self::Sync => (
                Warn,
                "The branch is ahead of its upstream, behind it or both, or the upstream is gone.",
                "The longer two copies differ, the harder they are to join. chime compares with the last fetch.",
                "A branch without an upstream, which `unpushed` covers.",
            ),
            Self::Unpushed => (
                Warn,
                "There is no remote, or commits that no remote has are on a detached HEAD or a branch that `sync` does not cover.",
                "Those commits exist only on this machine.",
                "A branch whose commits any remote already has.",
            ),
            Self::Artifacts => (
                Warn,
                "Build output or installed dependencies are tracked.",
                "Generated files bloat every clone and go stale beside their source.",
                "Source folders such as src/dist; test data; the dist that an action.yml or a plugin runs; Go's vendor; .yarn.",
            ),
            Self::Lockfile => (
                Warn,
                "A package with dependencies has no lockfile, an untracked one, or those of two package managers.",
                "Without one lockfile, two installs of one commit can differ.",
                "Members of a workspace; a lockfile that is ignored or turned off. A library without one gets a note.",
            ),
            Self::Gitignore => (
                Warn,
                "There is no .gitignore.",
                "Without it, build output and secrets end up in commits.",
                "A .gitignore beside each package, or above the project in its repository.",
            ),
            Self::Readme => (
                Warn,
                "There is no README.",
                "It is the first thing that a newcomer, or an agent, reads.",
                "Any case or extension, at the root, in .github or in docs.",
            ),
            Self::License => (
                Warn,
                "There is no licence file.",
                "Without one, nobody else may use the code.",
                "LICENSE, LICENCE, COPYING or UNLICENSE with any prefix or suffix; a LICENSES folder.",
            ),
            Self::CheckWired => (
                Warn,
                "No gate is declared, and none can be inferred.",
                "`chime check` has no way to tell whether the project works.",
                "A `check` in the registry or .chime.json; a script or target that only reads; a toolchain's own check.",
            ),
            Self::Staleness => (
                Warn,
                "The newest commit on any local branch is 90 days old or more.",
                "A project that nobody touches falls behind its dependencies.",
                "A repository without commits.",
            ),
            Self::Stash => (Note, "There are stashes.", "A stash is never pushed, and easy to forget.", "Nothing."),
            Self::LargeFiles => (
                Note,
                "A tracked file is larger than 5 MiB.",
                "Every clone carries each version of it for ever.",
                "Files in Git LFS; test data; .yarn.",
            ),
            Self::Ci => (
                Note,
                "There is no configuration for continuous integration.",
                "Nothing checks a change before it lands.",
                "GitHub, GitLab, Gitea, Forgejo, CircleCI, Jenkins and other common services; a .ci folder.",
            ),
        };
        Rule { id: self, severity, raised_by, why, spared, skipped_in_ci: self.is_about_working_copy() }
    }
}
