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
            None => Self::ask(program, hash),
        }
    }

    fn ask(program: &Program, hash: Kind) -> Result<Self> {
        let mut state = State::new(hash);
        let listing = program.run(&["ls-files", "-z", "--stage", "-v"])?;
        for record in listing.split_str("\0").filter(|record| !record.is_empty()) {
            let garbled = || program.garbled("list of files");
            let (fields, path) = record.split_once_str("\t").ok_or_else(garbled)?;
            let [tag, mode, id, _stage] = fields.split_str(" ").collect::<Vec<_>>()[..] else {
                return Err(garbled());
            };
            let flags = match tag {
                b"S" => Flags::SKIP_WORKTREE,
                [letter] if letter.is_ascii_lowercase() => Flags::ASSUME_VALID,
                _ => Flags::empty(),
            };
            let mode = Mode::from_bits_retain(u32::from_str_radix(&mode.to_str_lossy(), 8).map_err(|_| garbled())?);
            state.dangerously_push_entry(Stat::default(), program.id(id)?, flags, mode, path.as_bstr());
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
