//! What chime answers to the commands and flags that people know from other tools.

use crate::capability::Suggestion;

pub const SUGGESTIONS: &[Suggestion] = &[
    Suggestion {
        typed: &["sync", "update"],
        hint: "`chime pull --all` fetches every project, and fast-forwards those that it safely can",
    },
    Suggestion {
        typed: &["push"],
        hint: "chime does not push; `chime status --all --at-risk` lists the work that no remote has",
    },
    Suggestion { typed: &["foreach", "super"], hint: "`chime exec --all -- CMD` runs a command in every project" },
    Suggestion { typed: &["standup"], hint: "`chime log --all` lists your recent commits" },
    Suggestion { typed: &["branch", "trim"], hint: "did you mean `chime branches`?" },
    Suggestion { typed: &["cd"], hint: "`cd \"$(chime projects path NAME)\"` goes to a project" },
    Suggestion {
        typed: &["clone"],
        hint: "`chime projects clone` clones what the registry lists; for a new one, use git and `chime projects add`",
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
        hint: "see `chime disk --clean`, `chime branches --prune`, `chime projects prune` and `chime colima clean`",
    },
    Suggestion {
        typed: &["outdated"],
        hint: "`chime check --audit` finds vulnerable dependencies; for old ones, try `chime exec -- npm outdated`",
    },
    Suggestion {
        typed: &["test", "lint", "build", "clippy"],
        hint: "`chime check` runs a project's gate, such as its linter or its tests",
    },
    Suggestion { typed: &["rm", "remove"], hint: "`chime projects remove NAME` removes a project from the registry" },
    Suggestion {
        typed: &["group", "tag"],
        hint: "tags group projects: set one with `chime projects set NAME --tag`, and choose by it with `--tag`",
    },
    Suggestion {
        typed: &["projects add -r", "projects add --recursive"],
        hint: "did you mean `chime projects scan DIR --save`?",
    },
    Suggestion { typed: &["status --format", "status --porcelain"], hint: "did you mean `--json`?" },
    Suggestion { typed: &["config list --list"], hint: "did you mean `chime config list`?" },
    Suggestion { typed: &["diff"], hint: "`chime iterate` reviews the work in progress" },
    Suggestion { typed: &["version"], hint: "did you mean `chime --version`?" },
    Suggestion { typed: &["fix"], hint: "did you mean `chime doctor --fix`?" },
    Suggestion { typed: &["doctor --ignore", "doctor --exclude"], hint: "did you mean `--skip`?" },
    Suggestion {
        typed: &["status --behind", "status --unpushed"],
        hint: "did you mean `--attention`? It shows only the projects that need attention",
    },
];
