//! Judges from its text whether a script or recipe may change files. In doubt it says that it may.

use std::collections::{HashMap, HashSet};

use super::recipes::Recipe;
use crate::project::toolchain::node::Scripts;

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
/// These rewrite files unless one of `CHECKING_FLAGS` holds them back.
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
const IN_PLACE_WITH_I: &[&str] = &["sed", "perl", "clang-format", "autopep8", "yapf"];
const CHECKING_FLAGS: &[&str] =
    &["--check", "--check-only", "-check", "--diff", "--noEmit", "--dry-run", "--no-fix", "--lint"];

fn words(command: &str) -> Vec<&str> {
    let words = command.split(|c: char| c.is_whitespace() || "\"'()`".contains(c));
    words.map(|word| word.trim_start_matches('@')).filter(|word| !word.is_empty()).collect()
}

fn commands(body: &str) -> impl Iterator<Item = &str> {
    body.split(['\n', ';', '|', '&'])
}

/// `is_judged_apart` names the words that stand for other scripts.
fn may_write(body: &str, is_judged_apart: impl Fn(&str) -> bool) -> bool {
    let redirects = body
        .split('>')
        .skip(1)
        .map(str::trim_start)
        .any(|target| !target.starts_with(['&', '=']) && !target.starts_with("/dev/"));
    redirects
        || commands(body).map(words).any(|words| {
            let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.split('=').next().unwrap_or(word)));
            let program = |word: &&str| word.rsplit('/').next().unwrap_or(word).to_owned();
            let named: Vec<String> = words.iter().map(program).collect();
            // After a linter's name, `test` and `build` are folders to read.
            let acting = named.iter().take_while(|word| {
                !word.ends_with("lint") && !matches!(word.as_str(), "prettier" | "flake8" | "mypy" | "check" | "echo")
            });
            let acting: Vec<&str> = acting.map(String::as_str).filter(|word| !is_judged_apart(word)).collect();
            let is_shell_test =
                words.windows(2).any(|pair| pair[0] == "test" && pair[1].starts_with('-')) && words[0] == "test";
            let is_in_place = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.contains('i');
            has(WRITING_FLAGS)
                || (named.iter().any(|word| IN_PLACE_WITH_I.contains(&word.as_str())) && words.iter().any(is_in_place))
                || (words.contains(&"rubocop") && has(&["-a", "-A", "-x"]))
                || (!is_shell_test && acting.iter().any(|word| WRITING_WORDS.contains(word)))
                || (acting.iter().any(|word| FORMATTERS.contains(word)) && !has(CHECKING_FLAGS))
        })
}

/// Whether `name` exists and neither it nor anything that it leads to `writes`.
fn only_reads<'a>(name: &'a str, step: impl Fn(&'a str) -> Option<Vec<&'a str>>) -> bool {
    let (mut pending, mut seen) = (vec![name], HashSet::from([name]));
    while let Some(name) = pending.pop() {
        let Some(next) = step(name) else { return false };
        pending.extend(next.into_iter().filter(|name| seen.insert(*name)));
    }
    true
}

/// `members` gives the scripts of the workspace's other packages, to which a script may hand on.
pub fn script_only_reads<'a>(scripts: &'a Scripts, name: &'a str, members: &dyn Fn() -> &'a [Scripts]) -> bool {
    const HANDING_ON: &[&str] = &[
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
        let all_words: Vec<&str> = commands(body).flat_map(words).flat_map(|word| word.split(['=', ','])).collect();
        if all_words.iter().any(|word| HANDING_ON.contains(word)) {
            let named = |member: &'a Scripts| {
                all_words.iter().filter(|word| member.contains_key(**word)).map(move |word| (member, *word))
            };
            if !members().iter().flat_map(named).all(|(member, name)| script_only_reads(member, name, &|| &[])) {
                return None;
            }
        }
        let running = commands(body).map(words).filter(|words| words.iter().any(|word| RUNNERS.contains(word)));
        let patterns: Vec<&str> = running.flatten().map(|word| word.trim_start_matches("npm:")).collect();
        let is_run = |other: &str| {
            [other.strip_prefix("pre"), other.strip_prefix("post")].contains(&Some(name))
                || patterns.iter().any(|pattern| match pattern.split_once('*') {
                    Some((start, _)) => !start.is_empty() && other.starts_with(start),
                    None => *pattern == other,
                })
        };
        let next: Vec<&str> = scripts.keys().map(String::as_str).filter(|other| is_run(other)).collect();
        let is_judged_apart = |word: &str| word != name && next.contains(&word) && !WRITING_WORDS.contains(&word);
        (!may_write(body, is_judged_apart)).then_some(next)
    })
}

pub fn recipe_only_reads<'a>(recipes: &'a HashMap<String, Recipe>, name: &'a str) -> bool {
    only_reads(name, |name| {
        // A prerequisite that is not spelled out here could be anything.
        let recipe = recipes.get(name).filter(|_| !WRITING_WORDS.contains(&name))?;
        let calls = recipe
            .lines
            .iter()
            .map(|line| words(line))
            .filter(|words| words.iter().any(|word| matches!(*word, "MAKE" | "make" | "just")));
        if calls.clone().flatten().any(|word| matches!(word, "-C" | "-f") || word.starts_with("--directory")) {
            return None;
        }
        let called = calls.flatten().filter(|word| recipes.contains_key(*word));
        let next: Vec<&str> = recipe.prerequisites.iter().map(String::as_str).chain(called).collect();
        let does_something = !next.is_empty() || !recipe.lines.is_empty();
        (does_something && !recipe.lines.iter().any(|line| may_write(line, |_| false))).then_some(next)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_that_write_are_told_from_those_that_read() {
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
        reading.iter().for_each(|body| assert!(!may_write(body, |_| false), "{body}"));
        writing.iter().for_each(|body| assert!(may_write(body, |_| false), "{body}"));
    }
}
