//! Lists the files that a search covers, and names what it could not look into.

use std::{
    cell::LazyCell,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Error, Result},
    project::git::{self, IgnoreSettings, Rules},
    sys::cancel::Cancel,
};

/// ripgrep's own ignore files, which overrule git's. The first takes precedence.
const IGNORE_FILES: [&str; 2] = [".rgignore", ".ignore"];
/// Each level takes room on the stack.
const MAX_DEPTH: usize = 200;

/// Why a search did not look into a file or a folder that no ignore rule excludes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "SkipReason")]
pub enum Reason {
    /// It cannot be opened, or it is a folder over 200 levels down.
    Unreadable,
    /// It has over 64 MiB or 2,000,000 lines.
    TooLarge,
    /// It has NUL bytes, or it is a pipe, a socket or a device.
    Binary,
    /// It is a symbolic link.
    Link,
    /// It holds credentials, which a model may not read.
    Hidden,
}

#[derive(Default)]
pub struct Found {
    /// In order. A symbolic link counts as a file.
    pub files: Vec<PathBuf>,
    pub skipped: Vec<(Reason, PathBuf)>,
}

pub struct Walk<'a> {
    /// A file or a folder, free of symbolic links. It is searched even if it is ignored.
    pub start: &'a Path,
    pub home: Option<&'a Path>,
    /// Whether the caller may see a path.
    pub is_open: &'a dyn Fn(&Path) -> bool,
    pub cancel: &'a Cancel,
}

/// The rules in force in one folder.
#[derive(Clone, Copy)]
struct Level<'a> {
    ripgrep: &'a [Rules<'a>; 2],
    /// `None` above the folder at which git's rules start.
    git: Option<GitLevel<'a>>,
}

#[derive(Clone, Copy)]
struct GitLevel<'a> {
    root: &'a Path,
    rules: &'a Rules<'a>,
    /// Whether git tracks this path, or with a final slash anything under it.
    tracks: &'a dyn Fn(&[u8]) -> bool,
    /// The folder is ignored, and is entered only for the tracked files in it.
    is_ignored: bool,
}

/// The way from `root` to `path`. A folder's ends in a slash, unless it is the root.
fn way(root: &Path, path: &Path, is_folder: bool) -> Vec<u8> {
    let inner = path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes();
    if is_folder && !inner.is_empty() { [inner, b"/"].concat() } else { inner.to_vec() }
}

impl Walk<'_> {
    pub fn run(&self) -> Result<Found> {
        let mut found = Found::default();
        if !self.start.is_dir() {
            found.files.push(self.start.to_owned());
            return Ok(found);
        }
        self.start.read_dir().map_err(|cause| Error::io("read", self.start, &cause))?;
        let root = Path::new("/");
        let ripgrep = &IGNORE_FILES.map(|name| Rules::of_other_tool(root, name));
        self.visit(root, self.git_top(), Level { ripgrep, git: None }, &mut found)?;
        found.files.sort();
        Ok(found)
    }

    /// Where git's rules start. Those of a dotfiles repository in the home folder say nothing of a project below it.
    fn git_top(&self) -> &Path {
        let below_home =
            |folder: &&Path| folder.parent().is_some() && self.home.is_none_or(|home| !home.starts_with(folder));
        let repository = git::enclosing_root(self.start).filter(below_home);
        repository.or_else(|| self.start.ancestors().take_while(below_home).last()).unwrap_or(self.start)
    }

    /// Starts git's rules afresh at a repository, as git does, and goes on into the folder.
    fn visit(&self, folder: &Path, git_top: &Path, level: Level, found: &mut Found) -> Result<()> {
        let is_nested_repository = folder.starts_with(self.start) && folder.join(".git").symlink_metadata().is_ok();
        if folder != git_top && !is_nested_repository {
            return self.list(folder, git_top, level, found);
        }
        let rules = &Rules::as_git(folder, &IgnoreSettings::read(folder, self.cancel));
        let tracked = LazyCell::new(|| git::tracked_paths(folder));
        let tracks = &|path: &[u8]| {
            let next = tracked.get(tracked.partition_point(|file| file.as_slice() < path));
            next.is_some_and(|file| file == path || (path.ends_with(b"/") && file.starts_with(path)))
        };
        let git = Some(GitLevel { root: folder, rules, tracks, is_ignored: false });
        self.list(folder, git_top, Level { git, ..level }, found)
    }

    fn list(&self, folder: &Path, git_top: &Path, level: Level, found: &mut Found) -> Result<()> {
        self.cancel.check()?;
        // The folders above the start are passed only for their rules.
        if let Some(next) = self.start.strip_prefix(folder).ok().and_then(|rest| rest.iter().next()) {
            return self.enter(&folder.join(next), git_top, level, found);
        }
        let children = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let Some(children) = children.ok().filter(|_| folder.iter().count() <= MAX_DEPTH) else {
            found.skipped.push((Reason::Unreadable, folder.to_owned()));
            return Ok(());
        };
        for child in children.iter().filter(|child| child.file_name() != ".git") {
            let path = child.path();
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            let by_ripgrep = level.ripgrep_ignores(&path, is_folder);
            let is_ignored = by_ripgrep.unwrap_or_else(|| level.git.is_some_and(|git| git.ignores(&path, is_folder)));
            let is_tracked = |git: GitLevel| by_ripgrep.is_none() && (git.tracks)(&way(git.root, &path, is_folder));
            if is_ignored && !level.git.is_some_and(is_tracked) {
                continue;
            }
            if !(self.is_open)(&path) {
                found.skipped.push((Reason::Hidden, path));
            } else if is_folder {
                let git = level.git.map(|git| GitLevel { is_ignored, ..git });
                self.enter(&path, git_top, Level { git, ..level }, found)?;
            } else {
                if child.file_type().is_ok_and(|kind| kind.is_symlink()) && path.is_dir() {
                    found.skipped.push((Reason::Link, path.clone()));
                }
                found.files.push(path);
            }
        }
        Ok(())
    }

    /// Adds a child folder's own ignore files to the rules of its parent.
    fn enter(&self, folder: &Path, git_top: &Path, outer: Level, found: &mut Found) -> Result<()> {
        let from_root = way(Path::new("/"), folder, true);
        let ripgrep = &outer.ripgrep.each_ref().map(|rules| rules.inside(&from_root));
        let Some(git) = outer.git else { return self.visit(folder, git_top, Level { ripgrep, git: None }, found) };
        let from_top = way(git.root, folder, true);
        let rules = &git.rules.inside(&from_top);
        self.visit(folder, git_top, Level { ripgrep, git: Some(GitLevel { rules, ..git }) }, found)
    }
}

impl Level<'_> {
    /// `None` where no pattern matches.
    fn ripgrep_ignores(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let from_root = way(Path::new("/"), path, false);
        self.ripgrep.iter().find_map(|rules| rules.verdict(&from_root, is_folder).flatten())
    }
}

impl GitLevel<'_> {
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.is_ignored || self.rules.ignore(&way(self.root, path, false), is_folder) == Some(true)
    }
}
