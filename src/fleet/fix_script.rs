//! Builds the shell commands that chime suggests as fixes.
//!
//! Each is a single command that works from any folder and does not change the user's working directory.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use crate::sys::shell::{join, quote};

/// A list of shell steps that run in one folder and stop at the first failure.
pub struct FixScript {
    /// The folder, already quoted for the shell.
    folder: String,
    steps: Vec<String>,
}

/// Quotes a name from git, which need not be UTF-8, as one shell word.
pub fn quote_bytes(bytes: impl AsRef<[u8]>) -> String {
    quote(OsStr::from_bytes(bytes.as_ref()))
}

impl FixScript {
    /// Starts an empty script that runs in `folder`.
    pub fn at(folder: &Path) -> Self {
        Self { folder: quote(folder.components().as_path()), steps: Vec::new() }
    }

    /// Adds a step. The words of `command` must already be quoted.
    pub fn then(mut self, command: impl Into<String>) -> Self {
        self.steps.push(command.into());
        self
    }

    /// Appends lines to a file. Appending loses nothing, even if the file was created after the report.
    pub fn append(self, file: &str, lines: &[impl AsRef<OsStr>]) -> Self {
        self.then(format!("printf '%s\\n' {} >> {}", join(lines), quote(file)))
    }

    /// Adds exactly these paths to `.gitignore`. An empty line comes first, in case the file lacks a final newline.
    pub fn ignore(self, paths: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let patterns: Vec<String> = paths.into_iter().map(|path| quote_bytes(literal_pattern(path.as_ref()))).collect();
        self.then(format!("printf '%s\\n' '' {} >> .gitignore", patterns.join(" ")))
    }

    /// Removes a path from git and leaves it on disk. Git requires `force` if the path was staged and then edited.
    pub fn untrack(self, path: impl AsRef<[u8]>, force: bool) -> Self {
        self.untrack_all(&[path], force)
    }

    /// Removes several paths from git, as `untrack` does.
    pub fn untrack_all(self, paths: &[impl AsRef<[u8]>], force: bool) -> Self {
        let force_flag = if force { " -f" } else { "" };
        let literal_flag = paths.iter().map(|path| literal_flag(path.as_ref())).max().unwrap_or_default();
        let quoted: Vec<String> = paths.iter().map(quote_bytes).collect();
        self.then(format!("git {literal_flag}rm -r -q --cached{force_flag} -- {}", quoted.join(" ")))
    }

    /// Untracks and ignores a file. If the file was staged and then edited, the staged version exists nowhere else, so
    /// the script first saves it as `FILE.staged`.
    pub fn untrack_and_ignore(mut self, path: &[u8], is_edited_after_staging: bool) -> Self {
        if !is_edited_after_staging {
            return self.untrack(path, false).ignore([path]);
        }
        let staged_blob = quote_bytes([b":./", path].concat());
        let staged_copy = [path, b".staged"].concat();
        self = self.then(format!("(set -C && git cat-file blob {staged_blob} > {})", quote_bytes(&staged_copy)));
        self.untrack(path, true).ignore([path, &staged_copy])
    }

    /// Stages a file.
    pub fn track(self, path: &str) -> Self {
        self.then(format!("git {}add -- {}", literal_flag(path.as_bytes()), quote_bytes(path)))
    }

    /// Returns the script as one command: `git -C FOLDER …` for a single git step, or else a subshell.
    pub fn finish(self) -> String {
        match self.steps.as_slice() {
            [only] if only.starts_with("git ") && !only.contains(['|', '&']) => {
                format!("git -C {}{}", self.folder, &only[3..])
            }
            steps => format!("(cd {} && {})", self.folder, steps.join(" && ")),
        }
    }
}

/// Returns the flag that stops git from reading `path` as a pattern, or nothing if the path is plain.
fn literal_flag(path: &[u8]) -> &'static str {
    if path.iter().any(|byte| b"*?[\\:".contains(byte)) { "--literal-pathspecs " } else { "" }
}

/// Returns a `.gitignore` pattern for `path`, anchored to the folder and with its wildcards escaped.
fn literal_pattern(path: &[u8]) -> Vec<u8> {
    let mut pattern = vec![b'/'];
    for &byte in path {
        match byte {
            b'*' | b'?' | b'[' | b'\\' | b' ' => pattern.extend([b'\\', byte]),
            // A pattern cannot hold a line break, so a wildcard matches it.
            b'\n' | b'\r' => pattern.push(b'?'),
            _ => pattern.push(byte),
        }
    }
    pattern
}
