//! Proves that a work tree is clean without starting git.
//!
//! A work tree is clean if the index's cached tree is `HEAD`'s, every tracked file is as the index recorded it, and
//! every other name is ignored. This module never reports a change. On any doubt a function returns `None`, and the
//! caller runs `git status`.

use std::{
    ffi::OsStr,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::ffi::OsStrExt,
    },
    path::Path,
    sync::OnceLock,
};

use bstr::ByteSlice;
use gix_index::{
    Entry, State,
    entry::{Flags, Mode, stat::Time},
};
use rayon::prelude::*;
use rustix::fs::{self, AtFlags, Dir, FileType, OFlags, Stat};

use super::{Repo, config::Config, ignore::IgnoreRules};
use crate::sys::text;

/// The folder depth at which the proof gives up.
const MAX_DEPTH: usize = 64;
/// The number of tracked files below which handing subfolders to other threads costs more than it saves.
const MIN_FILES_FOR_PARALLEL: usize = 4000;
/// The size of the largest file whose content is hashed here.
const MAX_HASHED_BYTES: u64 = 1 << 20;
/// The index flags that only git can interpret.
const UNUSUAL_FLAGS: Flags =
    Flags::STAGE_MASK.union(Flags::ASSUME_VALID).union(Flags::SKIP_WORKTREE).union(Flags::INTENT_TO_ADD);

/// Returns true if the work tree is certainly clean. False means only that git must be asked.
pub fn is_provably_clean(repo: &Repo) -> bool {
    prove_clean(repo).is_some()
}

fn prove_clean(repo: &Repo) -> Option<()> {
    let index = &repo.index().ok()?.0;
    let cached_tree = index.tree()?;
    ensure(cached_tree.id == repo.head()?.tree && cached_tree.num_entries? as usize == index.entries().len())?;

    let check = CleanCheck {
        root: repo.root(),
        common_dir: &repo.layout.common_dir,
        config: &repo.config,
        index,
        index_time: Time::try_from(std::time::UNIX_EPOCH + index_timestamp(index)?).ok()?,
        trusts_mode: repo.config.flag("core.filemode").unwrap_or(true),
        converts: OnceLock::new(),
    };
    let root = fs::open(repo.root(), OFlags::DIRECTORY | OFlags::CLOEXEC, fs::Mode::empty()).ok()?;
    check.check_folder(root, b"", index.entries(), &IgnoreRules::of(repo)?)
}

fn index_timestamp(index: &State) -> Option<std::time::Duration> {
    let time = index.timestamp();
    Some(std::time::Duration::new(time.unix_seconds().try_into().ok()?, time.nanoseconds()))
}

/// Returns `None` unless `condition` holds, so that `?` gives up the proof.
fn ensure(condition: bool) -> Option<()> {
    condition.then_some(())
}

struct CleanCheck<'a> {
    root: &'a Path,
    common_dir: &'a Path,
    config: &'a Config,
    index: &'a State,
    /// The time at which the index was written.
    index_time: Time,
    /// Whether a change of the executable bit counts (`core.fileMode`).
    trusts_mode: bool,
    /// The cached result of `may_convert`.
    converts: OnceLock<bool>,
}

/// A folder to check, with the tracked files under it.
struct Subfolder<'a> {
    /// The path relative to the root, with a final slash.
    path: std::borrow::Cow<'a, [u8]>,
    entries: &'a [Entry],
}

impl<'a> CleanCheck<'a> {
    /// Checks a folder and everything under it. `path` is empty or ends in a slash, and `entries` are all the tracked
    /// files under it.
    fn check_folder(&self, fd: OwnedFd, path: &[u8], entries: &'a [Entry], rules: &IgnoreRules) -> Option<()> {
        ensure(memchr::memchr_iter(b'/', path).count() < MAX_DEPTH)?;

        // Check the tracked files directly in this folder, and group the other entries by subfolder.
        let mut tracked_names = Vec::new();
        let mut subfolders = Vec::new();
        let mut rest = entries;
        while let Some(first) = rest.first() {
            let full_path = first.path(self.index).as_bytes();
            let name = full_path.get(path.len()..)?;
            let consumed = match name.find_byte(b'/') {
                Some(slash) => {
                    let prefix = &full_path[..=path.len() + slash];
                    let consumed = rest.partition_point(|entry| entry.path(self.index).starts_with(prefix));
                    tracked_names.push(&name[..slash]);
                    subfolders.push(Subfolder { path: prefix.into(), entries: &rest[..consumed] });
                    consumed
                }
                None => {
                    self.check_file(fd.as_fd(), name, first)?;
                    tracked_names.push(name);
                    1
                }
            };
            rest = &rest[consumed..];
        }
        tracked_names.sort_unstable();

        // Check that every other name on disk is ignored.
        let mut listing = Dir::new(fd).ok()?;
        let mut found = 0;
        for child in listing.by_ref() {
            let child = child.ok()?;
            let name = child.file_name().to_bytes();
            if tracked_names.binary_search(&name).is_ok() {
                found += 1;
            } else if !(name == b"." || name == b".." || (name == b".git" && path.is_empty())) {
                ensure(name != b".git" && name != b".gitattributes" && child.file_type() != FileType::Unknown)?;
                let mut untracked = [path, name].concat();
                let is_dir = child.file_type() == FileType::Directory;
                if !rules.ignores_child(&untracked, is_dir)? {
                    // Git does not list a folder that holds only ignored files, so a folder may still be clean.
                    ensure(is_dir)?;
                    untracked.push(b'/');
                    subfolders.push(Subfolder { path: untracked.into(), entries: &[] });
                }
            }
        }
        // On a case-insensitive file system, `statat` may have found a file whose name differs in case.
        ensure(found == tracked_names.len())?;

        let fd = listing.fd().ok()?;
        let descend = |subfolder: &Subfolder<'a>| {
            let name = &subfolder.path[path.len()..subfolder.path.len() - 1];
            self.check_folder(
                open_folder(fd, name)?,
                &subfolder.path,
                subfolder.entries,
                &rules.inside(&subfolder.path),
            )
        };
        if entries.len() >= MIN_FILES_FOR_PARALLEL {
            return subfolders.par_iter().try_for_each(descend);
        }
        for subfolder in &subfolders {
            descend(subfolder)?;
        }
        Some(())
    }

    /// Checks that a tracked file, link or submodule matches its index entry.
    fn check_file(&self, folder: BorrowedFd, name: &[u8], entry: &Entry) -> Option<()> {
        ensure(!entry.flags.intersects(UNUSUAL_FLAGS))?;
        if entry.mode == Mode::COMMIT {
            // A submodule is certainly clean only if its folder is empty, with just `.` and `..`.
            return ensure(Dir::new(open_folder(folder, name)?).ok()?.take(3).count() == 2);
        }

        let stat = fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let is_executable = stat.st_mode & 0o100 != 0;
        ensure(match (entry.mode, FileType::from_raw_mode(stat.st_mode)) {
            (Mode::FILE, FileType::RegularFile) => !(is_executable && self.trusts_mode),
            (Mode::FILE_EXECUTABLE, FileType::RegularFile) => is_executable || !self.trusts_mode,
            (Mode::SYMLINK, FileType::Symlink) => true,
            _ => false,
        })?;
        ensure(u32::try_from(stat.st_size) == Ok(entry.stat.size))?;
        // Git records a size of zero to mark an entry whose stat data cannot be trusted.
        ensure(entry.stat.size > 0 || entry.id.is_empty_blob())?;

        // Matching stat data is enough only if the file is older than the index. A file that changed in the same
        // instant as the index was written could have the same timestamp.
        let is_as_recorded = stat_matches(&stat, &entry.stat);
        if is_as_recorded && entry.stat.mtime.secs < self.index_time.secs {
            return Some(());
        }
        // In the remaining cases git compares the content, after any conversion that the repository asks for.
        ensure(!self.converts.get_or_init(|| self.may_convert()))?;
        if is_as_recorded && entry.stat.mtime < self.index_time {
            return Some(());
        }
        self.check_content(entry)
    }

    /// Checks that the content on disk hashes to the entry's id.
    fn check_content(&self, entry: &Entry) -> Option<()> {
        let path = self.root.join(OsStr::from_bytes(entry.path(self.index)));
        let content = match entry.mode {
            Mode::SYMLINK => path.read_link().ok()?.as_os_str().as_bytes().to_vec(),
            _ => text::read_regular_file(&path, MAX_HASHED_BYTES).ok()?,
        };
        let id = git2::Oid::hash_object(git2::ObjectType::Blob, &content).ok()?;
        ensure(id.as_bytes() == entry.id.as_bytes())
    }

    /// Returns whether git might convert line endings or run a filter before it compares a file.
    fn may_convert(&self) -> bool {
        let user_attributes = self.config.user_file("core.attributesfile", "attributes", self.root);
        let attribute_files =
            [Some(self.common_dir.join("info/attributes")), Some("/etc/gitattributes".into()), user_attributes];
        self.config.flag("core.autocrlf") == Some(true)
            || attribute_files.iter().flatten().any(|file| file.exists())
            || self.index.entries().iter().any(|entry| entry.path(self.index).ends_with(b".gitattributes"))
    }
}

fn open_folder(parent: BorrowedFd, name: &[u8]) -> Option<OwnedFd> {
    fs::openat(parent, name, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, fs::Mode::empty()).ok()
}

/// Returns whether a file's times, inode and owner match the index, which keeps the low 32 bits of each.
fn stat_matches(stat: &Stat, recorded: &gix_index::entry::Stat) -> bool {
    Time { secs: stat.st_mtime as u32, nsecs: stat.st_mtime_nsec as u32 } == recorded.mtime
        && Time { secs: stat.st_ctime as u32, nsecs: stat.st_ctime_nsec as u32 } == recorded.ctime
        && (stat.st_ino as u32, stat.st_uid, stat.st_gid) == (recorded.ino, recorded.uid, recorded.gid)
}
