//! Runs git with the user's own settings, hooks and credentials, but with every way to prompt turned off.

use std::{ffi::OsStr, path::Path, time::Duration};

use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, process::Process, redact, shell, text, words},
};

/// The time limit of a command that changes the work tree. Stopping one half-way would leave it dirty.
pub const LOCAL_TIMEOUT: Duration = Duration::from_secs(3600);
/// The words with which git and ssh say that they needed an answer from the user.
const PROMPT_ERRORS: &[&str] =
    &["terminal prompts disabled", "Permission denied (", "Host key verification failed", "Authentication failed"];

pub struct UserGit<'a> {
    pub folder: &'a Path,
    pub timeout: Duration,
    pub cancel: &'a Cancel,
}

impl UserGit<'_> {
    /// Runs git, and returns the end of what it wrote to stderr. Fails if git does.
    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<String> {
        let process = Process::new("git", self.folder, self.timeout)
            .args(args)
            .env("LANGUAGE", "C")
            .env("GIT_TERMINAL_PROMPT", "0")
            // An empty value also turns off `core.askPass` and, for git itself, `SSH_ASKPASS`.
            .env("GIT_ASKPASS", "")
            .env("SSH_ASKPASS_REQUIRE", "never")
            .env("GCM_INTERACTIVE", "never")
            .without_prompts();
        let output = process.run(self.cancel)?;
        let stderr = redact::urls(&text::strip_escapes(&String::from_utf8_lossy(&output.stderr_tail)));
        if output.succeeded() {
            return Ok(stderr);
        }

        let command = redact::urls(&format!("git -C {} {}", shell::quote(self.folder), shell::join(args)));
        if output.status.is_none() {
            let message = format!("timed out after {} seconds", self.timeout.as_secs_f64());
            return Err(Error::new(Code::GitFailed, message, format!("run `{command}` to see what it waits for")));
        }
        let hint = if PROMPT_ERRORS.iter().any(|words| stderr.contains(words)) {
            format!("chime never prompts; load your key or set up a credential helper, and try `{command}`")
        } else {
            format!("run `{command}` to see more")
        };
        Err(Error::new(Code::GitFailed, describe_failure(&stderr), hint))
    }
}

/// Returns the lines of git's output that say what went wrong, which come before its advice.
fn describe_failure(stderr: &str) -> String {
    let is_progress =
        |line: &str| ["From ", "Fetching ", "Cloning ", "hint:"].iter().any(|start| line.starts_with(start));
    let is_success = |line: &str| line.contains(" -> ") && !line.starts_with('!');
    let lines =
        stderr.lines().map(str::trim).filter(|line| !line.is_empty() && !is_progress(line) && !is_success(line));
    let reasons: Vec<&str> =
        lines.map(|line| line.trim_start_matches("fatal: ").trim_start_matches("error: ")).take(2).collect();
    if reasons.is_empty() {
        "git failed, and gave no reason".to_owned()
    } else {
        words::ellipsize(&reasons.join("; ").replace(":; ", ": "), 400)
    }
}
