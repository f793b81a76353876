//! Lists the files that may be indexed, as far as their names and sizes tell.

use std::{
    fs::DirEntry,
    io,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{Reason, tags};
use crate::{
    config::{INDEX_EXCLUDE_FOLDERS, INDEX_MAX_FILE_SIZE, PathPolicy, Settings},
    error::{Code, Error, Result},
    project::{
        files,
        git::{self, IgnoreSettings, Rules},
        secrets::suspect,
    },
    sys::{cancel::Cancel, stamp::Stamp, task_control::TaskControl, text, words},
};

const MAX_PATHS: usize = 500_000;
const MAX_BYTES: u64 = 2 << 30;
/// Each level takes room on the stack.
const MAX_DEPTH: usize = 100;
const OWN_IGNORE_FILES: [(&str, Reason); 2] =
    [(".indexignore", Reason::Indexignore), (".contextignore", Reason::Contextignore)];
const GENERATED_ENDINGS: &[&str] = &[
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "npm-shrinkwrap.json",
    "go.sum",
    ".min.js",
    ".min.css",
    ".js.map",
    ".css.map",
];

/// A project, and what is never indexed of it.
pub struct Scope {
    pub root: PathBuf,
    pub(super) most_file_bytes: u64,
    /// Where git's rules start. A project may be one folder of a repository.
    top: PathBuf,
    git: IgnoreSettings,
    excluded_folders: Vec<String>,
    /// Credentials and chime's own files, where they lie in the project.
    hidden: Vec<PathBuf>,
}

/// Paths are from the project's root.
pub(super) enum Entry {
    File(String, Stamp),
    LeftOut(Reason, String),
    Tag { tag: String, folder: String },
}

struct Walk<'a> {
    scope: &'a Scope,
    /// The way from `top` to the project.
    prefix: Vec<u8>,
    count: AtomicUsize,
    work: TaskControl<'a>,
}

pub(super) fn holds_rules(path: &str) -> bool {
    OWN_IGNORE_FILES.iter().map(|(name, _)| *name).chain([".gitignore"]).any(|name| files::split(path).1 == name)
}

impl Scope {
    pub fn new(root: PathBuf, settings: &Settings, cancel: &Cancel) -> Result<Self> {
        let mut hidden = PathPolicy::new(root.clone(), Vec::new(), settings)?.hidden;
        hidden.retain(|path| path.starts_with(&root) && *path != root);
        let home = settings.home()?;
        let top = git::enclosing_root(&root).filter(|top| !home.starts_with(top)).unwrap_or(&root).to_owned();
        Ok(Self {
            most_file_bytes: settings.get(&INDEX_MAX_FILE_SIZE)?.min(text::MAX_FILE_BYTES),
            excluded_folders: settings.get(&INDEX_EXCLUDE_FOLDERS)?,
            git: IgnoreSettings::read(&top, cancel),
            root,
            top,
            hidden,
        })
    }

    pub(super) fn walk(&self, work: TaskControl) -> Result<Vec<Entry>> {
        let parts = self.root.strip_prefix(&self.top).into_iter().flatten();
        let prefix = parts.flat_map(|part| [part.as_encoded_bytes(), b"/"].concat()).collect();
        let (walk, git) =
            (Walk { scope: self, prefix, count: AtomicUsize::new(0), work }, Rules::generous(&self.top, &self.git));
        let [index, context] = OWN_IGNORE_FILES.map(|(name, _)| git.of_files_named(name));
        let entries =
            walk.down_to_project(0, &[git, index, context]).map_err(|cause| Error::io("read", &self.root, &cause))?;
        work.cancel.check()?;
        let bytes: u64 =
            entries.iter().map(|entry| if let Entry::File(_, stamp) = entry { stamp.size } else { 0 }).sum();
        if walk.count.into_inner() > MAX_PATHS || bytes > MAX_BYTES {
            let message = format!("{} has over 500,000 files or 2 GiB to index", self.root.display());
            return Err(Error::new(Code::TooManyFiles, message, "list the bulky folders in .indexignore"));
        }
        Ok(entries)
    }

    /// As in `.gitignore`, a pattern with a slash starts at the root, and a bare name matches at any depth.
    fn excludes_folder(&self, path: &str, name: &str) -> bool {
        self.excluded_folders.iter().map(|pattern| pattern.trim_end_matches('/')).any(|pattern| {
            match pattern.contains('/') {
                true => words::glob(pattern.trim_start_matches("./").trim_start_matches('/'), path),
                false => words::glob(pattern, name),
            }
        })
    }
}

/// Rules that cannot be read might have excluded anything.
fn by_rule(rules: &[Rules; 3], path: &[u8], is_folder: bool) -> Option<Reason> {
    let reasons = [Reason::Gitignore, OWN_IGNORE_FILES[0].1, OWN_IGNORE_FILES[1].1];
    rules.iter().zip(reasons).find_map(|(rules, reason)| match rules.ignore(path, is_folder) {
        Some(is_ignored) => is_ignored.then_some(reason),
        None => Some(Reason::Unreadable),
    })
}

impl Walk<'_> {
    fn down_to_project(&self, done: usize, rules: &[Rules; 3]) -> io::Result<Vec<Entry>> {
        match memchr::memchr(b'/', &self.prefix[done..]).map(|slash| done + slash + 1) {
            Some(end) => match by_rule(rules, &self.prefix[..end - 1], true) {
                Some(reason) => Ok(vec![Entry::LeftOut(reason, "./".to_owned())]),
                None => self.down_to_project(end, &rules.each_ref().map(|it| it.inside(&self.prefix[..end]))),
            },
            None => self.folder("", rules),
        }
    }

    fn path_in_repository(&self, path: &str) -> Vec<u8> {
        [&self.prefix, path.as_bytes()].concat()
    }

    /// `path` is empty, or ends in a slash.
    fn folder(&self, path: &str, rules: &[Rules; 3]) -> io::Result<Vec<Entry>> {
        let folder = self.scope.root.join(path);
        let children =
            folder.read_dir()?.map(|child| child.map(|it| (it.file_name(), it))).collect::<io::Result<Vec<_>>>()?;
        if self.count.fetch_add(children.len(), Relaxed) > MAX_PATHS || self.work.cancel.requested() {
            return Ok(Vec::new());
        }
        if !path.is_empty() && children.iter().any(|(name, _)| name == ".git") {
            return Ok(vec![Entry::LeftOut(Reason::NestedRepository, path.to_owned())]);
        }
        let (mut entries, mut folders) = (Vec::with_capacity(children.len()), Vec::new());
        for (name, child) in children {
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            let inner = [path, &name.to_string_lossy(), if is_folder { "/" } else { "" }].concat();
            match name.to_str().map(|name| (name, self.exclusion(&inner, name, &child, rules))) {
                None => entries.push(Entry::LeftOut(Reason::Unreadable, inner)),
                Some((".git" | ".jj" | ".hg" | ".svn", _)) => {}
                Some((tags::FILE, _)) => entries.extend(self.tags(&folder, path)),
                Some((_, Some(reason))) => entries.push(Entry::LeftOut(reason, inner)),
                Some(_) if is_folder => folders.push(inner),
                Some((name, None)) => entries.push(self.file(inner, name, &child)),
            }
        }
        entries.par_extend(folders.into_par_iter().flat_map_iter(|inner| {
            let whole = self.path_in_repository(&inner);
            let below = || self.folder(&inner, &rules.each_ref().map(|it| it.inside(&whole))).ok();
            let below = (inner.matches('/').count() <= MAX_DEPTH).then(below).flatten();
            below.unwrap_or_else(|| vec![Entry::LeftOut(Reason::Unreadable, inner)])
        }));
        Ok(entries)
    }

    fn exclusion(&self, path: &str, name: &str, child: &DirEntry, rules: &[Rules; 3]) -> Option<Reason> {
        let (is_folder, path) = (path.ends_with('/'), path.trim_end_matches('/'));
        by_rule(rules, &self.path_in_repository(path), is_folder)
            .or_else(|| (is_folder && self.scope.excludes_folder(path, name)).then_some(Reason::ExcludedFolder))
            .or_else(|| self.scope.hidden.iter().any(|hidden| *hidden == child.path()).then_some(Reason::Secret))
    }

    fn file(&self, path: String, name: &str, child: &DirEntry) -> Entry {
        let reason = match child.metadata() {
            _ if suspect::is_name(name) => Reason::Secret,
            Ok(file) if file.is_symlink() => Reason::Link,
            Ok(file) if file.len() > self.scope.most_file_bytes => Reason::TooLarge,
            _ if GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending)) => Reason::Generated,
            Ok(file) if file.is_file() => return Entry::File(path, Stamp::of(&file)),
            _ => Reason::Unreadable,
        };
        Entry::LeftOut(reason, path)
    }

    fn tags(&self, folder: &Path, path: &str) -> Vec<Entry> {
        // A link could make the words of any file into tags, which are shown.
        let read = if folder.join(tags::FILE).is_symlink() {
            Err(io::Error::other("it is a link"))
        } else {
            tags::read(folder)
        };
        let tags =
            read.inspect_err(|cause| self.work.events.warn(&format!("{path}{} is passed over: {cause}", tags::FILE)));
        tags.into_iter().flatten().map(|tag| Entry::Tag { tag, folder: path.to_owned() }).collect()
    }
}
