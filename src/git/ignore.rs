//! Git's ignore rules, read one folder at a time and only when a name needs them.

use std::{
    ffi::OsStr,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use bstr::ByteSlice;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

use super::Repo;
use crate::sys::text;

/// `None` when a file of patterns is there but cannot be read as git would read it.
type Patterns = Option<Vec<Pattern>>;

/// The rules in force in one folder.
pub struct Rules<'outer> {
    root: &'outer Path,
    case: Case,
    /// The folder, relative to the root, with a final slash unless it is the root.
    folder: &'outer [u8],
    own: OnceLock<Patterns>,
    outer: Outer<'outer>,
}

enum Outer<'outer> {
    Folder(&'outer Rules<'outer>),
    /// The person's own file and `info/exclude`.
    Files([PathBuf; 2], OnceLock<Patterns>),
}

impl<'outer> Rules<'outer> {
    pub fn of(repo: &'outer Repo) -> Option<Self> {
        let personal = repo.config.personal_file("core.excludesfile", "ignore", repo.root()).unwrap_or_default();
        let files = [personal, repo.layout.common_dir.join("info/exclude")];
        let case = if repo.config.flag("core.ignorecase") == Some(true) { Case::Fold } else { Case::Sensitive };
        let outer = Outer::Files(files, OnceLock::new());
        (!repo.is_bare()).then(|| Self { root: repo.root(), case, folder: b"", own: OnceLock::new(), outer })
    }

    /// The rules inside `folder`, a child of this one, given from the root with a final slash.
    pub fn inside(&'outer self, folder: &'outer [u8]) -> Self {
        Self { root: self.root, case: self.case, folder, own: OnceLock::new(), outer: Outer::Folder(self) }
    }

    /// Whether a child of this folder is ignored, or `None` if that is in doubt. `path` starts at the root.
    pub fn ignore(&self, path: &[u8], is_dir: bool) -> Option<bool> {
        let own = self.own.get_or_init(|| {
            let file = self.root.join(OsStr::from_bytes(self.folder)).join(".gitignore");
            // Git refuses to follow a `.gitignore` that is a link.
            if file.is_symlink() { None } else { read(&[file]) }
        });
        let relative = &path[self.folder.len()..];
        if let Some(verdict) = self.last_match(own.as_ref()?, relative, is_dir) {
            return Some(verdict);
        }
        match &self.outer {
            Outer::Folder(outer) => outer.ignore(path, is_dir),
            Outer::Files(files, patterns) => {
                let patterns = patterns.get_or_init(|| read(files)).as_ref()?;
                Some(self.last_match(patterns, path, is_dir).unwrap_or(false))
            }
        }
    }

    /// Whether a file at any depth below this folder is ignored, itself or through a folder above it.
    pub fn cover(&self, path: &[u8]) -> bool {
        match path[self.folder.len()..].find_byte(b'/').map(|slash| self.folder.len() + slash) {
            None => self.ignore(path, false) == Some(true),
            Some(end) => self.ignore(&path[..end], true) == Some(true) || self.inside(&path[..=end]).cover(path),
        }
    }

    fn last_match(&self, patterns: &[Pattern], path: &[u8], is_dir: bool) -> Option<bool> {
        let name_start = path.rfind_byte(b'/').map(|slash| slash + 1);
        let matches = |pattern: &&Pattern| {
            pattern.matches_repo_relative_path(
                path.as_bstr(),
                name_start,
                Some(is_dir),
                self.case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

fn read(files: &[PathBuf]) -> Patterns {
    let mut patterns = Vec::new();
    for file in files {
        match text::read_regular(file, text::MAX_FILE_BYTES) {
            // Git reads UTF-16 as nonsense, and the pattern parser as different nonsense.
            Ok(bytes) if bytes.contains(&0) => return None,
            Ok(bytes) => patterns.extend(gix_ignore::parse(&bytes, false).map(|(pattern, ..)| pattern)),
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            Err(_) => return None,
        }
    }
    Some(patterns)
}
