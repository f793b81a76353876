//! Reads git's index, the list of tracked files.

use std::{fs::Metadata, os::unix::fs::MetadataExt};

use bstr::{BStr, ByteSlice};
use gix_hash::Kind;
use gix_index::{
    State,
    entry::{Flags, Mode, Stat},
};

use super::{Id, config::Config, layout::Layout, program::GitProgram};
use crate::error::Result;

/// A repository's tracked files, sorted by path.
pub struct Index(pub(super) State);

/// An entry of the index.
#[derive(Clone, Copy)]
pub struct TrackedFile<'index> {
    /// The file's path, without the prefix that was asked for.
    pub path: &'index BStr,
    entry: &'index gix_index::Entry,
}

/// What git recorded about a file on disk.
#[derive(Clone, Copy)]
pub struct RecordedStat(Stat);

impl RecordedStat {
    /// Returns whether a file still has the recorded size and time. The index keeps the low 32 bits of each.
    pub fn matches(self, file: &Metadata) -> bool {
        let Stat { size, mtime, .. } = self.0;
        let has_same_time = file.mtime() as u32 == mtime.secs && [0, file.mtime_nsec() as u32].contains(&mtime.nsecs);
        file.is_file() && file.size() as u32 == size && has_same_time
    }
}

impl TrackedFile<'_> {
    pub fn id(&self) -> Id {
        self.entry.id
    }

    pub fn is_regular(&self) -> bool {
        matches!(self.entry.mode, Mode::FILE | Mode::FILE_EXECUTABLE)
    }

    pub fn is_submodule(&self) -> bool {
        self.entry.mode == Mode::COMMIT
    }

    /// Returns whether `assume-unchanged` or `skip-worktree` hides the file from `git status`.
    pub fn is_hidden(&self) -> bool {
        self.entry.flags.intersects(Flags::ASSUME_VALID | Flags::SKIP_WORKTREE)
    }

    /// Returns the size and the time of the file on disk when git last checked it.
    pub fn recorded_stat(&self) -> RecordedStat {
        RecordedStat(self.entry.stat)
    }

    /// Returns the file's size on disk when git last checked it, if the index recorded that.
    pub fn recorded_size(&self) -> Option<u64> {
        let size = self.entry.stat.size;
        (size > 0 || self.entry.id.is_empty_blob()).then_some(size.into())
    }
}

impl Index {
    pub(super) fn empty() -> Self {
        Self(State::new(Kind::Sha1))
    }

    /// Decodes the index file in process if `use_fast_path` allows it and the index is an ordinary one. Otherwise runs
    /// git.
    pub(super) fn read(layout: &Layout, config: &Config, program: &GitProgram, use_fast_path: bool) -> Result<Self> {
        if use_fast_path && let Some(index) = Self::decode(layout, config) {
            return Ok(index);
        }
        Self::read_with_git(program, config)
    }

    /// Decodes the index file. Returns `None` if it is unreadable, sparse or out of order.
    fn decode(layout: &Layout, config: &Config) -> Option<Self> {
        let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
        // Git does not verify the checksum either, except in `git fsck`.
        let skip_checksum = true;
        let path = layout.git_dir.join("index");
        let state = State::from(gix_index::File::at_or_default(path, config.hash_kind(), skip_checksum, options).ok()?);
        (!state.is_sparse() && state.verify_entries().is_ok()).then_some(Self(state))
    }

    /// Builds the index from `git ls-files`. The entries have no stat data.
    fn read_with_git(program: &GitProgram, config: &Config) -> Result<Self> {
        let mut state = State::new(config.hash_kind());
        let parse_error = || program.parse_error("list of files");
        let mut push = |flags, mode: &[u8], id: &[u8], path: &[u8]| -> Result<()> {
            let bits =
                u32::from_str_radix(&mode.to_str_lossy(), 8).map_err(|cause| parse_error().with_source(cause))?;
            let id = program.parse_id(id)?;
            state.dangerously_push_entry(Stat::default(), id, flags, Mode::from_bits_retain(bits), path.as_bstr());
            Ok(())
        };

        let listing = list_files(program, config, &["--stage", "-v"])?;
        for record in listing.split_str("\0").filter(|record| !record.is_empty()) {
            let ([tag, mode, id, _stage], path) = split_record(record).ok_or_else(parse_error)?;
            let flags = match tag {
                b"S" => Flags::SKIP_WORKTREE,
                [letter] if letter.is_ascii_lowercase() => Flags::ASSUME_VALID,
                _ => Flags::empty(),
            };
            if !path.ends_with(b"/") {
                push(flags, mode, id, path)?;
                continue;
            }

            // In a sparse index, a folder is one entry, so its files come from its tree.
            let tree = program.run(&["ls-tree", "-r", "-z", &id.to_str_lossy()])?;
            for record in tree.split_str("\0").filter(|record| !record.is_empty()) {
                let ([mode, _kind, id], inner) = split_record(record).ok_or_else(parse_error)?;
                push(flags, mode, id, &[path, inner].concat())?;
            }
        }
        Ok(Self(state))
    }

    /// Returns the files whose paths start with `prefix`, in order. A conflicted file appears once for each side.
    pub fn files<'a>(&'a self, prefix: &[u8]) -> impl Iterator<Item = TrackedFile<'a>> + use<'a> {
        let state = &self.0;
        let entries = state.entries();
        let entries = &entries[entries.partition_point(|entry| entry.path(state) < prefix)..];
        let entries = &entries[..entries.partition_point(|entry| entry.path(state).starts_with(prefix))];
        let prefix_length = prefix.len();
        entries.iter().map(move |entry| TrackedFile { path: &entry.path(state)[prefix_length..], entry })
    }

    /// Returns the id of the tree that the index would be committed as, if git has that at hand.
    pub fn cached_tree(&self) -> Option<Id> {
        let tree = self.0.tree()?;
        (tree.num_entries? as usize == self.0.entries().len()).then_some(tree.id)
    }

    /// Returns the file with exactly this path.
    pub fn file(&self, path: &[u8]) -> Option<TrackedFile<'_>> {
        self.files(path).next().filter(|file| file.path.is_empty())
    }
}

/// Runs `git ls-files -z`. A sparse index stays collapsed, with whole folders as entries, since expanding it touches
/// tree objects.
pub(super) fn list_files(program: &GitProgram, config: &Config, flags: &[&str]) -> Result<Vec<u8>> {
    let sparse_flag: &[&str] = if config.flag("index.sparse") == Some(true) { &["--sparse"] } else { &[] };
    program.run(&[&["ls-files", "-z"], sparse_flag, flags].concat())
}

/// Splits a record into the `N` words before its tab and the path after it.
fn split_record<const N: usize>(record: &[u8]) -> Option<([&[u8]; N], &[u8])> {
    let (words, path) = record.split_once_str("\t")?;
    Some((words.split_str(" ").collect::<Vec<_>>().try_into().ok()?, path))
}
