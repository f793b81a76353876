//! Holds the result of running a program, and turns a failed run into an error.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus, time::Duration};

use crate::{
    error::{Code, Error},
    sys::{redact, text, words},
};

const MAX_QUOTED_CHARS: usize = 400;

/// The exit status and captured output of a program.
pub struct Output {
    /// The exit status, or `None` if the program timed out or was stopped early.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    /// The end of stderr, or of both streams if they are merged. With an output limit it has the start too.
    pub stderr_tail: Vec<u8>,
    pub elapsed: Duration,
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Returns the exit code as a shell reports it, which for a signal is 128 plus its number. A timeout has none.
    pub fn exit_code(&self) -> Option<i32> {
        let status = self.status?;
        status.code().or(status.signal().map(|signal| 128 + signal))
    }

    /// Returns both streams of a program whose output was merged, as text without colours.
    pub fn merged_text(&self) -> String {
        text::strip_escapes(&String::from_utf8_lossy(&self.stderr_tail))
    }

    /// Says how the program ended, as the rest of a sentence that names it.
    pub fn ending(&self) -> String {
        match self.exit_code() {
            Some(code) => format!("ended with exit code {code}"),
            None => format!("timed out after {:.0} s", self.elapsed.as_secs_f64()),
        }
    }

    /// Builds an error that names the command and quotes the last two lines of its stderr.
    pub fn to_error(&self, command_line: &str) -> Error {
        let command = words::ellipsize(command_line, MAX_QUOTED_CHARS);
        let Some(status) = self.status else {
            let message = format!("`{command}` did not finish in {:.0} seconds", self.elapsed.as_secs_f64());
            return Error::new(Code::ProgramFailed, message, "see whether it hangs by hand too, or raise --timeout");
        };

        let stderr = redact::urls(&text::strip_escapes(&String::from_utf8_lossy(&self.stderr_tail)));
        let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        // Nothing before the last line that starts with "Error" is quoted.
        let last_error_line = lines.iter().rposition(|line| line.starts_with("Error")).unwrap_or(0);
        let first_quoted = last_error_line.max(lines.len().saturating_sub(2));
        let reason = match &lines[first_quoted..] {
            [] => status.to_string(),
            quoted => words::ellipsize(&quoted.join("; "), MAX_QUOTED_CHARS),
        };
        Error::new(Code::ProgramFailed, format!("`{command}` failed: {reason}"), "fix that, and try again")
    }
}
