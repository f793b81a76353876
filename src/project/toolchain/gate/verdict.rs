//! Judges from its text whether a command can fail on broken code. One that cannot is no gate.

use std::collections::HashMap;

use super::recipes::Recipe;
use crate::project::toolchain::node::Scripts;

/// These programs succeed whatever the code says.
const IDLE_PROGRAMS: &[&str] = &["echo", "printf", "true", ":", "exit", "cd", "sleep", "pwd", "ls", "date", "#"];
/// At the end of a pipeline, these hide the failure of what comes before them.
const FILTERS: &[&str] = &["tee", "cat", "head", "tail", "sort", "sed", "wc"];
/// These flags make a linter succeed whatever it finds.
const FORGIVING_FLAGS: &[&str] = &["--exit-zero", "--issues-exit-code=0", "--no-fail", "--soft-fail"];
/// The gate that chime 0.1 offered for any project was this search for conflict markers.
const OLD_PLACEHOLDER: &str = r#"-E "^<{7} " ."#;
/// A script or a recipe that leads through more of them than this is treated as a cycle.
const MAX_STEPS: usize = 16;

/// `other` judges a word that names another script or recipe, and gives `None` for any other word.
fn line_can_fail(line: &str, other: &dyn Fn(&str) -> Option<bool>) -> bool {
    // Only the last of `a; b` or `a || b` decides the exit code, and any of `a && b` does.
    let is_strict = line.contains("set -e");
    let has_pipefail = line.contains("pipefail");
    let parts: Vec<&str> =
        split_outside_quotes(line, &[";", "\n"]).into_iter().filter(|it| !it.trim().is_empty()).collect();
    let deciding = if is_strict { &parts[..] } else { &parts[parts.len().saturating_sub(1)..] };
    deciding.iter().any(|part| match split_outside_quotes(part, &["||"])[..] {
        [only] => {
            split_outside_quotes(only, &["&&"]).iter().any(|command| command_can_fail(command, has_pipefail, other))
        }
        [first, .., last] => line_can_fail(first, other) && !is_forgiving(last),
        [] => false,
    })
}

/// The command after `||` decides the exit code. `exit 1` and `false` pass a failure on.
fn is_forgiving(last: &str) -> bool {
    let words: Vec<&str> =
        last.split(|c: char| c.is_whitespace() || "(){};".contains(c)).filter(|it| !it.is_empty()).collect();
    let passes_on = words.contains(&"false") || words.windows(2).any(|pair| pair[0] == "exit" && pair[1] != "0");
    !passes_on && words.first().is_some_and(|program| IDLE_PROGRAMS.contains(program))
}

fn command_can_fail(command: &str, has_pipefail: bool, other: &dyn Fn(&str) -> Option<bool>) -> bool {
    if let Some(inner) = command.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return line_can_fail(inner, other);
    }
    if let [earlier @ .., last] = &split_outside_quotes(command, &["|"])[..]
        && !earlier.is_empty()
    {
        let is_filter = last.split_whitespace().next().is_some_and(|program| FILTERS.contains(&program));
        return has_pipefail || (!is_filter && command_can_fail(last, has_pipefail, other));
    }
    let words: Vec<&str> = command.split_whitespace().map(|word| word.trim_start_matches('@')).collect();
    let is_setting = |word: &&&str| word.contains('=') || ["env", "cross-env"].contains(word);
    let words = &words[words.iter().take_while(is_setting).count().min(words.len().saturating_sub(1))..];
    match *words {
        [] | ["set", ..] | [.., "&"] => false,
        ["sh" | "bash", "-c", ..] => command
            .split_once("-c")
            .is_some_and(|(_, line)| line_can_fail(line.trim().trim_matches(['"', '\'']), other)),
        ["run-s" | "run-p" | "npm-run-all", ref names @ ..] => names.iter().any(|name| other(name).unwrap_or(true)),
        // A status that was kept in a variable is the status of something that ran.
        ["exit", status] if status.starts_with('$') => true,
        [program, ..] if IDLE_PROGRAMS.contains(&program.rsplit('/').next().unwrap_or(program)) => false,
        ["npm" | "pnpm" | "yarn" | "bun", "run", name] | ["npm" | "pnpm" | "yarn", name] => other(name).unwrap_or(true),
        _ => !words.iter().any(|word| FORGIVING_FLAGS.contains(word)),
    }
}

fn split_outside_quotes<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    // What is in quotes or brackets belongs to one command.
    let mut closer = None;
    for (at, c) in text.char_indices() {
        match (closer, c) {
            (Some(wanted), _) if c == wanted => closer = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => closer = Some(c),
            (None, '(') => closer = Some(')'),
            (None, '{') => closer = Some('}'),
            (None, _) => {
                if let Some(separator) = separators.iter().find(|it| at >= start && text[at..].starts_with(**it)) {
                    parts.push(&text[start..at]);
                    start = at + separator.len();
                }
            }
        }
    }
    parts.push(&text[start..]);
    parts
}

pub fn script_can_fail(scripts: &Scripts, name: &str) -> bool {
    fn judge(scripts: &Scripts, name: &str, steps: usize) -> Option<bool> {
        let body = scripts.get(name)?;
        Some(steps == MAX_STEPS || line_can_fail(body, &|other| judge(scripts, other, steps + 1)))
    }
    ["pre", "", "post"].iter().any(|hook| judge(scripts, &format!("{hook}{name}"), 0) == Some(true))
}

pub(super) fn recipe_can_fail(recipes: &HashMap<String, Recipe>, name: &str) -> bool {
    let mut pending = vec![name];
    let mut seen = std::collections::HashSet::from([name]);
    while let Some(recipe) = pending.pop().map(|name| recipes.get(name)) {
        let Some(recipe) = recipe else { return true };
        // make and just pass over the failure of a line that starts with `-`.
        let counts = |line: &&String| !line.trim_start().trim_start_matches('@').starts_with('-');
        if recipe.lines.iter().filter(counts).any(|line| line_can_fail(line, &|_| None)) {
            return true;
        }
        pending.extend(recipe.prerequisites.iter().map(String::as_str).filter(|name| seen.insert(name)));
    }
    false
}

/// For a gate as an argument vector, in a package with these scripts.
pub fn gate_can_fail(command: &[String], scripts: &Scripts) -> bool {
    let line = match command {
        [shell, flag, line, ..] if shell.ends_with("sh") && flag == "-c" => line.clone(),
        words => crate::sys::shell::join(words),
    };
    !line.ends_with(OLD_PLACEHOLDER)
        && line_can_fail(&line, &|name| scripts.contains_key(name).then(|| script_can_fail(scripts, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_always_succeeds_is_told_from_one_that_can_fail() {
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
