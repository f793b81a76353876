//! Lists the files that a search covers, and the paths that it has to skip.

use std::{
    cell::LazyCell,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Error, Result},
    project::git::{self, IgnoreRules, IgnoreSettings},
    sys::cancel::Cancel,
};

/// ripgrep's ignore files, which override git's. The first takes precedence.
const IGNORE_FILES: [&str; 2] = [".rgignore", ".ignore"];
/// The limit on folder depth. The walk is recursive, so each level uses stack space.
const MAX_DEPTH: usize = 200;

/// The reason why a search skipped a file or folder that no ignore rule excludes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// The path cannot be opened, or is a folder over 200 levels deep.
    Unreadable,
    /// The file has over 64 MiB or 2,000,000 lines.
    TooLarge,
    /// The file has NUL bytes, or is a pipe, a socket or a device.
    Binary,
    /// The path is a symbolic link.
    Link,
    /// The path holds credentials, which a model may not read.
    Hidden,
}

/// The files that a walk found, and the paths that it skipped.
#[derive(Default)]
pub struct FileList {
    /// The files, sorted by path. A symbolic link counts as a file.
    pub files: Vec<PathBuf>,
    pub skipped: Vec<(SkipReason, PathBuf)>,
}

/// A walk over the files that neither git's nor ripgrep's ignore rules exclude.
pub struct Walk<'a> {
    /// The file or folder to start from, with symbolic links resolved. It is searched even if it is ignored.
    pub start: &'a Path,
    pub home: Option<&'a Path>,
    /// A test of whether the caller may see a path.
    pub is_visible: &'a dyn Fn(&Path) -> bool,
    pub cancel: &'a Cancel,
}

/// The ignore rules that apply in one folder.
#[derive(Clone, Copy)]
struct FolderRules<'a> {
    /// The rules from each of `IGNORE_FILES`.
    ripgrep: &'a [IgnoreRules<'a>; 2],
    /// Git's rules, or `None` above the folder at which they start.
    git: Option<GitRules<'a>>,
}

#[derive(Clone, Copy)]
struct GitRules<'a> {
    root: &'a Path,
    rules: &'a IgnoreRules<'a>,
    /// A test of whether git tracks a path. With a final slash, it tests for any tracked file under that path.
    is_tracked: &'a dyn Fn(&[u8]) -> bool,
    /// Whether the folder itself is ignored, and was entered only for the tracked files in it.
    is_folder_ignored: bool,
}

/// Returns `path` relative to `root`, as bytes. A folder's path ends in a slash, unless it is the root.
fn relative_bytes(root: &Path, path: &Path, is_folder: bool) -> Vec<u8> {
    let relative = path.strip_prefix(root).unwrap_or(path).as_os_str().as_bytes();
    if is_folder && !relative.is_empty() { [relative, b"/"].concat() } else { relative.to_vec() }
}

impl Walk<'_> {
    pub fn run(&self) -> Result<FileList> {
        let mut found = FileList::default();
        if !self.start.is_dir() {
            found.files.push(self.start.to_owned());
            return Ok(found);
        }
        // An unreadable start is an error, whereas an unreadable folder below it is only reported as skipped.
        self.start.read_dir().map_err(|cause| Error::io("read", self.start, &cause))?;

        let root = Path::new("/");
        let ripgrep = &IGNORE_FILES.map(|name| IgnoreRules::of_other_tool(root, name));
        self.visit(root, self.git_rules_root(), FolderRules { ripgrep, git: None }, &mut found)?;
        found.files.sort();
        Ok(found)
    }

    /// Returns the folder at which git's rules start: the enclosing repository, or else the outermost folder above the
    /// start that does not hold the home folder. A dotfiles repository in the home folder does not govern a project.
    fn git_rules_root(&self) -> &Path {
        let can_be_root =
            |folder: &&Path| folder.parent().is_some() && self.home.is_none_or(|home| !home.starts_with(folder));
        let repository = git::enclosing_root(self.start).filter(can_be_root);
        repository.or_else(|| self.start.ancestors().take_while(can_be_root).last()).unwrap_or(self.start)
    }

    /// Lists a folder. At a repository's root, first replaces git's rules with that repository's own, as git does.
    fn visit(&self, folder: &Path, git_root: &Path, rules: FolderRules, found: &mut FileList) -> Result<()> {
        let is_nested_repository = folder.starts_with(self.start) && folder.join(".git").symlink_metadata().is_ok();
        if folder != git_root && !is_nested_repository {
            return self.list(folder, git_root, rules, found);
        }

        let repository_rules = IgnoreRules::as_git(folder, &IgnoreSettings::read(folder, self.cancel));
        let tracked = LazyCell::new(|| git::tracked_paths(folder));
        let is_tracked = &|path: &[u8]| {
            let next = tracked.get(tracked.partition_point(|file| file.as_slice() < path));
            next.is_some_and(|file| file == path || (path.ends_with(b"/") && file.starts_with(path)))
        };
        let git = Some(GitRules { root: folder, rules: &repository_rules, is_tracked, is_folder_ignored: false });
        self.list(folder, git_root, FolderRules { git, ..rules }, found)
    }

    /// Adds a folder's files to `found`, and enters its subfolders.
    fn list(&self, folder: &Path, git_root: &Path, rules: FolderRules, found: &mut FileList) -> Result<()> {
        self.cancel.check()?;
        // The folders above the start are visited only to collect their rules.
        if let Ok(rest) = self.start.strip_prefix(folder)
            && let Some(next) = rest.iter().next()
        {
            return self.enter(&folder.join(next), git_root, rules, found);
        }

        let children = match folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>) {
            Ok(children) if folder.iter().count() <= MAX_DEPTH => children,
            _ => {
                found.skipped.push((SkipReason::Unreadable, folder.to_owned()));
                return Ok(());
            }
        };
        for child in children.iter().filter(|child| child.file_name() != ".git") {
            let path = child.path();
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            let ripgrep_verdict = rules.ripgrep_ignores(&path, is_folder);
            let is_ignored =
                ripgrep_verdict.unwrap_or_else(|| rules.git.is_some_and(|git| git.ignores(&path, is_folder)));
            // Git's rules never exclude a tracked file, but ripgrep's do.
            if is_ignored && (ripgrep_verdict.is_some() || !rules.git.is_some_and(|git| git.tracks(&path, is_folder))) {
                continue;
            }

            if !(self.is_visible)(&path) {
                found.skipped.push((SkipReason::Hidden, path));
            } else if is_folder {
                let git = rules.git.map(|git| GitRules { is_folder_ignored: is_ignored, ..git });
                self.enter(&path, git_root, FolderRules { git, ..rules }, found)?;
            } else {
                if child.file_type().is_ok_and(|kind| kind.is_symlink()) && path.is_dir() {
                    found.skipped.push((SkipReason::Link, path.clone()));
                }
                found.files.push(path);
            }
        }
        Ok(())
    }

    /// Adds a subfolder's own ignore files to the rules of its parent, and then visits the subfolder.
    fn enter(&self, folder: &Path, git_root: &Path, parent: FolderRules, found: &mut FileList) -> Result<()> {
        let from_root = relative_bytes(Path::new("/"), folder, true);
        let ripgrep = &parent.ripgrep.each_ref().map(|rules| rules.inside(&from_root));
        let Some(git) = parent.git else {
            return self.visit(folder, git_root, FolderRules { ripgrep, git: None }, found);
        };
        let from_repository = relative_bytes(git.root, folder, true);
        let rules = &git.rules.inside(&from_repository);
        self.visit(folder, git_root, FolderRules { ripgrep, git: Some(GitRules { rules, ..git }) }, found)
    }
}

impl FolderRules<'_> {
    /// Returns whether ripgrep's ignore files exclude `path`, or `None` if none of their patterns matches it.
    fn ripgrep_ignores(&self, path: &Path, is_folder: bool) -> Option<bool> {
        let from_root = relative_bytes(Path::new("/"), path, false);
        self.ripgrep.iter().find_map(|rules| rules.match_child(&from_root, is_folder).flatten())
    }
}

impl GitRules<'_> {
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.is_folder_ignored
            || self.rules.ignores_child(&relative_bytes(self.root, path, false), is_folder) == Some(true)
    }

    /// Returns whether git tracks this file, or any file under this folder.
    fn tracks(&self, path: &Path, is_folder: bool) -> bool {
        (self.is_tracked)(&relative_bytes(self.root, path, is_folder))
    }
}
