//! Takes paths from one state to another, and only those that are still in the first.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsStr,
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{MetadataExt, OpenOptionsExt, PermissionsExt, symlink},
    },
    path::Path,
};

use super::{
    Change, Name, State,
    blobs::{Blob, Blobs},
    scan,
    turn::Changes,
};
use crate::{
    error::{Error, Result},
    sys::paths,
};

/// One name, so that a killed restore's is cleared by the next.
const DRAFT: &str = ".chime-restore.tmp";

pub struct Restore<'a> {
    pub root: &'a Path,
    pub blobs: &'a Blobs,
    /// From `before` to `after`.
    pub steps: &'a Changes,
}

impl Restore<'_> {
    /// `None` for what no snapshot could hold.
    pub fn current(&self, name: &Name) -> Option<State> {
        let path = self.root.join(name.path());
        match path.symlink_metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => None,
            Ok(it) if self.is_plain_way(name) && it.is_dir() => Some(State::Folder { mode: it.mode() & 0o7777 }),
            Ok(it) if self.is_plain_way(name) => {
                Some(scan::state_of(&it, Blob::of(&scan::bytes_of(&path, &it).ok()?)?))
            }
            _ => Some(State::Absent),
        }
    }

    /// No symbolic link leads to it.
    fn is_plain_way(&self, name: &Name) -> bool {
        self.root.join(name.path()).parent().is_some_and(|folder| paths::followed(folder) == folder)
    }

    /// The paths at which going on would destroy something that no snapshot has.
    pub fn conflicts(&self) -> Vec<String> {
        let steps = &self.steps.0;
        let is_in_conflict = |(name, change): &(&Name, &Change)| {
            let Some(current) = self.current(name) else { return true };
            let is_expected = [change.before, change.after].contains(&current)
                || (current.is_folder() && (change.before.is_folder() || change.after.is_folder()));
            let blocks_way = |folder: Name| match steps.get(&folder) {
                Some(change) => !change.after.is_folder(),
                None => self.root.join(folder.path()).symlink_metadata().is_ok_and(|it| !it.is_dir()),
            };
            let holds_strangers = || {
                let children = self.root.join(name.path()).read_dir().into_iter().flatten().flatten();
                children.into_iter().any(|child| !steps.contains_key(&Name::of(&name.path().join(child.file_name()))))
            };
            !is_expected
                || (change.after != State::Absent && name.folders().any(blocks_way))
                || (current.is_folder() && change.after.blob().is_some() && holds_strangers())
        };
        steps.iter().filter(is_in_conflict).map(|(name, _)| name.text()).collect()
    }

    /// What is written over must be there too, or there would be no way back.
    pub fn require_blobs(&self) -> Result<()> {
        for (name, change) in &self.steps.0 {
            for blob in [change.before.blob(), change.after.blob()].into_iter().flatten() {
                self.blobs.read(blob, &name.text())?;
                self.blobs.sync(blob);
            }
        }
        Ok(())
    }

    fn set_mode(&self, name: &Name, mode: u32) -> io::Result<()> {
        fs::set_permissions(self.root.join(name.path()), Permissions::from_mode(mode))
    }

    /// Lets their owner write in the folders on the way, and gives the modes that those had.
    fn open_folders(&self) -> Vec<(Name, u32)> {
        let folders: BTreeSet<Name> = self.steps.0.keys().flat_map(Name::folders).chain([Name(Vec::new())]).collect();
        let open = |name: Name| match self.current(&name)? {
            State::Folder { mode } if mode & 0o700 != 0o700 => {
                self.set_mode(&name, mode | 0o700).ok().map(|()| (name, mode))
            }
            _ => None,
        };
        folders.into_iter().filter_map(open).collect()
    }

    /// It may run again after a kill. Gives the paths that it left alone, since they have changed meanwhile.
    pub fn run(&self) -> Result<Vec<String>> {
        let mut left = Vec::new();
        let opened = self.open_folders();
        let failed = |name: &Name, cause| Error::io("restore", &self.root.join(name.path()), &cause);
        for (name, change) in self.steps.0.iter().rev().filter(|(name, _)| self.is_plain_way(name)) {
            let path = self.root.join(name.path());
            let _ = fs::remove_file(path.with_file_name(DRAFT));
            if change.before.is_folder() && !change.after.is_folder() {
                // One that holds ignored or later files stays.
                let _ = fs::remove_dir(&path);
            } else if change.before.blob().is_some()
                && change.after.blob().is_none()
                && self.current(name) == Some(change.before)
            {
                fs::remove_file(&path).map_err(|cause| failed(name, cause))?;
            }
        }
        for (name, change) in &self.steps.0 {
            let current = self.current(name);
            let is_cleared = current == Some(State::Absent) && change.before.is_folder() != change.after.is_folder();
            match change.after {
                after
                    if current == Some(after) || (current.is_some_and(State::is_folder) && after.blob().is_none()) => {}
                State::Absent => left.push(name.text()),
                after if (current == Some(change.before) || is_cleared) && self.is_plain_way(name) => {
                    let bytes =
                        after.blob().map(|blob| self.blobs.read(blob, &name.text())).transpose()?.unwrap_or_default();
                    put(&self.root.join(name.path()), after, &bytes).map_err(|cause| failed(name, cause))?;
                }
                _ => left.push(name.text()),
            }
        }
        let wanted = self.steps.0.iter().filter_map(|(name, change)| match change.after {
            State::Folder { mode } => Some((name.clone(), mode)),
            _ => None,
        });
        for (name, mode) in BTreeMap::from_iter(opened.into_iter().chain(wanted)).iter().rev() {
            if self.current(name).is_some_and(State::is_folder) {
                self.set_mode(name, *mode).map_err(|cause| failed(name, cause))?;
            }
        }
        Ok(left)
    }
}

fn put(path: &Path, state: State, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let draft = path.with_file_name(DRAFT);
    let write = |mode| {
        let mut file = File::options().write(true).create_new(true).mode(0o600).open(&draft)?;
        file.write_all(bytes)?;
        file.set_permissions(Permissions::from_mode(mode)).and_then(|()| file.sync_all())
    };
    let drafted = match state {
        State::File { mode, .. } => write(mode),
        State::Link { .. } => symlink(OsStr::from_bytes(bytes), &draft),
        State::Folder { .. } | State::Absent => return fs::create_dir(path),
    };
    drafted.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
