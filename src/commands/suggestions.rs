//! What chime answers to the commands and flags that people know from other tools.

use crate::capability::Suggestion;

pub const SUGGESTIONS: &[Suggestion] = &[
    Suggestion {
        typed: &["fetch", "pull", "sync", "update", "status --fetch"],
        hint: "chime does not fetch or pull; use git, and then `chime status --all --attention` shows what is behind",
    },
    Suggestion {
        typed: &["push"],
        hint: "chime does not push; `chime status --all --at-risk` lists the work that no remote has",
    },
    Suggestion {
        typed: &["exec", "foreach", "super"],
        hint: "`chime check --all` runs each project's gate; for another command, loop over the paths in `chime projects --json`",
    },
    Suggestion {
        typed: &["log"],
        hint: "`chime status --all` shows each project's last commit, and `chime briefing` what unattended work did",
    },
    Suggestion {
        typed: &["clone"],
        hint: "clone with git, and then register the folder with `chime projects add DIR`",
    },
    Suggestion {
        typed: &["init", "setup"],
        hint: "`chime projects scan DIR --save` registers the repositories under DIR",
    },
    Suggestion {
        typed: &["ls", "ll", "list"],
        hint: "`chime projects` lists your projects, and `chime status --all` their state",
    },
    Suggestion {
        typed: &["clean", "prune", "gc"],
        hint: "`chime colima clean` frees Docker's disk; `chime doctor` finds committed build output and large files",
    },
    Suggestion {
        typed: &["outdated"],
        hint: "chime does not check the versions of dependencies; `chime doctor` finds a missing lockfile",
    },
    Suggestion {
        typed: &["test", "lint", "build", "clippy"],
        hint: "`chime check` runs a project's gate, such as its linter or its tests",
    },
    Suggestion { typed: &["rm", "remove"], hint: "`chime projects remove NAME` removes a project from the registry" },
    Suggestion {
        typed: &["group"],
        hint: "tags group projects: set one with `chime projects add --tag`, and choose by it with `--tag`",
    },
    Suggestion {
        typed: &["projects add -r", "projects add --recursive"],
        hint: "did you mean `chime projects scan DIR --save`?",
    },
    Suggestion { typed: &["status --format", "status --porcelain"], hint: "did you mean `--json`?" },
    Suggestion { typed: &["config list --list"], hint: "did you mean `chime config list`?" },
    Suggestion { typed: &["diff"], hint: "`chime iterate` reviews the work in progress" },
    Suggestion { typed: &["version"], hint: "did you mean `chime --version`?" },
    Suggestion {
        typed: &["fix", "doctor --fix"],
        hint: "`chime doctor` changes nothing; it prints a fix under each finding, for you to run",
    },
    Suggestion { typed: &["doctor --ignore", "doctor --exclude"], hint: "did you mean `--skip`?" },
    Suggestion {
        typed: &["status --dirty", "status --behind", "status --unpushed"],
        hint: "did you mean `--attention`? It shows only the projects that need attention",
    },
];
