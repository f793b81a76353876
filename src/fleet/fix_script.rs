//! Builds a command for the person to run: one shell command that works from any folder and leaves the shell where it was.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use crate::sys::shell::{join, quote};

pub struct Script {
    folder: String,
    steps: Vec<String>,
}

/// A name that git gave, as one word for the shell.
pub fn word(bytes: impl AsRef<[u8]>) -> String {
    quote(OsStr::from_bytes(bytes.as_ref()))
}

impl Script {
    pub fn at(folder: &Path) -> Self {
        Self { folder: quote(folder.components().as_path()), steps: Vec::new() }
    }

    /// `shell` must already be quoted.
    pub fn then(mut self, shell: impl Into<String>) -> Self {
        self.steps.push(shell.into());
        self
    }

    /// Adds lines to a file. `>>` loses nothing, even if the file has appeared since.
    pub fn append(self, file: &str, lines: &[impl AsRef<OsStr>]) -> Self {
        self.then(format!("printf '%s\\n' {} >> {}", join(lines), quote(file)))
    }

    /// Ignores exactly these paths. The empty line ends a last line that lacks its newline.
    pub fn ignore(self, paths: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let patterns: Vec<String> = paths.into_iter().map(|path| word(literal_pattern(path.as_ref()))).collect();
        self.then(format!("printf '%s\\n' '' {} >> .gitignore", patterns.join(" ")))
    }

    /// Takes a path out of git and leaves it on disk. Git wants `force` if it was staged and then edited.
    pub fn untrack(self, path: impl AsRef<[u8]>, force: bool) -> Self {
        let force = if force { " -f" } else { "" };
        self.then(format!("git {}rm -r -q --cached{force} -- {}", literal_flag(path.as_ref()), word(path)))
    }

    /// Untracks and ignores a file. A staged version that is nowhere else is kept as `FILE.staged`.
    pub fn set_aside(mut self, path: &[u8], is_restaged: bool) -> Self {
        let copy = is_restaged.then(|| [path, b".staged"].concat());
        if let Some(copy) = &copy {
            self =
                self.then(format!("(set -C && git cat-file blob {} > {})", word([b":./", path].concat()), word(copy)));
        }
        self.untrack(path, is_restaged).ignore([path].into_iter().chain(copy.as_deref()))
    }

    pub fn track(self, path: &str) -> Self {
        self.then(format!("git {}add -- {}", literal_flag(path.as_bytes()), word(path)))
    }

    pub fn finish(self) -> String {
        match self.steps.as_slice() {
            [only] if only.starts_with("git ") && !only.contains(['|', '&']) => {
                format!("git -C {}{}", self.folder, &only[3..])
            }
            steps => format!("(cd {} && {})", self.folder, steps.join(" && ")),
        }
    }
}

fn literal_flag(path: &[u8]) -> &'static str {
    if path.iter().any(|byte| b"*?[\\:".contains(byte)) { "--literal-pathspecs " } else { "" }
}

fn literal_pattern(path: &[u8]) -> Vec<u8> {
    let mut pattern = vec![b'/'];
    for &byte in path {
        match byte {
            b'*' | b'?' | b'[' | b'\\' | b' ' => pattern.extend([b'\\', byte]),
            // A pattern is one line.
            b'\n' | b'\r' => pattern.push(b'?'),
            _ => pattern.push(byte),
        }
    }
    pattern
}
