//! Proves a work tree clean without starting git. It never reports a change: on any doubt it gives
//! up, and git is asked.
//!
//! The proof: the index's cached tree is `HEAD`'s, every tracked file is as the index recorded it,
//! and every other name is ignored. Here `None` always means doubt.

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

use super::{Repo, config::Config, ignore::Rules};
use crate::sys::text;

const MAX_DEPTH: usize = 64;
/// Below this many files, handing folders to other threads costs more than it saves.
const PARALLEL_FILES: usize = 4000;
const MAX_HASHED_BYTES: u64 = 1 << 20;
const UNUSUAL: Flags =
    Flags::STAGE_MASK.union(Flags::ASSUME_VALID).union(Flags::SKIP_WORKTREE).union(Flags::INTENT_TO_ADD);

pub fn is_proven(repo: &Repo) -> bool {
    prove(repo).is_some()
}

fn prove(repo: &Repo) -> Option<()> {
    let index = &repo.index().ok()?.0;
    let cached = index.tree()?;
    sure(cached.id == repo.head()?.tree && cached.num_entries? as usize == index.entries().len())?;
    let proof = Proof {
        root: repo.root(),
        common_dir: &repo.layout.common_dir,
        config: &repo.config,
        index,
        written: Time::try_from(std::time::UNIX_EPOCH + written_at(index)?).ok()?,
        trusts_mode: repo.config.flag("core.filemode").unwrap_or(true),
        converts: OnceLock::new(),
    };
    let root = fs::open(repo.root(), OFlags::DIRECTORY | OFlags::CLOEXEC, fs::Mode::empty()).ok()?;
    proof.folder(root, b"", index.entries(), &Rules::of(repo)?)
}

fn written_at(index: &State) -> Option<std::time::Duration> {
    let time = index.timestamp();
    Some(std::time::Duration::new(time.unix_seconds().try_into().ok()?, time.nanoseconds()))
}

fn sure(condition: bool) -> Option<()> {
    condition.then_some(())
}

struct Proof<'a> {
    root: &'a Path,
    common_dir: &'a Path,
    config: &'a Config,
    index: &'a State,
    written: Time,
    trusts_mode: bool,
    converts: OnceLock<bool>,
}

/// A folder to look into, with the tracked files under it.
struct Subfolder<'a> {
    /// From the root, with a final slash.
    path: std::borrow::Cow<'a, [u8]>,
    entries: &'a [Entry],
}

impl<'a> Proof<'a> {
    /// `path` is empty or ends in a slash, and `entries` are all the tracked files under it.
    fn folder(&self, fd: OwnedFd, path: &[u8], entries: &'a [Entry], rules: &Rules) -> Option<()> {
        sure(memchr::memchr_iter(b'/', path).count() < MAX_DEPTH)?;
        let mut tracked_names = Vec::new();
        let mut subfolders = Vec::new();
        let mut rest = entries;
        while let Some(first) = rest.first() {
            let full = first.path(self.index).as_bytes();
            let name = full.get(path.len()..)?;
            let length = match name.find_byte(b'/') {
                Some(slash) => {
                    let inner = &full[..=path.len() + slash];
                    let length = rest.partition_point(|entry| entry.path(self.index).starts_with(inner));
                    tracked_names.push(&name[..slash]);
                    subfolders.push(Subfolder { path: inner.into(), entries: &rest[..length] });
                    length
                }
                None => {
                    self.file(fd.as_fd(), name, first)?;
                    tracked_names.push(name);
                    1
                }
            };
            rest = &rest[length..];
        }
        tracked_names.sort_unstable();

        let mut listing = Dir::new(fd).ok()?;
        let mut found = 0;
        for child in listing.by_ref() {
            let child = child.ok()?;
            let name = child.file_name().to_bytes();
            if tracked_names.binary_search(&name).is_ok() {
                found += 1;
            } else if !(name == b"." || name == b".." || (name == b".git" && path.is_empty())) {
                sure(name != b".git" && name != b".gitattributes" && child.file_type() != FileType::Unknown)?;
                let mut untracked = [path, name].concat();
                let is_dir = child.file_type() == FileType::Directory;
                if !rules.ignore(&untracked, is_dir)? {
                    // Git passes over a folder that holds nothing but ignored files.
                    sure(is_dir)?;
                    untracked.push(b'/');
                    subfolders.push(Subfolder { path: untracked.into(), entries: &[] });
                }
            }
        }
        // A file system that folds case may have answered for a name that is spelled otherwise.
        sure(found == tracked_names.len())?;

        let fd = listing.fd().ok()?;
        let descend = |inner: &Subfolder<'a>| {
            let name = &inner.path[path.len()..inner.path.len() - 1];
            self.folder(open_folder(fd, name)?, &inner.path, inner.entries, &rules.inside(&inner.path))
        };
        if entries.len() >= PARALLEL_FILES {
            subfolders.par_iter().try_for_each(descend)
        } else {
            subfolders.iter().try_for_each(descend)
        }
    }

    fn file(&self, folder: BorrowedFd, name: &[u8], entry: &Entry) -> Option<()> {
        sure(!entry.flags.intersects(UNUSUAL))?;
        if entry.mode == Mode::COMMIT {
            // Only a submodule that was never checked out is sure to be clean.
            return sure(Dir::new(open_folder(folder, name)?).ok()?.take(3).count() == 2);
        }
        let stat = fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let is_executable = stat.st_mode & 0o100 != 0;
        sure(match (entry.mode, FileType::from_raw_mode(stat.st_mode)) {
            (Mode::FILE, FileType::RegularFile) => !(is_executable && self.trusts_mode),
            (Mode::FILE_EXECUTABLE, FileType::RegularFile) => is_executable || !self.trusts_mode,
            (Mode::SYMLINK, FileType::Symlink) => true,
            _ => false,
        })?;
        sure(u32::try_from(stat.st_size) == Ok(entry.stat.size))?;
        // Git records a size of zero to mark an entry that it could not vouch for.
        sure(entry.stat.size > 0 || entry.id.is_empty_blob())?;
        let is_as_recorded = same_stamp(&stat, &entry.stat);
        if is_as_recorded && entry.stat.mtime.secs < self.written.secs {
            return Some(());
        }
        // From here git compares content, after whatever conversion the repository asks for.
        sure(!self.converts.get_or_init(|| self.may_convert()))?;
        if is_as_recorded && entry.stat.mtime < self.written {
            return Some(());
        }
        self.same_content(entry)
    }

    fn same_content(&self, entry: &Entry) -> Option<()> {
        let path = self.root.join(OsStr::from_bytes(entry.path(self.index)));
        let content = match entry.mode {
            Mode::SYMLINK => path.read_link().ok()?.as_os_str().as_bytes().to_vec(),
            _ => text::read_regular(&path, MAX_HASHED_BYTES).ok()?,
        };
        sure(git2::Oid::hash_object(git2::ObjectType::Blob, &content).ok()?.as_bytes() == entry.id.as_bytes())
    }

    fn may_convert(&self) -> bool {
        let personal = self.config.personal_file("core.attributesfile", "attributes", self.root);
        let outside = [Some(self.common_dir.join("info/attributes")), Some("/etc/gitattributes".into()), personal];
        self.config.flag("core.autocrlf") == Some(true)
            || outside.iter().flatten().any(|file| file.exists())
            || self.index.entries().iter().any(|entry| entry.path(self.index).ends_with(b".gitattributes"))
    }
}

fn open_folder(parent: BorrowedFd, name: &[u8]) -> Option<OwnedFd> {
    fs::openat(parent, name, OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC, fs::Mode::empty()).ok()
}

/// The index keeps the low 32 bits of each figure.
fn same_stamp(stat: &Stat, recorded: &gix_index::entry::Stat) -> bool {
    Time { secs: stat.st_mtime as u32, nsecs: stat.st_mtime_nsec as u32 } == recorded.mtime
        && Time { secs: stat.st_ctime as u32, nsecs: stat.st_ctime_nsec as u32 } == recorded.ctime
        && (stat.st_ino as u32, stat.st_uid, stat.st_gid) == (recorded.ino, recorded.uid, recorded.gid)
}
