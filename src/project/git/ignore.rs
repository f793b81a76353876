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

use super::{
    Repo,
    config::{Config, Entry},
    layout::Layout,
    program::Program,
};
use crate::sys::{cancel::Cancel, text};

/// `None` when a file of patterns is there but cannot be read as git would read it.
type Patterns = Option<Vec<Pattern>>;

/// The rules in force in one folder.
pub struct Rules<'outer> {
    source: Source<'outer>,
    /// The folder, relative to the root, with a final slash unless it is the root.
    folder: &'outer [u8],
    own: OnceLock<Patterns>,
    outer: Outer<'outer>,
}

#[derive(Clone, Copy)]
struct Source<'a> {
    root: &'a Path,
    /// Of the file of patterns in each folder.
    name: &'static str,
    case: Case,
    reading: Reading,
}

/// What to make of a file of patterns that git would pass over, such as a link or one in UTF-16.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// The file puts every answer in doubt, so that git itself is asked.
    Doubtful,
    /// The file has no patterns, as for git.
    AsGit,
    /// The patterns count as their author meant them.
    Generous,
}

enum Outer<'outer> {
    Folder(&'outer Rules<'outer>),
    /// The person's own file and `info/exclude`.
    Files(Vec<PathBuf>, OnceLock<Patterns>),
}

impl<'outer> Rules<'outer> {
    pub fn of(repo: &'outer Repo) -> Option<Self> {
        (!repo.is_bare()).then(|| Self::at_root(repo.root(), &repo.config, &repo.layout.common_dir, Reading::Doubtful))
    }

    /// For a folder that need not be a repository, nor one that git can read.
    pub fn generous(root: &'outer Path, settings: &IgnoreSettings) -> Self {
        Self::at_root(root, &settings.0, &Layout::of(root).common_dir, Reading::Generous)
    }

    /// For a search, which must show all that git would show. `root` need not be a repository.
    pub fn as_git(root: &'outer Path, settings: &IgnoreSettings) -> Self {
        Self::at_root(root, &settings.0, &Layout::of(root).common_dir, Reading::AsGit)
    }

    /// The rules of another tool's files in the same format, from `root` down.
    pub fn of_other_tool(root: &'outer Path, name: &'static str) -> Self {
        let source = Source { root, name, case: Case::Sensitive, reading: Reading::Generous };
        Self { source, folder: b"", own: OnceLock::new(), outer: Outer::Files(Vec::new(), OnceLock::new()) }
    }

    fn at_root(root: &'outer Path, config: &Config, common_dir: &Path, reading: Reading) -> Self {
        let personal = config.personal_file("core.excludesfile", "ignore", root).unwrap_or_default();
        let case = if config.flag("core.ignorecase") == Some(true) { Case::Fold } else { Case::Sensitive };
        let outer = Outer::Files(vec![personal, common_dir.join("info/exclude")], OnceLock::new());
        Self { source: Source { root, name: ".gitignore", case, reading }, folder: b"", own: OnceLock::new(), outer }
    }

    /// The rules, at the root, of another tool's files in the same format.
    pub fn of_files_named(&self, name: &'static str) -> Self {
        let outer = Outer::Files(Vec::new(), OnceLock::new());
        Self { source: Source { name, ..self.source }, folder: b"", own: OnceLock::new(), outer }
    }

    /// The rules inside `folder`, a child of this one, given from the root with a final slash.
    pub fn inside(&'outer self, folder: &'outer [u8]) -> Self {
        Self { source: self.source, folder, own: OnceLock::new(), outer: Outer::Folder(self) }
    }

    /// Whether a child of this folder is ignored, or `None` if that is in doubt. `path` starts at the root.
    pub fn ignore(&self, path: &[u8], is_dir: bool) -> Option<bool> {
        self.verdict(path, is_dir).map(|verdict| verdict.unwrap_or(false))
    }

    /// Like `ignore`, but the inner `None` says that no pattern matches, not even one with a `!`.
    pub fn verdict(&self, path: &[u8], is_dir: bool) -> Option<Option<bool>> {
        let own = self.own.get_or_init(|| {
            let file = self.source.root.join(OsStr::from_bytes(self.folder)).join(self.source.name);
            // Git refuses to follow a `.gitignore` that is a link.
            if self.source.reading != Reading::Generous && file.is_symlink() {
                return (self.source.reading == Reading::AsGit).then(Vec::new);
            }
            self.source.read(&[file])
        });
        let relative = &path[self.folder.len()..];
        if let Some(verdict) = self.last_match(own.as_ref()?, relative, is_dir) {
            return Some(Some(verdict));
        }
        match &self.outer {
            Outer::Folder(outer) => outer.verdict(path, is_dir),
            Outer::Files(files, patterns) => {
                let patterns = patterns.get_or_init(|| self.source.read(files)).as_ref()?;
                Some(self.last_match(patterns, path, is_dir))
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
                self.source.case,
                Mode::NO_MATCH_SLASH_LITERAL,
            )
        };
        patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

impl Source<'_> {
    fn read(self, files: &[PathBuf]) -> Patterns {
        let mut patterns = Vec::new();
        let mut add = |bytes: &[u8]| patterns.extend(gix_ignore::parse(bytes, false).map(|(pattern, ..)| pattern));
        for file in files {
            match text::read_regular(file, text::MAX_FILE_BYTES) {
                Ok(bytes) if self.reading == Reading::Generous && !text::decode(&bytes).text.contains('\0') => {
                    add(text::with_unix_endings(text::decode(&bytes).text.into_owned()).as_bytes());
                }
                Ok(bytes) if !bytes.contains(&0) => add(&bytes),
                Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                // People write `core.excludesFile = /dev/null`.
                Err(_) if self.reading == Reading::Generous && !file.is_file() => {}
                // Git reads UTF-16 as nonsense, and passes over a file that it cannot open.
                _ if self.reading == Reading::AsGit => {}
                _ => return None,
            }
        }
        Some(patterns)
    }
}

/// Those of git's settings that bear on what it ignores.
pub struct IgnoreSettings(Config);

impl IgnoreSettings {
    /// Where git is missing or fails, they are its defaults.
    pub fn read(root: &Path, cancel: &Cancel) -> Self {
        let args = ["config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"];
        let listed = Program::new(root, cancel).query(&args).ok().flatten().unwrap_or_default();
        Self(Config(listed.split_str("\0").map(Entry::parse).collect()))
    }
}
