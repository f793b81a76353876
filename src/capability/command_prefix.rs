//! Finds the start of a shell command that the user may allow for a whole session, and what that then covers.

use std::fmt;

use crate::sys::shell;

/// The characters with which a line could run a second command, redirect one, or hide which words it has.
const SHELL_SYNTAX: [char; 13] = [';', '&', '|', '<', '>', '$', '`', '(', ')', '{', '}', '\\', '#'];
/// The programs that run whatever their arguments name. Only the whole command is offered for these.
const LAUNCHERS: &[&str] = &[
    ".", "ash", "bash", "builtin", "busybox", "chroot", "command", "coproc", "dash", "doas", "env", "eval", "exec",
    "find", "fish", "flock", "ksh", "nice", "nohup", "parallel", "setsid", "sh", "source", "ssh", "stdbuf", "strace",
    "su", "sudo", "time", "timeout", "trap", "watch", "xargs", "zsh", "!",
];
/// The programs whose options choose no subcommand and run no code, so that the name alone is a fair prefix.
const PLAIN_PROGRAMS: &[&str] = &[
    "cat", "diff", "echo", "eslint", "grep", "head", "jest", "ls", "mkdir", "mocha", "mypy", "pytest", "tail", "touch",
    "tsc", "vitest", "wc",
];
/// The words after which the next one names what is run, as in `npm run lint` and `python -m pytest`.
const RUN_WORDS: &[&str] = &["run", "exec", "x", "dlx", "tool", "-m"];

/// The first words of a simple command.
#[derive(Clone)]
pub struct CommandPrefix {
    words: Vec<String>,
    /// Whether further words may follow. They may not if one of them could name another command.
    is_open: bool,
}

impl CommandPrefix {
    /// Returns the prefix to offer for `line`, or `None` if it is not one simple command.
    pub fn of(line: &str) -> Option<Self> {
        let mut words = simple_words(line)?;
        let length = prefix_length(&words);
        words.truncate(length.unwrap_or(usize::MAX));
        Some(Self { words, is_open: length.is_some() })
    }

    pub fn covers(&self, line: &str) -> bool {
        simple_words(line)
            .is_some_and(|words| if self.is_open { words.starts_with(&self.words) } else { words == self.words })
    }
}

impl fmt::Display for CommandPrefix {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", shell::join(&self.words), if self.is_open { " …" } else { "" })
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
    let program = words[0].rsplit('/').next()?;
    if LAUNCHERS.contains(&program) {
        return None;
    }
    if PLAIN_PROGRAMS.contains(&program) {
        return Some(1);
    }
    let run_words = words[1..].iter().take_while(|word| RUN_WORDS.contains(&word.as_str())).count();
    let name = words.get(1 + run_words)?;
    let is_launcher =
        LAUNCHERS.contains(&name.as_str()) || ["python", "python3", "node", "ruby"].contains(&name.as_str());
    (!name.starts_with('-') && !is_launcher).then_some(2 + run_words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_names_what_is_run() {
        let expected = [
            ("npx mocha test/a.js", "npx mocha …"),
            ("npm run lint -- --fix", "npm run lint …"),
            ("python -m pytest -x", "python -m pytest …"),
            ("pytest -x tests", "pytest …"),
            ("git -C lib status", "git -C lib status"),
            ("bash run.sh", "bash run.sh"),
            ("uv run python a.py", "uv run python a.py"),
            ("rm -rf build", "rm -rf build"),
            ("make", "make"),
        ];
        for (line, prefix) in expected {
            assert_eq!(CommandPrefix::of(line).unwrap().to_string(), prefix);
        }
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
        assert!(!CommandPrefix::of("find .").unwrap().covers("find . -exec rm x +"));
    }
}
