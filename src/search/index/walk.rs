//! Lists the files to index, judging only by their names, their sizes and the ignore rules.

use std::{
    fs::DirEntry,
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{SkipReason, source, tags};
use crate::{
    config::{INDEX_EXCLUDE_FOLDERS, INDEX_INCLUDE_FILES, INDEX_MAX_FILE_SIZE, PathPolicy, Settings},
    error::{Code, Error, Result},
    project::{
        files,
        git::{self, IgnoreRules, IgnoreSettings},
        secrets::suspect,
    },
    sys::{cancel::Cancel, file_stamp::FileStamp, paths, task_control::TaskControl, text, words},
};

const MAX_PATHS: usize = 500_000;
const MAX_BYTES: u64 = 2 << 30;
/// The limit on nested folders, since the walk is recursive and each level uses stack.
const MAX_DEPTH: usize = 100;
const OWN_IGNORE_FILES: [(&str, SkipReason); 2] =
    [(".indexignore", SkipReason::Indexignore), (".contextignore", SkipReason::Contextignore)];

/// A project's root, with the rules for what is never indexed.
pub struct Scope {
    pub root: PathBuf,
    pub(super) max_file_bytes: u64,
    /// The folder at which git's ignore rules start. A project may be one folder of a repository.
    repository_root: PathBuf,
    git: IgnoreSettings,
    excluded_folders: Vec<String>,
    /// The patterns of the files that the user wants although they look secret or generated.
    included_files: Vec<String>,
    /// The paths of credentials and of chime's own files that lie inside the project.
    hidden: Vec<PathBuf>,
}

/// One result of the walk. Paths are relative to the project's root.
pub(super) enum Entry {
    File(String, FileStamp),
    Skipped(SkipReason, String),
    Tag { tag: String, folder: String },
}

struct Walk<'a> {
    scope: &'a Scope,
    /// The path from the repository's root to the project's, which is empty or ends in a slash.
    prefix: Vec<u8>,
    count: AtomicUsize,
    control: TaskControl<'a>,
}

pub(super) fn is_ignore_file(path: &str) -> bool {
    let (_, name) = files::split(path);
    name == ".gitignore" || OWN_IGNORE_FILES.iter().any(|(own_name, _)| name == *own_name)
}

/// Returns an entry of `index.includeFiles` as a pattern from the project's root, or `None` if it is for another project.
///
/// Links are followed only above the root. One in the repository could otherwise point an entry at a secret.
fn within_project(entry: &str, root: &Path, home: &Path) -> Option<String> {
    let path = paths::resolve(Path::new(entry), root, Some(home));
    let written_root = path.ancestors().filter(|folder| paths::canonical_or_same(folder) == root).last()?;
    path.strip_prefix(written_root).ok().map(paths::to_text)
}

impl Scope {
    pub fn new(root: PathBuf, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let mut hidden = PathPolicy::new(root.clone(), Vec::new(), settings)?.hidden;
        hidden.retain(|path| path.starts_with(&root) && *path != root);
        let home = settings.home()?;
        let repository_root = git::enclosing_root(&root)
            .filter(|repository_root| !home.starts_with(repository_root))
            .unwrap_or(&root)
            .to_owned();
        Ok(Self {
            max_file_bytes: settings.get(&INDEX_MAX_FILE_SIZE)?.min(text::MAX_FILE_BYTES),
            excluded_folders: settings.get(&INDEX_EXCLUDE_FOLDERS)?,
            included_files: settings
                .get(&INDEX_INCLUDE_FILES)?
                .iter()
                .filter_map(|entry| within_project(entry, &root, home))
                .collect(),
            git: IgnoreSettings::read(&repository_root, cancel),
            root,
            repository_root,
            hidden,
        })
    }

    pub(super) fn walk(&self, control: TaskControl) -> Result<Vec<Entry>> {
        let parts = self.root.strip_prefix(&self.repository_root).into_iter().flatten();
        let prefix = parts.flat_map(|part| [part.as_encoded_bytes(), b"/"].concat()).collect();
        let walk = Walk { scope: self, prefix, count: AtomicUsize::new(0), control };
        let git = IgnoreRules::lenient(&self.repository_root, &self.git);
        let [index, context] = OWN_IGNORE_FILES.map(|(name, _)| git.of_files_named(name));
        let entries = walk
            .descend_to_project(0, &[git, index, context])
            .map_err(|cause| Error::io("read", &self.root, &cause))?;
        control.cancel.check()?;

        let bytes: u64 =
            entries.iter().map(|entry| if let Entry::File(_, stamp) = entry { stamp.size } else { 0 }).sum();
        if walk.count.into_inner() > MAX_PATHS || bytes > MAX_BYTES {
            let message = format!("{} has over 500,000 files or 2 GiB to index", self.root.display());
            return Err(Error::new(Code::TooManyFiles, message, "list the bulky folders in .indexignore"));
        }
        Ok(entries)
    }

    /// Returns whether the settings include a file that would be skipped for `reason`. A glob is not enough for a
    /// secret, so that none is sent that the user has not named.
    pub(super) fn includes_file(&self, path: &str, reason: SkipReason) -> bool {
        self.included_files.iter().any(|pattern| match reason {
            SkipReason::Secret => pattern == path,
            SkipReason::Generated => pattern == path || words::glob_matches(pattern, path),
            _ => false,
        })
    }

    /// Returns whether the settings exclude a folder. As in `.gitignore`, a pattern with a slash starts at the root,
    /// and a bare name matches at any depth.
    fn excludes_folder(&self, path: &str, name: &str) -> bool {
        self.excluded_folders.iter().map(|pattern| pattern.trim_end_matches('/')).any(|pattern| {
            if pattern.contains('/') {
                words::glob_matches(pattern.trim_start_matches("./").trim_start_matches('/'), path)
            } else {
                words::glob_matches(pattern, name)
            }
        })
    }
}

/// Returns which kind of ignore file excludes `path`, if any. Rules that cannot be read might exclude anything, so the
/// path is then skipped as unreadable.
fn ignore_reason(rules: &[IgnoreRules; 3], path: &[u8], is_folder: bool) -> Option<SkipReason> {
    let reasons = [SkipReason::Gitignore, OWN_IGNORE_FILES[0].1, OWN_IGNORE_FILES[1].1];
    rules.iter().zip(reasons).find_map(|(rules, reason)| match rules.ignores_child(path, is_folder) {
        Some(is_ignored) => is_ignored.then_some(reason),
        None => Some(SkipReason::Unreadable),
    })
}

impl Walk<'_> {
    /// Descends from the repository's root to the project, collecting ignore rules, and then walks the project.
    /// `offset` is the length of the part of the prefix that has been descended.
    fn descend_to_project(&self, offset: usize, rules: &[IgnoreRules; 3]) -> io::Result<Vec<Entry>> {
        let Some(length) = memchr::memchr(b'/', &self.prefix[offset..]) else { return self.walk_folder("", rules) };
        let slash = offset + length;
        if let Some(reason) = ignore_reason(rules, &self.prefix[..slash], true) {
            return Ok(vec![Entry::Skipped(reason, "./".to_owned())]);
        }
        self.descend_to_project(slash + 1, &rules.each_ref().map(|rules| rules.inside(&self.prefix[..=slash])))
    }

    fn path_in_repository(&self, path: &str) -> Vec<u8> {
        [&self.prefix, path.as_bytes()].concat()
    }

    /// Lists a folder, and its subfolders in parallel. `path` is empty, or ends in a slash.
    fn walk_folder(&self, path: &str, rules: &[IgnoreRules; 3]) -> io::Result<Vec<Entry>> {
        let folder = self.scope.root.join(path);
        let children = folder
            .read_dir()?
            .map(|child| child.map(|entry| (entry.file_name(), entry)))
            .collect::<io::Result<Vec<_>>>()?;
        if self.count.fetch_add(children.len(), Relaxed) > MAX_PATHS || self.control.cancel.is_requested() {
            return Ok(Vec::new());
        }
        if !path.is_empty() && children.iter().any(|(name, _)| name == ".git") {
            return Ok(vec![Entry::Skipped(SkipReason::NestedRepository, path.to_owned())]);
        }

        let mut entries = Vec::with_capacity(children.len());
        let mut folders = Vec::new();
        for (name, child) in children {
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            let child_path = [path, &name.to_string_lossy(), if is_folder { "/" } else { "" }].concat();
            let Some(name) = name.to_str() else {
                entries.push(Entry::Skipped(SkipReason::Unreadable, child_path));
                continue;
            };
            match (name, self.exclusion(&child_path, name, &child, rules)) {
                (".git" | ".jj" | ".hg" | ".svn", _) => {}
                (tags::FILE, _) => entries.extend(self.tags(&folder, path)),
                (_, Some(reason)) => entries.push(Entry::Skipped(reason, child_path)),
                _ if is_folder => folders.push(child_path),
                _ => entries.push(self.file(child_path, name, &child)),
            }
        }

        entries.par_extend(folders.into_par_iter().flat_map_iter(|subfolder| self.walk_subfolder(subfolder, rules)));
        Ok(entries)
    }

    /// Lists a subfolder, or reports it as unreadable if it cannot be listed or is nested too deep.
    fn walk_subfolder(&self, path: String, parent_rules: &[IgnoreRules; 3]) -> Vec<Entry> {
        if path.matches('/').count() <= MAX_DEPTH {
            let repository_path = self.path_in_repository(&path);
            let rules = parent_rules.each_ref().map(|rules| rules.inside(&repository_path));
            if let Ok(entries) = self.walk_folder(&path, &rules) {
                return entries;
            }
        }
        vec![Entry::Skipped(SkipReason::Unreadable, path)]
    }

    /// Returns the reason why an ignore file, a setting or the path policy excludes `path`, if one does.
    fn exclusion(&self, path: &str, name: &str, child: &DirEntry, rules: &[IgnoreRules; 3]) -> Option<SkipReason> {
        let is_folder = path.ends_with('/');
        let path = path.trim_end_matches('/');
        ignore_reason(rules, &self.path_in_repository(path), is_folder)
            .or_else(|| (is_folder && self.scope.excludes_folder(path, name)).then_some(SkipReason::ExcludedFolder))
            .or_else(|| self.scope.hidden.iter().any(|hidden| *hidden == child.path()).then_some(SkipReason::Secret))
    }

    fn file(&self, path: String, name: &str, child: &DirEntry) -> Entry {
        let is_included = |reason| self.scope.includes_file(&path, reason);
        let reason = match child.metadata() {
            _ if suspect::is_secret_name(name) && !is_included(SkipReason::Secret) => SkipReason::Secret,
            Ok(file) if file.is_symlink() => SkipReason::Link,
            _ if source::has_generated_name(name) && !is_included(SkipReason::Generated) => SkipReason::Generated,
            Ok(file) if file.len() > source::size_limit(Path::new(name), self.scope.max_file_bytes) => {
                SkipReason::TooLarge
            }
            Ok(file) if file.is_file() => return Entry::File(path, FileStamp::of(&file)),
            _ => SkipReason::Unreadable,
        };
        Entry::Skipped(reason, path)
    }

    fn tags(&self, folder: &Path, path: &str) -> Vec<Entry> {
        // Tags are shown, so following a symlink could disclose the words of any file.
        let read = if folder.join(tags::FILE).is_symlink() {
            Err(io::Error::other("it is a link"))
        } else {
            tags::read(folder)
        };
        match read {
            Ok(tags) => tags.into_iter().map(|tag| Entry::Tag { tag, folder: path.to_owned() }).collect(),
            Err(cause) => {
                self.control.events.warn(&format!("{path}{} is passed over: {cause}", tags::FILE));
                Vec::new()
            }
        }
    }
}
