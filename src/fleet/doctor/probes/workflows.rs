//! Finds what lets a stranger run code in a GitHub workflow, for the `workflow-risks` rule.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::files::{self, ProjectFiles},
    sys::{words::abbreviated_list, yaml::Node},
};

const FOLDER: &str = ".github/workflows";
/// The owners of the actions that GitHub itself publishes.
const GITHUB_OWNERS: [&str; 2] = ["actions", "github"];

/// The words that suggest that a workflow uses its token to write.
const WRITING_WORDS: [&str; 7] = ["TOKEN", "github.token", "publish", "deploy", "release", "pages", "ghp-import"];

/// A pattern for the contexts that whoever opens an issue or a pull request can write.
static UNTRUSTED_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) github\.(?: head_ref | event\.(?:
          (?:issue|pull_request|discussion|comment|review|review_comment)\.(?:title|body)
        | pull_request\.head\.(?:ref|label|repo\.default_branch)
        | workflow_run\.(?:head_branch|display_title)
        | (?:workflow_run\.)?(?:head_commit|commits[^\s}]*?)\.(?:message|(?:author|committer)\.(?:name|email))
        | pages[^\s}]*\.page_name ))\b";
    Regex::new(pattern).expect("a test uses it")
});

pub(super) fn paths(files: &ProjectFiles) -> Vec<String> {
    let listing = files.list(FOLDER);
    let names = listing.keys().filter(|name| name.ends_with(".yml") || name.ends_with(".yaml"));
    names.map(|name| files::join(FOLDER, name)).collect()
}

pub fn risks(input: &ProbeInput) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for path in paths(input.files) {
        let Some(text) = input.files.read(&path) else { continue };
        let root = match Node::parse(&text) {
            Ok(Some(root)) => root,
            Ok(None) => continue,
            Err(cause) => {
                let title = format!("{path} is not YAML, so chime cannot check it: {}", cause.info());
                problems.push(
                    Problem::new(title, "Correct it, or GitHub will not run it either.")
                        .with_path(&path)
                        .with_line(cause.marker().line()),
                );
                continue;
            }
        };
        let workflow = Workflow { path: &path, text: &text, root: &root };
        problems.extend(workflow.injections());
        problems.extend(workflow.missing_permissions(input));
        problems.extend(workflow.unpinned_actions(input));
    }
    Ok(problems)
}

struct Workflow<'a> {
    path: &'a str,
    text: &'a str,
    root: &'a Node,
}

impl Workflow<'_> {
    fn jobs(&self) -> impl Iterator<Item = &Node> {
        self.root.get("jobs").into_iter().flat_map(Node::entries).map(|(_, job)| job)
    }

    fn steps(&self) -> impl Iterator<Item = &Node> {
        self.jobs().filter_map(|job| job.get("steps")).flat_map(Node::items)
    }

    /// Returns the line and the name of each action and each reusable workflow.
    fn uses(&self) -> impl Iterator<Item = (usize, &str)> {
        let nodes = self.steps().chain(self.jobs()).filter_map(|node| node.get("uses"));
        nodes.filter_map(|node| Some((node.line, node.text()?)))
    }

    fn problem(&self, line: usize, fault: &str, advice: &str) -> Problem {
        Problem::new(format!("{}:{line} {fault}", self.path), advice).with_path(self.path).with_line(line)
    }

    fn injections(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for script in self.steps().filter_map(|step| step.get("run").or_else(|| step.get("with")?.get("script"))) {
            let expressions =
                script.text().unwrap_or_default().split("${{").skip(1).filter_map(|rest| rest.split("}}").next());
            // A comparison yields only true or false.
            let is_test =
                |expression: &&str| ["==", "!=", "contains(", "With("].iter().any(|sign| expression.contains(sign));
            let mut yielding_text = expressions.filter(|expression| !is_test(expression));
            let found = yielding_text
                .find_map(|expression| Some(&expression[UNTRUSTED_CONTEXT.find(expression.as_bytes())?.range()]));
            let Some(context) = found else { continue };

            let offset = self.text.lines().skip(script.line.saturating_sub(1)).position(|line| line.contains(context));
            let advice = "Whoever writes that text can run commands in the job. Pass it through `env:`, and quote the variable in the script.";
            problems.push(self.problem(
                script.line + offset.unwrap_or(0),
                &format!("puts {context} into a script"),
                advice,
            ));
        }
        problems
    }

    fn missing_permissions(&self, input: &ProbeInput) -> Option<Problem> {
        let triggers = self.root.get("on");
        let is_only_called = triggers.is_some_and(|on| {
            on.text() == Some("workflow_call") || (on.get("workflow_call").is_some() && on.entries().count() == 1)
        });
        let job = self.jobs().find(|job| job.get("permissions").is_none())?;
        if self.root.get("permissions").is_some() || is_only_called {
            return None;
        }
        let advice = "Its token may then be able to write to the repository. Set `permissions:` to the least that the jobs need.";
        let problem = self.problem(job.line.saturating_sub(1).max(1), "has a job with no `permissions`", advice);

        // The fix is safe only if nothing in the workflow seems to be using the token to write.
        let only_reads = |(_, action): (usize, &str)| {
            ["actions/checkout@", "actions/setup-", "actions/cache", "actions/upload-artifact@"]
                .iter()
                .any(|start| action.starts_with(start))
        };
        // A script of the project's own may push with the credentials that the checkout leaves behind.
        let runs_script = |script: &str| {
            script.split_whitespace().any(|word| {
                word.ends_with(".sh")
                    || word.ends_with(".py")
                    || (word.starts_with("./") && word.len() > 5 && !word.ends_with('w'))
            })
        };
        let mut scripts = self.steps().filter_map(|step| step.get("run")?.text());
        let may_write = WRITING_WORDS.iter().any(|word| self.text.contains(word))
            || scripts.any(|script| script.contains("push") || script.contains("git ") || runs_script(script));
        let takes_new_key = self.text.lines().any(|line| line.starts_with("jobs:"))
            && !self.text.contains("\n...")
            && self.text.matches("\n---").count() == 0;
        let is_utf8 = std::fs::read(input.files.path().join(self.path)).is_ok_and(|bytes| !bytes.contains(&0));
        if may_write || !self.uses().all(only_reads) || !takes_new_key || !is_utf8 {
            return Some(problem);
        }
        Some(problem.with_fix(input.script().append(self.path, &["", "permissions:", "  contents: read"])))
    }

    fn unpinned_actions(&self, input: &ProbeInput) -> Option<Problem> {
        let remotes = input.files.repo().map(|repo| repo.remotes()).unwrap_or_default();
        let is_trusted = |owner: &str| {
            let owns_remote =
                |url: &str| url.rsplit(['/', ':']).nth(1).is_some_and(|name| name.eq_ignore_ascii_case(owner));
            GITHUB_OWNERS.contains(&owner) || remotes.iter().any(|remote| owns_remote(&remote.url))
        };
        let is_unpinned = |(_, action): &(usize, &str)| {
            let reference =
                action.rsplit_once('@').map_or("", |(_, reference)| reference.trim_start_matches("sha256:"));
            let is_pinned = reference.len() >= 40 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
            !is_pinned && !action.starts_with(['.', '$']) && !is_trusted(action.split('/').next().unwrap_or(action))
        };

        let unpinned: Vec<(usize, &str)> = self.uses().filter(is_unpinned).collect();
        let first_line = unpinned.iter().map(|(line, _)| *line).min()?;
        let mut names: Vec<&str> = unpinned.iter().map(|(_, action)| *action).collect();
        names.sort_unstable();
        names.dedup();
        let advice = "An action's owner can move a tag to any code. Name the full commit id instead, which `git ls-remote` shows.";
        Some(self.problem(
            first_line,
            &format!("runs a third party's action that is not pinned: {}", abbreviated_list(&names)),
            advice,
        ))
    }
}
