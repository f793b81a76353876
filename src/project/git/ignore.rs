//! Matches paths against git's ignore rules. Each folder's patterns are read only when a path needs them.

use std::{
    ffi::OsStr,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use bstr::ByteSlice;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

use super::{Repo, config::Config, layout::Layout, program::GitProgram};
use crate::sys::{cancel::Cancel, text};

/// The patterns of some ignore files, or `None` if a file exists but cannot be read as git would read it.
type Patterns = Option<Vec<Pattern>>;

/// The ignore rules that apply in one folder.
pub struct IgnoreRules<'parent> {
    source: Source<'parent>,
    /// The folder's path relative to the root, with a final slash unless it is empty.
    folder: &'parent [u8],
    /// The patterns of this folder's own ignore file.
    patterns: OnceLock<Patterns>,
    fallback: Fallback<'parent>,
}

/// Where the ignore files are, and how to read and match them.
#[derive(Clone, Copy)]
struct Source<'a> {
    root: &'a Path,
    /// The name of the ignore file in each folder.
    name: &'static str,
    case: Case,
    strictness: Strictness,
}

/// How to treat an ignore file that git would skip or misread, such as a link or a file in UTF-16.
#[derive(Clone, Copy, PartialEq)]
enum Strictness {
    /// The file makes the result unknown, so that the caller asks git.
    Strict,
    /// The file has no patterns, as it has none for git.
    AsGit,
    /// The patterns apply as their author meant them.
    Lenient,
}

/// The rules that apply when no pattern of a folder's own file matches.
enum Fallback<'parent> {
    /// The rules of the parent folder.
    Parent(&'parent IgnoreRules<'parent>),
    /// The files that apply to the whole repository: the user's global ignore file and `info/exclude`.
    Files(Vec<PathBuf>, OnceLock<Patterns>),
}

impl<'parent> IgnoreRules<'parent> {
    /// Returns the rules at a repository's root, or `None` for a bare repository.
    pub fn of(repo: &'parent Repo) -> Option<Self> {
        (!repo.is_bare()).then(|| Self::at_root(repo.root(), &repo.config, &repo.layout.common_dir, Strictness::Strict))
    }

    /// Returns rules that also honour ignore files which git would skip. `root` need not be a repository, nor one that
    /// git can read.
    pub fn lenient(root: &'parent Path, settings: &IgnoreSettings) -> Self {
        Self::at_root(root, &settings.0, &Layout::of(root).common_dir, Strictness::Lenient)
    }

    /// Returns rules that ignore only what git ignores, for a search that must show everything that git would show.
    /// `root` need not be a repository.
    pub fn as_git(root: &'parent Path, settings: &IgnoreSettings) -> Self {
        Self::at_root(root, &settings.0, &Layout::of(root).common_dir, Strictness::AsGit)
    }

    /// Returns the rules of another tool's ignore files, which are called `name` and have git's format.
    pub fn of_other_tool(root: &'parent Path, name: &'static str) -> Self {
        let source = Source { root, name, case: Case::Sensitive, strictness: Strictness::Lenient };
        Self { source, folder: b"", patterns: OnceLock::new(), fallback: Fallback::Files(Vec::new(), OnceLock::new()) }
    }

    fn at_root(root: &'parent Path, config: &Config, common_dir: &Path, strictness: Strictness) -> Self {
        let user_ignore_file = config.user_file("core.excludesfile", "ignore", root).unwrap_or_default();
        let case = if config.flag("core.ignorecase") == Some(true) { Case::Fold } else { Case::Sensitive };
        let fallback = Fallback::Files(vec![user_ignore_file, common_dir.join("info/exclude")], OnceLock::new());
        Self {
            source: Source { root, name: ".gitignore", case, strictness },
            folder: b"",
            patterns: OnceLock::new(),
            fallback,
        }
    }

    /// Returns the root rules of another tool's ignore files, which are read and matched in the same way as these.
    pub fn of_files_named(&self, name: &'static str) -> Self {
        let fallback = Fallback::Files(Vec::new(), OnceLock::new());
        Self { source: Source { name, ..self.source }, folder: b"", patterns: OnceLock::new(), fallback }
    }

    /// Returns the rules for a direct subfolder. `folder` is relative to the root and has a final slash.
    pub fn inside(&'parent self, folder: &'parent [u8]) -> Self {
        Self { source: self.source, folder, patterns: OnceLock::new(), fallback: Fallback::Parent(self) }
    }

    /// Returns whether a direct child of this folder is ignored, or `None` if that is unknown. `path` is relative to
    /// the root.
    pub fn ignores_child(&self, path: &[u8], is_dir: bool) -> Option<bool> {
        self.match_child(path, is_dir).map(|verdict| verdict.unwrap_or(false))
    }

    /// Returns whether the pattern that decides for a direct child of this folder ignores it. Returns `Some(None)` if
    /// no pattern matches, not even a negated one, and `None` if the result is unknown.
    pub fn match_child(&self, path: &[u8], is_dir: bool) -> Option<Option<bool>> {
        let patterns = self.patterns.get_or_init(|| {
            let file = self.source.root.join(OsStr::from_bytes(self.folder)).join(self.source.name);
            // Git refuses to follow a `.gitignore` that is a link.
            if self.source.strictness != Strictness::Lenient && file.is_symlink() {
                return (self.source.strictness == Strictness::AsGit).then(Vec::new);
            }
            self.source.read(&[file])
        });

        let relative = &path[self.folder.len()..];
        if let Some(verdict) = self.last_match(patterns.as_ref()?, relative, is_dir) {
            return Some(Some(verdict));
        }
        match &self.fallback {
            Fallback::Parent(parent) => parent.match_child(path, is_dir),
            Fallback::Files(files, patterns) => {
                let patterns = patterns.get_or_init(|| self.source.read(files)).as_ref()?;
                Some(self.last_match(patterns, path, is_dir))
            }
        }
    }

    /// Returns whether a file at any depth below this folder is ignored, directly or because an ancestor is.
    pub fn ignores_file(&self, path: &[u8]) -> bool {
        match path[self.folder.len()..].find_byte(b'/').map(|slash| self.folder.len() + slash) {
            None => self.ignores_child(path, false) == Some(true),
            Some(end) => {
                self.ignores_child(&path[..end], true) == Some(true) || self.inside(&path[..=end]).ignores_file(path)
            }
        }
    }

    /// Returns whether the last matching pattern ignores `path`, or `None` if no pattern matches.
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
            match text::read_regular_file(file, text::MAX_FILE_BYTES) {
                Ok(bytes) if self.strictness == Strictness::Lenient && !text::decode(&bytes).text.contains('\0') => {
                    add(text::with_unix_endings(text::decode(&bytes).text.into_owned()).as_bytes());
                }
                Ok(bytes) if !bytes.contains(&0) => add(&bytes),
                Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                // Some users set `core.excludesFile = /dev/null`.
                Err(_) if self.strictness == Strictness::Lenient && !file.is_file() => {}
                // Git finds no usable pattern in UTF-16, and skips a file that it cannot open.
                _ if self.strictness == Strictness::AsGit => {}
                _ => return None,
            }
        }
        Some(patterns)
    }
}

/// The git settings that affect what is ignored.
pub struct IgnoreSettings(Config);

impl IgnoreSettings {
    /// Reads the settings with git. Returns git's defaults if git is missing or fails.
    pub fn read(root: &Path, cancel: &Cancel) -> Self {
        let args = ["config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"];
        let listing = GitProgram::new(root, cancel).query(&args).ok().flatten().unwrap_or_default();
        Self(Config::parse(&listing))
    }
}
