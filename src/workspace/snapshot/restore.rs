//! Takes paths from one state to another, and only those that are still in the first.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use super::{
    Change, Name, State,
    blobs::{Blob, Blobs},
    scan,
    turn::Changes,
};
use crate::{
    error::{Error, Result},
    sys::{
        drafts::Drafts,
        paths,
        spelling::{self, Listed, Listings},
        store,
    },
};

/// What chime 0.1 called its drafts. One that it left would keep a folder from being removed.
const OLD_DRAFT: &str = ".chime-restore.tmp";

pub struct Restore<'a> {
    root: &'a Path,
    blobs: &'a Blobs,
    /// From `before` to `after`.
    steps: &'a Changes,
    listings: RefCell<Listings>,
}

impl<'a> Restore<'a> {
    pub fn new(root: &'a Path, blobs: &'a Blobs, steps: &'a Changes) -> Self {
        Self { root, blobs, steps, listings: RefCell::default() }
    }

    /// `None` for what no snapshot could hold.
    pub fn current(&self, name: &Name) -> Option<State> {
        let path = self.root.join(name.path());
        match path.symlink_metadata() {
            Err(cause) if !paths::means_absent(&cause) => None,
            Ok(_) if !self.is_plain_way(name) || self.listed(name) != Listed::AsSpelled => Some(State::Absent),
            Ok(it) if it.is_dir() => Some(State::Folder { mode: it.mode() & 0o7777 }),
            Ok(file) => match scan::bytes_of(&path, &file) {
                Ok(bytes) => Some(scan::state_of(&file, Blob::of(&bytes)?)),
                Err(cause) => (cause.kind() == io::ErrorKind::NotFound).then_some(State::Absent),
            },
            Err(_) => Some(State::Absent),
        }
    }

    /// No symbolic link leads to it.
    fn is_plain_way(&self, name: &Name) -> bool {
        self.root.join(name.path()).parent().is_some_and(|folder| paths::resolve_symlinks(folder) == folder)
    }

    /// How the first part of the name that is not listed as it is spelled is listed.
    fn listed(&self, name: &Name) -> Listed {
        let way = name.folders().chain([name.clone()]).filter(|part| !part.0.is_empty());
        let mut parts = way.map(|part| self.listings.borrow_mut().of(&self.root.join(part.path())));
        parts.find(|listed| *listed != Listed::AsSpelled).unwrap_or(Listed::AsSpelled)
    }

    /// Whether the name finds a file that is called otherwise, as it may on a disk that ignores case.
    fn is_other_spelling(&self, name: &Name) -> bool {
        self.listed(name) == Listed::Otherwise
    }

    /// Writing at this name would hit a file or a folder that is spelled otherwise, and that these steps do not remove.
    fn is_taken_by_other_spelling(&self, name: &Name) -> bool {
        let stays = |part: Name| {
            let path = self.root.join(part.path());
            if path.symlink_metadata().is_err() || !self.is_other_spelling(&part) {
                return false;
            }
            let stored = spelling::stored_path(&path);
            let step = stored.strip_prefix(self.root).ok().and_then(|inner| self.steps.0.get(&Name::of(inner)));
            step.is_none_or(|step| step.after != State::Absent)
        };
        self.is_plain_way(name) && self.is_other_spelling(name) && name.folders().chain([name.clone()]).any(stays)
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
                || (change.after != State::Absent && self.is_taken_by_other_spelling(name))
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
            }
        }
        self.blobs.sync(self.steps.blobs())
    }

    /// The steps that are not done yet, which are all that taking this restore back may touch.
    pub fn remaining(&self) -> Changes {
        let remaining = self.steps.0.iter().filter(|(name, change)| self.current(name) != Some(change.after));
        Changes(remaining.map(|(name, change)| (name.clone(), *change)).collect())
    }

    /// The outermost folders that were to go, and that stay for the files in them.
    pub fn folders_that_stay(&self) -> Vec<String> {
        let steps = &self.steps.0;
        let is_to_go =
            |name: &Name| steps.get(name).is_some_and(|it| it.before.is_folder() && it.after == State::Absent);
        let outermost = steps.keys().filter(|name| is_to_go(name) && !name.folders().any(|it| is_to_go(&it)));
        outermost.filter(|name| self.current(name).is_some_and(State::is_folder)).map(Name::text).collect()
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

    /// Takes the steps, and may be repeated after a kill. Gives the paths that it left alone, as they have changed.
    pub fn run(&self) -> Result<Vec<String>> {
        let opened = self.open_folders();
        let left = self.write_all().inspect_err(|_| drop(self.set_modes(opened.iter().cloned().collect())))?;
        let wanted = self.steps.0.iter().filter_map(|(name, change)| match change.after {
            State::Folder { mode } => Some((name.clone(), mode)),
            _ => None,
        });
        self.set_modes(opened.into_iter().chain(wanted).collect())?;
        Ok(left)
    }

    /// Inner folders come first, since an outer one's mode may shut them in.
    fn set_modes(&self, modes: BTreeMap<Name, u32>) -> Result<()> {
        for (name, mode) in modes.iter().rev().filter(|(name, _)| self.current(name).is_some_and(State::is_folder)) {
            self.set_mode(name, *mode).map_err(|cause| Error::io("restore", &self.root.join(name.path()), &cause))?;
        }
        Ok(())
    }

    fn write_all(&self) -> Result<Vec<String>> {
        let mut left = Vec::new();
        let parent = |name: &Name| self.root.join(name.path().parent().unwrap_or(name.path()));
        let folders: BTreeSet<PathBuf> = self.steps.0.keys().map(parent).collect();
        let drafts = Drafts::in_folders(folders.iter().map(PathBuf::as_path).chain([self.root]))?;
        let failed = |name: &Name, cause| Error::io("restore", &self.root.join(name.path()), &cause);
        for (name, change) in self.steps.0.iter().rev().filter(|(name, _)| self.is_plain_way(name)) {
            let path = self.root.join(name.path());
            let _ = fs::remove_file(path.with_file_name(OLD_DRAFT));
            if change.before.is_folder() && !change.after.is_folder() && !self.is_other_spelling(name) {
                // One that holds ignored or later files stays.
                let _ = fs::remove_dir(&path);
            } else if change.before.blob().is_some()
                && change.after.blob().is_none()
                && self.current(name) == Some(change.before)
            {
                fs::remove_file(&path).map_err(|cause| failed(name, cause))?;
            }
            if path.symlink_metadata().is_err() {
                self.listings.borrow_mut().remove(&path);
            }
        }
        for (name, change) in &self.steps.0 {
            let current = self.current(name);
            let is_cleared = current == Some(State::Absent) && change.before.is_folder() != change.after.is_folder();
            match change.after {
                after
                    if current == Some(after) || (current.is_some_and(State::is_folder) && after.blob().is_none()) => {}
                State::Absent => left.push(name.text()),
                State::Folder { .. } if self.is_other_spelling(name) && !self.is_taken_by_other_spelling(name) => {
                    self.respell_folder(name).map_err(|cause| failed(name, cause))?;
                }
                _ if self.is_other_spelling(name) => left.push(name.text()),
                after if (current == Some(change.before) || is_cleared) && self.is_plain_way(name) => {
                    let bytes =
                        after.blob().map(|blob| self.blobs.read(blob, &name.text())).transpose()?.unwrap_or_default();
                    let path = self.root.join(name.path());
                    put(&path, after, &bytes, &drafts).map_err(|cause| failed(name, cause))?;
                    self.listings.borrow_mut().add(&path);
                }
                _ => left.push(name.text()),
            }
        }
        let changed =
            folders.into_iter().filter(|folder| folder != self.root && folder.is_dir() && File::open(folder).is_ok());
        store::sync_under(self.root, &changed.chain([self.root.to_owned()]).collect::<Vec<_>>())?;
        Ok(left)
    }

    /// A folder whose name changed only in case could not be removed, for the ignored files in it.
    fn respell_folder(&self, name: &Name) -> io::Result<()> {
        let path = self.root.join(name.path());
        let stored = spelling::other_spelling(&path).unwrap_or_else(|| path.clone());
        fs::rename(&stored, &path)?;
        self.listings.take();
        Ok(())
    }
}

fn put(path: &Path, state: State, bytes: &[u8], drafts: &Drafts) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match state {
        State::File { mode, .. } => {
            drafts.write_file(path, bytes, 0o600, |draft| draft.set_permissions(Permissions::from_mode(mode)))
        }
        State::Link { .. } => drafts.write_link(path, bytes),
        State::Folder { .. } | State::Absent => fs::create_dir(path),
    }
}
