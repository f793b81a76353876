//! Finds the start of a shell command that the user may allow for a whole session, and what that then covers.

use std::fmt;

/// The characters with which a line could run a second command, redirect one, or hide which words it has.
const SHELL_SYNTAX: [char; 13] = [';', '&', '|', '<', '>', '$', '`', '(', ')', '{', '}', '\\', '#'];
/// The programs whose name alone is a fair prefix, as they have no subcommands and no option that removes files.
const PLAIN_PROGRAMS: &[&str] = &[
    "cat", "diff", "echo", "eslint", "grep", "head", "jest", "ls", "mkdir", "mocha", "mypy", "pytest", "tail", "touch",
    "tsc", "vitest", "wc",
];
/// The starts of commands in which the next word says what is done. The longer of two that match comes first.
const RUNNERS: &[&str] = &[
    "bun run",
    "bundle exec",
    "npm run",
    "pnpm run",
    "poetry run",
    "python -m",
    "python3 -m",
    "uv run",
    "yarn run",
    "./gradlew",
    "./mvnw",
    "bun",
    "cargo",
    "composer",
    "dart",
    "deno",
    "dotnet",
    "flutter",
    "go",
    "gradle",
    "just",
    "make",
    "mix",
    "mvn",
    "npm",
    "npx",
    "pnpm",
    "rake",
    "ruff",
    "swift",
    "yarn",
];
/// The words that would run or remove whatever follows them, in the place of a runner's next word.
const LAUNCHERS: &[&str] =
    &["bash", "dlx", "env", "eval", "exec", "node", "perl", "php", "python", "rm", "ruby", "sh", "sudo", "x", "zsh"];
/// The subcommands of git that only read. Others, such as `submodule` and `rebase`, can run any command.
const GIT_READERS: &[&str] = &["blame", "diff", "log", "show", "status"];

/// What the user may allow along with one simple command.
#[derive(Clone)]
pub enum CommandPrefix {
    /// Every simple command that starts with these words.
    Words(Vec<String>),
    /// Only this very line.
    Exact(String),
}

impl CommandPrefix {
    /// Returns the prefix to offer for `line`, or `None` if it is not one simple command.
    pub fn of(line: &str) -> Option<Self> {
        let words = simple_words(line)?;
        Some(match prefix_length(&words) {
            Some(length) => Self::Words(words[..length].to_vec()),
            None => Self::Exact(line.trim().to_owned()),
        })
    }

    /// Does the same as `of`, and offers no more than the line itself.
    pub fn exact(line: &str) -> Option<Self> {
        simple_words(line).map(|_| Self::Exact(line.trim().to_owned()))
    }

    pub fn covers(&self, line: &str) -> bool {
        simple_words(line).is_some_and(|words| match self {
            Self::Words(prefix) => words.starts_with(prefix),
            Self::Exact(allowed) => allowed == line.trim(),
        })
    }
}

impl fmt::Display for CommandPrefix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => write!(formatter, "{} …", words.join(" ")),
            Self::Exact(line) => write!(formatter, "{line}"),
        }
    }
}

/// Splits a line into words if it is one command with no variables, substitutions or redirections.
fn simple_words(line: &str) -> Option<Vec<String>> {
    let line = line.trim_matches([' ', '\n']);
    if line.contains(SHELL_SYNTAX) || line.contains(char::is_control) {
        return None;
    }
    shlex::split(line).filter(|words| words.first().is_some_and(|program| !program.contains('=')))
}

/// Returns how many words say what the command is, or `None` if that cannot be told.
fn prefix_length(words: &[String]) -> Option<usize> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        [program, ..] if PLAIN_PROGRAMS.contains(&program) => return Some(1),
        ["git", subcommand, ..] => return GIT_READERS.contains(&subcommand).then_some(2),
        _ => {}
    }
    let runner =
        RUNNERS.iter().map(|runner| runner.split(' ').collect::<Vec<_>>()).find(|runner| words.starts_with(runner))?;
    let name = words.get(runner.len())?;
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
    let is_launcher = LAUNCHERS.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()));
    (is_name && !is_launcher).then_some(runner.len() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_names_what_is_run_or_else_is_the_whole_line() {
        let open = [
            ("npx mocha test/a.js", "npx mocha …"),
            ("npm run lint -- --fix", "npm run lint …"),
            ("python -m pytest -x", "python -m pytest …"),
            ("pytest -x tests", "pytest …"),
            ("git log -3", "git log …"),
        ];
        for (line, prefix) in open {
            assert_eq!(CommandPrefix::of(line).unwrap().to_string(), prefix);
        }
        for line in [
            "git submodule status",
            "bash run.sh",
            "uv run .venv/bin/python a.py",
            "uv run python3 a.py",
            "rm LICENSE",
            "make",
        ] {
            let prefix = CommandPrefix::of(line).unwrap();
            assert!(prefix.covers(line) && !prefix.covers(&format!("{line} more")), "{line}");
        }
        assert!(!CommandPrefix::of("rm -rf '~'").unwrap().covers("rm -rf ~"));
    }

    #[test]
    fn a_prefix_never_covers_a_compound_command() {
        let prefix = CommandPrefix::of("npm test").unwrap();
        assert!(prefix.covers("npm  test -- 'a b'"));
        for rest in ["; rm x", " && rm x", " | sh", " & rm x", "\nrm x", " $(rm x)", " `rm x`", " > x", " <(rm x)", "x"]
        {
            assert!(!prefix.covers(&format!("npm test{rest}")), "{rest}");
        }
        assert!(CommandPrefix::of("cd a && npm test").is_none());
        assert!(CommandPrefix::of("A=1 npm test").is_none());
    }
}
