//! Decides from its text whether a script or recipe may change files. When in doubt, it assumes so.

use std::collections::{HashMap, HashSet};

use super::recipes::Recipe;
use crate::project::toolchain::node::Scripts;

/// The flags that make a tool write files.
const WRITING_FLAGS: &[&str] = &[
    "--fix",
    "--write",
    "-w",
    "--apply",
    "--apply-unsafe",
    "--unsafe-fixes",
    "--in-place",
    "--autocorrect",
    "--auto-correct",
    "--autocorrect-all",
    "--update",
    "--updateSnapshot",
    "--watch",
    "--fix-only",
    "-o",
    "--output-file",
];
/// The programs and subcommands that may write files.
const WRITING_WORDS: &[&str] = &[
    "rm",
    "rimraf",
    "mv",
    "cp",
    "touch",
    "mkdir",
    "tee",
    "install",
    "add",
    "commit",
    "tidy",
    "generate",
    "sync",
    "fix",
    "build",
    "test",
    "jest",
    "vitest",
    "mocha",
    "pytest",
    "nextest",
    "rspec",
    "tox",
    "pre-commit",
    "curl",
    "wget",
    "lint-staged",
    "cc",
    "gcc",
    "g++",
    "clang",
];
/// The programs and subcommands that write files unless they get one of `CHECKING_FLAGS`.
const FORMATTERS: &[&str] = &[
    "fmt",
    "format",
    "rustfmt",
    "black",
    "isort",
    "tsc",
    "vue-tsc",
    "sort-package-json",
    "vue-cli-service",
    "swiftformat",
    "autoflake",
    "pyupgrade",
];
/// The programs that edit files in place when they get `-i`.
const IN_PLACE_EDITORS: &[&str] = &["sed", "perl", "clang-format", "autopep8", "yapf"];
const CHECKING_FLAGS: &[&str] =
    &["--check", "--check-only", "-check", "--diff", "--noEmit", "--dry-run", "--no-fix", "--lint"];

fn words(command: &str) -> Vec<&str> {
    let words = command.split(|c: char| c.is_whitespace() || "\"'()`".contains(c));
    words.map(|word| word.trim_start_matches('@')).filter(|word| !word.is_empty()).collect()
}

fn commands(body: &str) -> impl Iterator<Item = &str> {
    body.split(['\n', ';', '|', '&'])
}

/// Returns whether a shell snippet may write files. `is_other_script` picks out the words that name other scripts,
/// which the caller examines separately.
fn may_write(body: &str, is_other_script: impl Fn(&str) -> bool) -> bool {
    redirects_to_file(body) || commands(body).any(|command| command_may_write(&words(command), &is_other_script))
}

fn redirects_to_file(body: &str) -> bool {
    let mut targets = body.split('>').skip(1).map(str::trim_start);
    targets.any(|target| !target.starts_with(['&', '=']) && !target.starts_with("/dev/"))
}

fn command_may_write(words: &[&str], is_other_script: impl Fn(&str) -> bool) -> bool {
    let has_flag = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.split('=').next().unwrap_or(word)));
    let base_names: Vec<&str> = words.iter().map(|word| word.rsplit('/').next().unwrap_or(word)).collect();

    // After a linter's name, words such as `test` and `build` are folders to read.
    let only_reads_arguments =
        |word: &str| word.ends_with("lint") || matches!(word, "prettier" | "flake8" | "mypy" | "check" | "echo");
    let actions: Vec<&str> = base_names
        .iter()
        .copied()
        .take_while(|word| !only_reads_arguments(word))
        .filter(|word| !is_other_script(word))
        .collect();

    let is_shell_test =
        words.windows(2).any(|pair| pair[0] == "test" && pair[1].starts_with('-')) && words[0] == "test";
    let is_in_place_flag = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('i');
    let edits_in_place =
        base_names.iter().any(|word| IN_PLACE_EDITORS.contains(word)) && words.iter().any(is_in_place_flag);
    has_flag(WRITING_FLAGS)
        || edits_in_place
        || (words.contains(&"rubocop") && has_flag(&["-a", "-A", "-x"]))
        || (!is_shell_test && actions.iter().any(|word| WRITING_WORDS.contains(word)))
        || (actions.iter().any(|word| FORMATTERS.contains(word)) && !has_flag(CHECKING_FLAGS))
}

/// Returns whether `name`, and everything that it calls, only reads. `step` returns the names that one script or recipe
/// calls, or `None` if it is missing or may write.
fn only_reads<'a>(name: &'a str, step: impl Fn(&'a str) -> Option<Vec<&'a str>>) -> bool {
    let mut pending = vec![name];
    let mut seen = HashSet::from([name]);
    while let Some(name) = pending.pop() {
        let Some(next) = step(name) else { return false };
        pending.extend(next.into_iter().filter(|name| seen.insert(*name)));
    }
    true
}

/// Returns whether a package script, and every script that it calls, only reads. `members` returns the scripts of the
/// workspace's other packages, to which a script may delegate.
pub fn script_only_reads<'a>(scripts: &'a Scripts, name: &'a str, members: &dyn Fn() -> &'a [Scripts]) -> bool {
    const DELEGATING_WORDS: &[&str] = &[
        "--filter",
        "-F",
        "-r",
        "--recursive",
        "--workspace",
        "--workspaces",
        "-ws",
        "workspace",
        "workspaces",
        "--prefix",
        "--cwd",
        "--dir",
        "-C",
        "cd",
        "turbo",
        "nx",
        "lerna",
    ];
    const RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently"];

    only_reads(name, |name| {
        let body = scripts.get(name).filter(|body| !body.trim().is_empty())?;

        // If the script delegates to other packages, each script of theirs that it names must also only read.
        let all_words: Vec<&str> = commands(body).flat_map(words).flat_map(|word| word.split(['=', ','])).collect();
        if all_words.iter().any(|word| DELEGATING_WORDS.contains(word)) {
            let named_scripts = |member: &'a Scripts| {
                all_words.iter().filter(|word| member.contains_key(**word)).map(move |word| (member, *word))
            };
            if !members().iter().flat_map(named_scripts).all(|(member, name)| script_only_reads(member, name, &|| &[]))
            {
                return None;
            }
        }

        // The script also runs its `pre` and `post` scripts, and those that it passes to a runner, perhaps by a
        // pattern.
        let runner_commands = commands(body).map(words).filter(|words| words.iter().any(|word| RUNNERS.contains(word)));
        let patterns: Vec<&str> = runner_commands.flatten().map(|word| word.trim_start_matches("npm:")).collect();
        let is_called = |other: &str| {
            [other.strip_prefix("pre"), other.strip_prefix("post")].contains(&Some(name))
                || patterns.iter().any(|pattern| match pattern.split_once('*') {
                    Some((start, _)) => !start.is_empty() && other.starts_with(start),
                    None => *pattern == other,
                })
        };
        let next: Vec<&str> = scripts.keys().map(String::as_str).filter(|other| is_called(other)).collect();
        let is_other_script = |word: &str| word != name && next.contains(&word) && !WRITING_WORDS.contains(&word);
        (!may_write(body, is_other_script)).then_some(next)
    })
}

/// Returns whether a recipe, its prerequisites and the recipes that it calls all only read.
pub fn recipe_only_reads<'a>(recipes: &'a HashMap<String, Recipe>, name: &'a str) -> bool {
    only_reads(name, |name| {
        // A prerequisite that has no recipe here could do anything.
        let recipe = recipes.get(name)?;
        if WRITING_WORDS.contains(&name) {
            return None;
        }

        let calls = recipe
            .lines
            .iter()
            .map(|line| words(line))
            .filter(|words| words.iter().any(|word| matches!(*word, "MAKE" | "make" | "just")));
        // A call into another folder or file cannot be followed.
        if calls.clone().flatten().any(|word| matches!(word, "-C" | "-f") || word.starts_with("--directory")) {
            return None;
        }

        let called = calls.flatten().filter(|word| recipes.contains_key(*word));
        let next: Vec<&str> = recipe.prerequisites.iter().map(String::as_str).chain(called).collect();
        let does_something = !next.is_empty() || !recipe.lines.is_empty();
        (does_something && !recipe.lines.iter().any(|line| may_write(line, |_| false))).then_some(next)
    })
}

/// Returns whether the words of a test command show that it also formats or fixes the source, so that it cannot serve
/// as a gate. Tests may build and write their own output.
pub fn tests_rewrite_source(words: &[&str]) -> bool {
    let has_any = |list: &[&str]| words.iter().any(|word| list.contains(word));
    let formats = has_any(&["black", "isort", "fmt", "format", "rustfmt"]) && !has_any(&["--check", "--diff"]);
    formats
        || has_any(&["--fix", "--write", "--updateSnapshot", "--autocorrect"])
        || (has_any(&["gofmt", "goimports"]) && has_any(&["-w"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_commands_that_write_from_those_that_only_read() {
        let reading = [
            "eslint .",
            "eslint src test",
            "tsc --noEmit -p .",
            "prettier --check .",
            "cargo fmt --all -- --check",
            "ruff check src test",
            "golangci-lint run ./...",
            "test -z \"$(gofmt -l .)\"",
            "shellcheck *.sh 2>&1",
            "mypy src > /dev/null",
        ];
        let writing = [
            "eslint --fix .",
            "prettier --write .",
            "tsc",
            "cargo fmt",
            "black .",
            "ruff format",
            "gofmt -w .",
            "eslint . && vitest run",
            "go test ./...",
            "eslint . > report.txt",
            "sed -i s/a/b/ f",
            "rubocop -A",
            "./node_modules/.bin/tsc -b",
            "npm install && eslint .",
            "eslint --fix=true .",
            "clang-format -i a.c",
            "yapf -ir .",
            "ruff check --fix-only",
            "prettier --check . & black .",
            "vue-cli-service lint",
            "lint-staged",
            "eslint . -o report.txt",
            "cc a.c",
        ];
        for body in reading {
            assert!(!may_write(body, |_| false), "{body}");
        }
        for body in writing {
            assert!(may_write(body, |_| false), "{body}");
        }
    }
}
