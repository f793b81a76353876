//! Decides from a command's text whether it can fail on broken code. A command that cannot fail is useless as a gate.

use std::collections::{HashMap, HashSet};

use super::recipes::Recipe;
use crate::{project::toolchain::node::Scripts, sys::shell};

/// The programs whose exit code does not depend on the project's code.
const TRIVIAL_PROGRAMS: &[&str] = &["echo", "printf", "true", ":", "exit", "cd", "sleep", "pwd", "ls", "date", "#"];
/// The programs that, at the end of a pipeline, hide the failure of the commands before them.
const PIPE_FILTERS: &[&str] = &["tee", "cat", "head", "tail", "sort", "sed", "wc"];
/// The flags that make a linter succeed whatever it finds.
const EXIT_ZERO_FLAGS: &[&str] = &["--exit-zero", "--issues-exit-code=0", "--no-fail", "--soft-fail"];
/// The end of the gate that chime 0.1 offered for any project, which only searches for conflict markers.
const PLACEHOLDER_GATE: &str = r#"-E "^<{7} " ."#;
/// The longest chain of scripts that is followed. A longer chain is treated as a cycle.
const MAX_SCRIPT_DEPTH: usize = 16;

/// Returns whether a shell line can fail. `named_script` returns the same for a word that names another script, and
/// `None` for any other word.
fn line_can_fail(line: &str, named_script: &dyn Fn(&str) -> Option<bool>) -> bool {
    // The last command of `a || b` decides the exit code, and so does the last of `a; b` unless `set -e` is on. Either
    // command of `a && b` can decide it.
    let is_strict = line.contains("set -e");
    let has_pipefail = line.contains("pipefail");
    let parts: Vec<&str> =
        split_outside_quotes(line, &[";", "\n"]).into_iter().filter(|part| !part.trim().is_empty()).collect();
    let deciding = if is_strict { &parts[..] } else { &parts[parts.len().saturating_sub(1)..] };
    deciding.iter().any(|part| match split_outside_quotes(part, &["||"])[..] {
        [only] => split_outside_quotes(only, &["&&"])
            .iter()
            .any(|command| command_can_fail(command, has_pipefail, named_script)),
        [first, .., last] => line_can_fail(first, named_script) && !swallows_failure(last),
        [] => false,
    })
}

/// Returns whether the command after `||` turns a failure into success. `exit 1` and `false` pass the failure on.
fn swallows_failure(last: &str) -> bool {
    let words: Vec<&str> =
        last.split(|c: char| c.is_whitespace() || "(){};".contains(c)).filter(|word| !word.is_empty()).collect();
    let propagates_failure =
        words.contains(&"false") || words.windows(2).any(|pair| pair[0] == "exit" && pair[1] != "0");
    !propagates_failure && words.first().is_some_and(|program| TRIVIAL_PROGRAMS.contains(program))
}

/// Returns whether a single command, a pipeline or a subshell can fail.
fn command_can_fail(command: &str, has_pipefail: bool, named_script: &dyn Fn(&str) -> Option<bool>) -> bool {
    if let Some(inner) = command.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return line_can_fail(inner, named_script);
    }
    if let [earlier @ .., last] = &split_outside_quotes(command, &["|"])[..]
        && !earlier.is_empty()
    {
        let is_filter = last.split_whitespace().next().is_some_and(|program| PIPE_FILTERS.contains(&program));
        return has_pipefail || (!is_filter && command_can_fail(last, has_pipefail, named_script));
    }

    let words: Vec<&str> = command.split_whitespace().map(|word| word.trim_start_matches('@')).collect();
    let is_env_prefix = |word: &&&str| word.contains('=') || ["env", "cross-env"].contains(word);
    let prefix_length = words.iter().take_while(is_env_prefix).count();
    // The last word stays, even if it is an assignment.
    let words = &words[prefix_length.min(words.len().saturating_sub(1))..];
    match *words {
        [] | ["set", ..] | [.., "&"] => false,
        ["sh" | "bash", "-c", ..] => command
            .split_once("-c")
            .is_some_and(|(_, line)| line_can_fail(line.trim().trim_matches(['"', '\'']), named_script)),
        // These list the files that need formatting, and succeed all the same.
        ["gofmt" | "goimports", ..] => false,
        ["run-s" | "run-p" | "npm-run-all", ref names @ ..] => {
            names.iter().any(|name| named_script(name).unwrap_or(true))
        }
        // A status in a variable comes from an earlier command, which may have failed.
        ["exit", status] if status.starts_with('$') => true,
        [program, ..] if TRIVIAL_PROGRAMS.contains(&program.rsplit('/').next().unwrap_or(program)) => false,
        ["npm" | "pnpm" | "yarn" | "bun", "run", name] | ["npm" | "pnpm" | "yarn", name] => {
            named_script(name).unwrap_or(true)
        }
        _ => !words.iter().any(|word| EXIT_ZERO_FLAGS.contains(word)),
    }
}

/// Splits `text` at each separator that is not inside quotes, parentheses or braces.
fn split_outside_quotes<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    // This holds the character that will end the current quotes or brackets.
    let mut closer = None;
    for (index, c) in text.char_indices() {
        match (closer, c) {
            (Some(wanted), _) if c == wanted => closer = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => closer = Some(c),
            (None, '(') => closer = Some(')'),
            (None, '{') => closer = Some('}'),
            (None, _) => {
                if let Some(separator) =
                    separators.iter().find(|separator| index >= start && text[index..].starts_with(**separator))
                {
                    parts.push(&text[start..index]);
                    start = index + separator.len();
                }
            }
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Returns whether a package script, or its `pre` or `post` script, can fail.
pub fn script_can_fail(scripts: &Scripts, name: &str) -> bool {
    fn body_can_fail(scripts: &Scripts, name: &str, depth: usize) -> Option<bool> {
        let body = scripts.get(name)?;
        Some(depth == MAX_SCRIPT_DEPTH || line_can_fail(body, &|called| body_can_fail(scripts, called, depth + 1)))
    }
    ["pre", "", "post"].iter().any(|hook| body_can_fail(scripts, &format!("{hook}{name}"), 0) == Some(true))
}

/// Returns whether a recipe or any of its prerequisites can fail. An unknown prerequisite is assumed to.
pub(super) fn recipe_can_fail(recipes: &HashMap<String, Recipe>, name: &str) -> bool {
    let mut pending = vec![name];
    let mut seen = HashSet::from([name]);
    while let Some(name) = pending.pop() {
        let Some(recipe) = recipes.get(name) else { return true };
        // make and just ignore the failure of a line that starts with `-`.
        let is_checked = |line: &&String| !line.trim_start().trim_start_matches('@').starts_with('-');
        if recipe.lines.iter().filter(is_checked).any(|line| line_can_fail(line, &|_| None)) {
            return true;
        }
        pending.extend(recipe.prerequisites.iter().map(String::as_str).filter(|name| seen.insert(name)));
    }
    false
}

/// Returns whether a gate, given as a list of words, can fail in a package with these scripts.
pub fn gate_can_fail(command: &[String], scripts: &Scripts) -> bool {
    let line = match command {
        [shell, flag, line, ..] if shell.ends_with("sh") && flag == "-c" => line.clone(),
        words => shell::join(words),
    };
    !line.ends_with(PLACEHOLDER_GATE)
        && line_can_fail(&line, &|name| scripts.contains_key(name).then(|| script_can_fail(scripts, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_scripts_that_can_fail_from_those_that_cannot() {
        let can_fail = |body: &str| {
            let scripts = [("test", body), ("idle", "echo later"), ("real", "jest")];
            script_can_fail(&scripts.map(|(name, body)| (name.to_owned(), body.to_owned())).into(), "test")
        };
        for body in [
            "",
            "true",
            "exit 0",
            "echo 'a && b; c' && exit 0",
            "jest || true",
            "jest; exit 0",
            "npm run idle",
            "flake8 --exit-zero",
            "tsc || echo failed",
            "jest | tee out.log",
            "(jest || true)",
            "echo a || jest",
            "jest &",
            "cross-env CI=1 echo no",
            "sh -c 'false || true'",
            "run-s idle",
        ] {
            assert!(!can_fail(body), "{body}");
        }
        for body in [
            "jest",
            "echo start && jest",
            "jest && echo done",
            "jest || exit 1",
            "jest || { echo no; exit 1; }",
            "npm run real",
            "set -o pipefail; jest | tee out.log",
            "ls | xargs eslint",
            "(cd web && jest)",
            "CI=1 jest",
            "run-s idle real",
            "set -e; jest; echo done",
            "jest; s=$?; exit $s",
        ] {
            assert!(can_fail(body), "{body}");
        }
    }
}
