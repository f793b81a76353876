//! Holds the table of everything that the doctor looks for.
//!
//! To add a rule, add a variant to `FindingId` in `finding.rs`, write a probe function in `probes/`, and add a row to
//! `RULES` in the same position as the variant.

use super::{
    Category, FindingId, Rule, Severity,
    probes::{
        Probe, artifacts, automation, branches, contents, documents, large_files, litter, lockfile, placeholder,
        secrets, sync, tests, work_tree, workflows,
    },
    rule::Reads,
};

/// Every rule, in the order of `FindingId`.
pub const RULES: &[Rule] = &[
    Rule {
        id: FindingId::Git,
        severity: Severity::Fail,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::Files(work_tree::no_git),
        skipped_in_ci: false,
        raised_by: "The folder is not under version control.",
        why: "No change can be undone, and nothing can be pushed.",
        spared: "A tracked folder of a larger repository.",
    },
    Rule {
        id: FindingId::Secrets,
        severity: Severity::Fail,
        category: Category::Security,
        reads: Reads::EachFile,
        probe: Probe::WorkTree(secrets::tracked_secrets),
        skipped_in_ci: false,
        raised_by: "A tracked file holds a private key or a token of a known form, or is a file of credentials, such \
                    as .env or .npmrc, with a real-looking value.",
        why: "Everyone who has the repository has the secret. chime never prints its value.",
        spared: "Test, fixture, example and playground data; placeholders and documented example keys; keys that are \
                 meant to be public; lines marked chime:allow, gitleaks:allow or pragma: allowlist secret.",
    },
    Rule {
        id: FindingId::SecretsHistory,
        severity: Severity::Note,
        category: Category::Security,
        reads: Reads::Anything,
        probe: Probe::History(secrets::in_history),
        skipped_in_ci: false,
        raised_by: "With --history: a version of a file that any branch, tag or other reference reaches holds a \
                    secret.",
        why: "Deleting a secret does not take it out of history. Every clone still has it.",
        spared: "The same as for `secrets`.",
    },
    Rule {
        id: FindingId::Credentials,
        severity: Severity::Note,
        category: Category::Security,
        reads: Reads::EachFile,
        probe: Probe::History(secrets::possible_credentials),
        skipped_in_ci: false,
        raised_by: "A password or signing key that looks real, in source or configuration; a keystore; a token in a \
                    remote's URL.",
        why: "If it is real, everyone who has the repository has it. chime cannot tell, so this is a note.",
        spared: "Test data, documents and third-party code; placeholders and local defaults; lines marked \
                 chime:allow.",
    },
    Rule {
        id: FindingId::Operation,
        severity: Severity::Warn,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::WorkTree(work_tree::paused_operation),
        skipped_in_ci: true,
        raised_by: "A merge, rebase, cherry-pick, revert or `git am` is paused.",
        why: "Work that is half applied is easy to forget, and hard to finish later.",
        spared: "A bisection.",
    },
    Rule {
        id: FindingId::CleanTree,
        severity: Severity::Warn,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::WorkTree(work_tree::uncommitted_changes),
        skipped_in_ci: true,
        raised_by: "There are staged, unstaged, untracked or conflicted files.",
        why: "Uncommitted work has no copy and no history.",
        spared: "Ignored files.",
    },
    Rule {
        id: FindingId::Sync,
        severity: Severity::Warn,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::WorkTree(sync::out_of_sync),
        skipped_in_ci: true,
        raised_by: "The branch is ahead of its upstream, behind it or both, or the upstream is gone.",
        why: "The longer two copies differ, the harder they are to join. chime compares with the last fetch.",
        spared: "A branch without an upstream, which `unpushed` covers.",
    },
    Rule {
        id: FindingId::Unpushed,
        severity: Severity::Warn,
        category: Category::Git,
        reads: Reads::Anything,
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
        category: Category::Hygiene,
        reads: Reads::Anything,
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
        category: Category::Hygiene,
        reads: Reads::Anything,
        probe: Probe::Files(lockfile::unpinned_dependencies),
        skipped_in_ci: false,
        raised_by: "A package with dependencies has no lockfile, an untracked one, or those of two package managers.",
        why: "Without one lockfile, two installs of one commit can differ.",
        spared: "Members of a workspace; a lockfile that is ignored or turned off. A library without one gets a \
                 note, and so does a package inside another.",
    },
    Rule {
        id: FindingId::Gitignore,
        severity: Severity::Warn,
        category: Category::Hygiene,
        reads: Reads::Anything,
        probe: Probe::Files(documents::no_gitignore),
        skipped_in_ci: false,
        raised_by: "There is no .gitignore.",
        why: "Without it, build output and secrets end up in commits.",
        spared: "A .gitignore beside each package, or above the project in its repository.",
    },
    Rule {
        id: FindingId::Readme,
        severity: Severity::Warn,
        category: Category::Docs,
        reads: Reads::Anything,
        probe: Probe::Files(documents::no_readme),
        skipped_in_ci: false,
        raised_by: "There is no README.",
        why: "It is the first thing that a newcomer, or an agent, reads.",
        spared: "Any case or extension, at the root, in .github or in docs.",
    },
    Rule {
        id: FindingId::License,
        severity: Severity::Warn,
        category: Category::Docs,
        reads: Reads::Anything,
        probe: Probe::Files(documents::no_license),
        skipped_in_ci: false,
        raised_by: "There is no licence file.",
        why: "Without one, nobody else may use the code.",
        spared: "LICENSE, LICENCE, COPYING or UNLICENSE with any prefix or suffix; a LICENSES folder.",
    },
    Rule {
        id: FindingId::CheckWired,
        severity: Severity::Warn,
        category: Category::Automation,
        reads: Reads::Anything,
        probe: Probe::Files(automation::no_gate),
        skipped_in_ci: false,
        raised_by: "No gate is declared, and none can be inferred.",
        why: "`chime check` has no way to tell whether the project works.",
        spared: "A `check` in the registry or .chime.json; a script or target that only reads; a toolchain's own \
                 check; tests; a project whose toolchain chime does not know.",
    },
    Rule {
        id: FindingId::Staleness,
        severity: Severity::Warn,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::History(branches::no_recent_commit),
        skipped_in_ci: true,
        raised_by: "The newest commit on any local branch is 90 days old or more.",
        why: "A project that nobody touches falls behind its dependencies.",
        spared: "A repository without commits.",
    },
    Rule {
        id: FindingId::Stash,
        severity: Severity::Note,
        category: Category::Git,
        reads: Reads::Anything,
        probe: Probe::WorkTree(work_tree::stashes),
        skipped_in_ci: true,
        raised_by: "There are stashes.",
        why: "A stash is never pushed, and easy to forget.",
        spared: "Nothing.",
    },
    Rule {
        id: FindingId::ConflictMarkers,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::EachFile,
        probe: Probe::WorkTree(contents::conflict_markers),
        skipped_in_ci: false,
        raised_by: "A tracked file has the markers of an unresolved merge conflict.",
        why: "The file holds both sides of the conflict, and probably does not work.",
        spared: "Test data, patches, and code blocks in documents.",
    },
    Rule {
        id: FindingId::DataFiles,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::EachFile,
        probe: Probe::WorkTree(contents::data_files),
        skipped_in_ci: false,
        raised_by: "A database, or a Terraform state or plan, is tracked.",
        why: "Such files hold users' data and secrets, and change with every run.",
        spared: "Test data and third-party code.",
    },
    Rule {
        id: FindingId::WorkflowRisks,
        severity: Severity::Note,
        category: Category::Security,
        reads: Reads::Tree,
        probe: Probe::Files(workflows::risks),
        skipped_in_ci: false,
        raised_by: "A GitHub workflow puts untrusted text into a script, sets no permissions, or runs a third \
                    party's action that is not pinned to a commit.",
        why: "Each lets a stranger run code with the workflow's token and secrets.",
        spared: "Actions of GitHub and of the repository's owner; reusable workflows, which get their caller's \
                 permissions.",
    },
    Rule {
        id: FindingId::LargeFiles,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::Anything,
        probe: Probe::WorkTree(large_files::tracked_large_files),
        skipped_in_ci: false,
        raised_by: "A tracked file is larger than 5 MiB.",
        why: "Every clone carries each version of it for ever.",
        spared: "Files in Git LFS; test data; .yarn.",
    },
    Rule {
        id: FindingId::Binaries,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::EachFile,
        probe: Probe::WorkTree(contents::binaries),
        skipped_in_ci: false,
        raised_by: "A compiled program or library is tracked.",
        why: "Nobody can review it, and it goes stale beside its source.",
        spared: "Test data, third-party code, the wrappers of Gradle and Maven, and what `artifacts` reports.",
    },
    Rule {
        id: FindingId::Litter,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::EachFile,
        probe: Probe::WorkTree(litter::tracked_litter),
        skipped_in_ci: false,
        raised_by: "Files that an editor or an operating system makes for one user are tracked.",
        why: "They clutter diffs, and show one person's paths and habits.",
        spared: "Test data; .vscode; an .idea that holds only shared settings, such as the code style.",
    },
    Rule {
        id: FindingId::TrackedIgnored,
        severity: Severity::Note,
        category: Category::Hygiene,
        reads: Reads::Tree,
        probe: Probe::WorkTree(litter::tracked_ignored),
        skipped_in_ci: false,
        raised_by: "A tracked file matches the repository's own .gitignore.",
        why: "It was probably added before the rule, which does not apply to a file that is tracked.",
        spared: "Test data and third-party code; .gitkeep and the like; your own global ignore file.",
    },
    Rule {
        id: FindingId::Placeholder,
        severity: Severity::Note,
        category: Category::Docs,
        reads: Reads::Tree,
        probe: Probe::Files(placeholder::unfinished_files),
        skipped_in_ci: false,
        raised_by: "The README, the licence, .gitignore or a workflow is empty, or is still what a generator wrote.",
        why: "The file exists, but does not do its job.",
        spared: "Nothing.",
    },
    Rule {
        id: FindingId::Tests,
        severity: Severity::Note,
        category: Category::Automation,
        reads: Reads::Tree,
        probe: Probe::Files(tests::no_tests),
        skipped_in_ci: false,
        raised_by: "The project has source code, and no tests other than a generator's samples.",
        why: "Nothing shows that a change keeps the project working.",
        spared: "Tests inside Rust source files; a `test` command in the registry or .chime.json.",
    },
    Rule {
        id: FindingId::Ci,
        severity: Severity::Note,
        category: Category::Automation,
        reads: Reads::Anything,
        probe: Probe::Files(automation::no_ci),
        skipped_in_ci: false,
        raised_by: "There is no configuration for continuous integration.",
        why: "Nothing checks a change before it lands.",
        spared: "GitHub, GitLab, Gitea, Forgejo, CircleCI, Jenkins and other common services; a .ci folder.",
    },
    Rule {
        id: FindingId::DependencyUpdates,
        severity: Severity::Note,
        category: Category::Automation,
        reads: Reads::Anything,
        probe: Probe::Files(automation::no_dependency_updates),
        skipped_in_ci: false,
        raised_by: "The project has dependencies, and no configuration for Dependabot or Renovate.",
        why: "Known vulnerabilities stay in until someone thinks of updating.",
        spared: "A project without dependencies.",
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
mod table_tests {
    use super::*;

    #[test]
    fn every_id_has_exactly_one_rule() {
        let rule_ids: Vec<String> = RULES.iter().map(|rule| rule.id.to_string()).collect();
        let all_ids: Vec<String> = FindingId::all().map(|id| id.to_string()).collect();
        assert_eq!(rule_ids, all_ids);
    }
}
