//! Holds the table of everything that the doctor looks for.
//!
//! To add a rule, add a variant to `FindingId` in `finding.rs`, write a probe function in `probes/`, and add a row to
//! `RULES` in the same position as the variant.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Finding, FindingId, Severity,
    probes::{
        Probe, ProbeInput, Problem, artifacts, automation, branches, documents, large_files, lockfile, secrets, sync,
        work_tree,
    },
};
use crate::{error::Result, fleet::maybe_known::MaybeKnown};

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
    #[serde(skip)]
    probe: Probe,
}

impl Rule {
    /// Returns the rule that raises findings with this id.
    pub fn for_id(id: FindingId) -> &'static Self {
        &RULES[id as usize]
    }

    /// Runs the rule's probe, and returns a finding for each problem.
    pub(super) fn check(&self, input: &ProbeInput) -> Result<Vec<Finding>> {
        let to_finding = |Problem { title, advice, fix, path, is_note }| {
            let severity = if is_note { Severity::Note } else { self.severity };
            Finding { id: MaybeKnown::Known(self.id), severity, title, advice, fix, path, new: None }
        };
        Ok(self.probe.run(input)?.into_iter().map(to_finding).collect())
    }
}

/// Every rule, in the order of `FindingId`.
pub const RULES: &[Rule] = &[
    Rule {
        id: FindingId::Git,
        severity: Severity::Fail,
        probe: Probe::Files(work_tree::no_git),
        skipped_in_ci: false,
        raised_by: "The folder is not under version control.",
        why: "No change can be undone, and nothing can be pushed.",
        spared: "A tracked folder of a larger repository.",
    },
    Rule {
        id: FindingId::Secrets,
        severity: Severity::Fail,
        probe: Probe::WorkTree(secrets::tracked_secrets),
        skipped_in_ci: false,
        raised_by: "A tracked private key, or a tracked .env file with a real-looking secret.",
        why: "Everyone who has the repository has the secret. chime never prints its value.",
        spared: "Test, fixture, example and playground data; placeholders; public keys.",
    },
    Rule {
        id: FindingId::Operation,
        severity: Severity::Warn,
        probe: Probe::WorkTree(work_tree::paused_operation),
        skipped_in_ci: true,
        raised_by: "A merge, rebase, cherry-pick, revert or `git am` is paused.",
        why: "Work that is half applied is easy to forget, and hard to finish later.",
        spared: "A bisection.",
    },
    Rule {
        id: FindingId::CleanTree,
        severity: Severity::Warn,
        probe: Probe::WorkTree(work_tree::uncommitted_changes),
        skipped_in_ci: true,
        raised_by: "There are staged, unstaged, untracked or conflicted files.",
        why: "Uncommitted work has no copy and no history.",
        spared: "Ignored files.",
    },
    Rule {
        id: FindingId::Sync,
        severity: Severity::Warn,
        probe: Probe::WorkTree(sync::out_of_sync),
        skipped_in_ci: true,
        raised_by: "The branch is ahead of its upstream, behind it or both, or the upstream is gone.",
        why: "The longer two copies differ, the harder they are to join. chime compares with the last fetch.",
        spared: "A branch without an upstream, which `unpushed` covers.",
    },
    Rule {
        id: FindingId::Unpushed,
        severity: Severity::Warn,
        probe: Probe::WorkTree(branches::unpushed_commits),
        skipped_in_ci: true,
        raised_by: "There is no remote, or commits that no remote has are on a detached HEAD or a branch that `sync` \
                    does not cover.",
        why: "Those commits exist only on this machine.",
        spared: "A branch whose commits any remote already has.",
    },
    Rule {
        id: FindingId::Artifacts,
        severity: Severity::Warn,
        probe: Probe::WorkTree(artifacts::tracked_output),
        skipped_in_ci: false,
        raised_by: "Build output or installed dependencies are tracked.",
        why: "Generated files bloat every clone and go stale beside their source.",
        spared: "Source folders such as src/dist; test data; the dist that an action.yml or a plugin runs; Go's \
                 vendor; .yarn.",
    },
    Rule {
        id: FindingId::Lockfile,
        severity: Severity::Warn,
        probe: Probe::Files(lockfile::unpinned_dependencies),
        skipped_in_ci: false,
        raised_by: "A package with dependencies has no lockfile, an untracked one, or those of two package managers.",
        why: "Without one lockfile, two installs of one commit can differ.",
        spared: "Members of a workspace; a lockfile that is ignored or turned off. A library without one gets a note.",
    },
    Rule {
        id: FindingId::Gitignore,
        severity: Severity::Warn,
        probe: Probe::Files(documents::no_gitignore),
        skipped_in_ci: false,
        raised_by: "There is no .gitignore.",
        why: "Without it, build output and secrets end up in commits.",
        spared: "A .gitignore beside each package, or above the project in its repository.",
    },
    Rule {
        id: FindingId::Readme,
        severity: Severity::Warn,
        probe: Probe::Files(documents::no_readme),
        skipped_in_ci: false,
        raised_by: "There is no README.",
        why: "It is the first thing that a newcomer, or an agent, reads.",
        spared: "Any case or extension, at the root, in .github or in docs.",
    },
    Rule {
        id: FindingId::License,
        severity: Severity::Warn,
        probe: Probe::Files(documents::no_license),
        skipped_in_ci: false,
        raised_by: "There is no licence file.",
        why: "Without one, nobody else may use the code.",
        spared: "LICENSE, LICENCE, COPYING or UNLICENSE with any prefix or suffix; a LICENSES folder.",
    },
    Rule {
        id: FindingId::CheckWired,
        severity: Severity::Warn,
        probe: Probe::Files(automation::no_gate),
        skipped_in_ci: false,
        raised_by: "No gate is declared, and none can be inferred.",
        why: "`chime check` has no way to tell whether the project works.",
        spared: "A `check` in the registry or .chime.json; a script or target that only reads; a toolchain's own \
                 check.",
    },
    Rule {
        id: FindingId::Staleness,
        severity: Severity::Warn,
        probe: Probe::History(branches::no_recent_commit),
        skipped_in_ci: true,
        raised_by: "The newest commit on any local branch is 90 days old or more.",
        why: "A project that nobody touches falls behind its dependencies.",
        spared: "A repository without commits.",
    },
    Rule {
        id: FindingId::Stash,
        severity: Severity::Note,
        probe: Probe::WorkTree(work_tree::stashes),
        skipped_in_ci: true,
        raised_by: "There are stashes.",
        why: "A stash is never pushed, and easy to forget.",
        spared: "Nothing.",
    },
    Rule {
        id: FindingId::LargeFiles,
        severity: Severity::Note,
        probe: Probe::WorkTree(large_files::tracked_large_files),
        skipped_in_ci: false,
        raised_by: "A tracked file is larger than 5 MiB.",
        why: "Every clone carries each version of it for ever.",
        spared: "Files in Git LFS; test data; .yarn.",
    },
    Rule {
        id: FindingId::Ci,
        severity: Severity::Note,
        probe: Probe::Files(automation::no_ci),
        skipped_in_ci: false,
        raised_by: "There is no configuration for continuous integration.",
        why: "Nothing checks a change before it lands.",
        spared: "GitHub, GitLab, Gitea, Forgejo, CircleCI, Jenkins and other common services; a .ci folder.",
    },
];

// `Rule::for_id` indexes the table by id, so a row that is out of place or repeated must not compile.
const _: () = {
    let mut index = 0;
    while index < RULES.len() {
        assert!(RULES[index].id as usize == index, "RULES must be in the order of FindingId");
        index += 1;
    }
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_id_has_exactly_one_rule() {
        let rule_ids: Vec<String> = RULES.iter().map(|rule| rule.id.to_string()).collect();
        let all_ids: Vec<String> = FindingId::all().map(|id| id.to_string()).collect();
        assert_eq!(rule_ids, all_ids);
    }
}
