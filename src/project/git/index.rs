//! The list of tracked files.

use bstr::{BStr, ByteSlice};
use gix_hash::Kind;
use gix_index::{
    State,
    entry::{Flags, Mode, Stat},
};

use super::{Id, config::Config, layout::Layout, program::Program};
use crate::error::Result;

pub struct Index(pub(super) State);

#[derive(Clone, Copy)]
pub struct TrackedFile<'index> {
    /// Relative to the prefix that was asked for.
    pub path: &'index BStr,
    entry: &'index gix_index::Entry,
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

    /// Whether `git status` was told not to look at it.
    pub fn is_hidden(&self) -> bool {
        self.entry.flags.intersects(Flags::ASSUME_VALID | Flags::SKIP_WORKTREE)
    }

    /// Its size on disk when git last looked, if the index recorded that.
    pub fn recorded_size(&self) -> Option<u64> {
        let size = self.entry.stat.size;
        (size > 0 || self.entry.id.is_empty_blob()).then_some(size.into())
    }
}

impl Index {
    pub(super) fn empty() -> Self {
        Self(State::new(Kind::Sha1))
    }

    pub(super) fn read(layout: &Layout, config: &Config, program: &Program, short_cut: bool) -> Result<Self> {
        let hash = config.hash_kind();
        let decode = || {
            let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
            // Git does not verify the checksum either, outside `git fsck`.
            let file = gix_index::File::at_or_default(layout.git_dir.join("index"), hash, true, options).ok()?;
            Some(State::from(file)).filter(|state| !state.is_sparse() && state.verify_entries().is_ok())
        };
        match short_cut.then(decode).flatten() {
            Some(state) => Ok(Self(state)),
            None => Self::ask(program, config),
        }
    }

    fn ask(program: &Program, config: &Config) -> Result<Self> {
        let mut state = State::new(config.hash_kind());
        let garbled = || program.garbled("list of files");
        let mut push = |flags, mode: &[u8], id: &[u8], path: &[u8]| {
            let mode = Mode::from_bits_retain(u32::from_str_radix(&mode.to_str_lossy(), 8).map_err(|_| garbled())?);
            program.id(id).map(|id| state.dangerously_push_entry(Stat::default(), id, flags, mode, path.as_bstr()))
        };
        for record in list_files(program, config, &["--stage", "-v"])?.split_str("\0").filter(|it| !it.is_empty()) {
            let ([tag, mode, id, _stage], path) = fields(record).ok_or_else(garbled)?;
            let flags = match tag {
                b"S" => Flags::SKIP_WORKTREE,
                [letter] if letter.is_ascii_lowercase() => Flags::ASSUME_VALID,
                _ => Flags::empty(),
            };
            if !path.ends_with(b"/") {
                push(flags, mode, id, path)?;
                continue;
            }
            let tree = program.run(&["ls-tree", "-r", "-z", &id.to_str_lossy()])?;
            for record in tree.split_str("\0").filter(|it| !it.is_empty()) {
                let ([mode, _kind, id], inner) = fields(record).ok_or_else(garbled)?;
                push(flags, mode, id, &[path, inner].concat())?;
            }
        }
        Ok(Self(state))
    }

    /// The files whose paths start with `prefix`, in order. A conflicted file comes once for each side.
    pub fn files<'a>(&'a self, prefix: &[u8]) -> impl Iterator<Item = TrackedFile<'a>> + use<'a> {
        let state = &self.0;
        let entries = state.entries();
        let entries = &entries[entries.partition_point(|entry| entry.path(state) < prefix)..];
        let entries = &entries[..entries.partition_point(|entry| entry.path(state).starts_with(prefix))];
        let cut = prefix.len();
        entries.iter().map(move |entry| TrackedFile { path: &entry.path(state)[cut..], entry })
    }

    pub fn file(&self, path: &[u8]) -> Option<TrackedFile<'_>> {
        self.files(path).next().filter(|file| file.path.is_empty())
    }
}

/// A sparse index must stay folded, with whole folders as entries: unfolding it touches tree objects.
pub(super) fn list_files(program: &Program, config: &Config, flags: &[&str]) -> Result<Vec<u8>> {
    let folded: &[&str] = if config.flag("index.sparse") == Some(true) { &["--sparse"] } else { &[] };
    program.run(&[&["ls-files", "-z"], folded, flags].concat())
}

/// The words before a record's tab, and the path after it.
fn fields<const N: usize>(record: &[u8]) -> Option<([&[u8]; N], &[u8])> {
    let (words, path) = record.split_once_str("\t")?;
    Some((words.split_str(" ").collect::<Vec<_>>().try_into().ok()?, path))
}
