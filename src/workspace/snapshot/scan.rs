//! Takes a picture of a project. It reads only the files whose stamp is new.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, Metadata},
    io,
    os::unix::fs::MetadataExt,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{
    blobs::{Blob, Blobs},
    tree::{Content, Entry, Name, Snapshot, State, is_precious},
};
use crate::{
    error::{Code, Error, Result},
    project::git::{self, IgnoreSettings, Rules},
    sys::{
        clock, paths,
        spelling::{Listed, Listings},
        stamp::Stamp,
        task_control::TaskControl,
        text,
    },
};

pub const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_PATHS: usize = 500_000;
const MAX_NEW_BYTES: u64 = 4 << 30;
/// Each level takes room on the stack.
const MAX_DEPTH: usize = 100;

/// A path that was looked at and not yet read.
enum Found {
    Present(Metadata),
    Ignored(Stamp),
    Passed(Content),
}

pub struct Listing {
    pub present: Vec<(Name, Metadata)>,
    pub ignored: Vec<Name>,
}

pub struct Scanner<'a> {
    pub root: &'a Path,
    pub repository: &'a Path,
    /// An earlier picture, which spares reading the files that have not changed.
    pub known: &'a Snapshot,
    /// Undo will rely on the blobs, so each is checked and synced. A private copy needs neither.
    pub is_for_undo: bool,
    pub work: TaskControl<'a>,
}

struct Walk<'a> {
    scanner: &'a Scanner<'a>,
    settings: IgnoreSettings,
    count: AtomicUsize,
}

impl Walk<'_> {
    /// `outer` has the rules of the folder above, with the folder at which they start.
    fn folder(&self, name: &Path, outer: Option<(&Rules, &Path)>, depth: usize) -> io::Result<Vec<(Name, Found)>> {
        let folder = self.scanner.root.join(name);
        let children = folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        if self.count.fetch_add(children.len(), Relaxed) > MAX_PATHS || self.scanner.work.cancel.requested() {
            return Ok(Vec::new());
        }
        // A nested repository has its own rules only.
        let outer = outer.filter(|_| children.iter().all(|child| child.file_name() != ".git"));
        let top = outer.map_or(folder.as_path(), |(_, top)| top);
        let from_top = |path: &Path| Name::of(path.strip_prefix(top).unwrap_or(path)).0;
        let way = [from_top(&folder), b"/".to_vec()].concat();
        let rules = outer.map_or_else(|| Rules::as_git(top, &self.settings), |(rules, _)| rules.inside(&way));
        let (mut found, mut folders) = (Vec::with_capacity(children.len()), Vec::new());
        for child in children {
            let (inner, is_folder) = (name.join(child.file_name()), child.file_type().is_ok_and(|kind| kind.is_dir()));
            if child.file_name() == ".git" || rules.ignore(&from_top(&child.path()), is_folder) == Some(true) {
                let watched = (is_precious(&Name::of(&inner)) && !is_folder).then(|| child.metadata().ok()).flatten();
                found.push((Name::of(&inner), Found::Ignored(watched.as_ref().map(Stamp::of).unwrap_or_default())));
                continue;
            }
            match child.metadata() {
                Ok(metadata) if metadata.is_dir() => folders.push((inner, metadata)),
                Ok(metadata) => found.push((Name::of(&inner), Found::Present(metadata))),
                Err(_) => found.push((Name::of(&inner), Found::Passed(Content::Unreadable))),
            }
        }
        let below = folders.into_par_iter().flat_map_iter(|(inner, metadata)| {
            let below = (depth < MAX_DEPTH).then(|| self.folder(&inner, Some((&rules, top)), depth + 1).ok()).flatten();
            let own = if below.is_some() { Found::Present(metadata) } else { Found::Passed(Content::Unreadable) };
            below.into_iter().flatten().chain([(Name::of(&inner), own)])
        });
        found.par_extend(below);
        Ok(found)
    }
}

impl Scanner<'_> {
    /// All that is not ignored, and the `pinned` files even if they are.
    pub fn whole<'a>(&self, pinned: impl Iterator<Item = &'a Name>) -> Result<Snapshot> {
        let started_ns = clock::system_ns();
        let mut picture = Snapshot { started_ns, entries: self.read(self.walk()?)? };
        let tracked = self.tracked_in_nested_repositories(&picture);
        let is_passed_over = |name: &&Name| picture.state(name).is_none();
        let pinned = Vec::from_iter(pinned.filter(is_passed_over));
        let passed_over = pinned.into_iter().chain(tracked.iter().filter(is_passed_over));
        // A folder that counted as looked into would make all in it seem absent.
        let listings = &mut Listings::default();
        let pinned = passed_over
            .filter_map(|name| self.look(name, listings))
            .filter(|(_, found)| !matches!(found, Found::Present(it) if it.is_dir()));
        let pinned = self.read(pinned.collect())?;
        picture.entries.extend(pinned);
        Ok(picture)
    }

    fn walk(&self) -> Result<Vec<(Name, Found)>> {
        let walk = Walk {
            scanner: self,
            settings: IgnoreSettings::read(self.root, self.work.cancel),
            count: AtomicUsize::new(0),
        };
        let found = walk.folder(Path::new(""), None, 0).map_err(|cause| Error::io("read", self.root, &cause))?;
        self.work.cancel.check()?;
        if walk.count.into_inner() > MAX_PATHS { Err(self.too_much("500,000 files")) } else { Ok(found) }
    }

    /// What `whole` would read, without reading it.
    pub fn list(&self, pinned: &[Name]) -> Result<Listing> {
        let (mut present, mut ignored) = (HashMap::new(), Vec::new());
        for (name, found) in self.walk()? {
            match found {
                Found::Present(metadata) => drop(present.insert(name, metadata)),
                Found::Ignored(_) => ignored.push(name),
                Found::Passed(_) => {}
            }
        }
        let listings = &mut Listings::default();
        for name in pinned {
            if !present.contains_key(name)
                && let Some((name, Found::Present(metadata))) = self.look(name, listings)
            {
                present.insert(name, metadata);
            }
        }
        match present.values().map(Metadata::len).sum::<u64>() > MAX_NEW_BYTES {
            true => Err(self.too_much("4 GiB of files")),
            false => Ok(Listing { present: present.into_iter().collect(), ignored }),
        }
    }

    fn tracked_in_nested_repositories(&self, picture: &Snapshot) -> Vec<Name> {
        let folders = picture.entries.keys().filter_map(|name| name.0.strip_suffix(b"/.git"));
        let tracked = |folder: &[u8]| {
            let paths = git::tracked_paths(&self.root.join(Name(folder.to_vec()).path()));
            Vec::from_iter(paths.iter().map(|path| Name([folder, b"/", path].concat())))
        };
        folders.flat_map(tracked).collect()
    }

    /// One path and the folders above it. It says nothing of any other path.
    pub fn one(&self, name: &Name) -> Result<Snapshot> {
        let listings = &mut Listings::default();
        let found = name.folders().chain([name.clone()]).filter_map(|name| self.look(&name, listings));
        Ok(Snapshot { started_ns: clock::system_ns(), entries: self.read(found.collect())? })
    }

    /// The known picture's own paths as they are now, and none that is new.
    pub fn again(&self) -> Result<Snapshot> {
        let kept = self.known.entries.iter().filter(|(_, entry)| matches!(entry.content, Content::Kept(_)));
        let mut entries = self.known.entries.clone();
        let listings = &mut Listings::default();
        entries.extend(self.read(kept.filter_map(|(name, _)| self.look(name, listings)).collect())?);
        Ok(Snapshot { started_ns: self.known.started_ns, entries })
    }

    fn look(&self, name: &Name, listings: &mut Listings) -> Option<(Name, Found)> {
        let path = self.root.join(name.path());
        let is_behind_link = paths::resolve_symlinks(path.parent()?) != path.parent()?;
        // After a rename that changed only the case, a Mac's disk still finds the file under its old name.
        let mut way = name.folders().chain([name.clone()]).map(|part| self.root.join(part.path()));
        let is_other_spelling = way.any(|part| listings.of(&part) != Listed::AsSpelled);
        let found = match path.symlink_metadata() {
            Ok(metadata) if !is_behind_link && !is_other_spelling => Found::Present(metadata),
            Err(cause) if !paths::means_absent(&cause) => Found::Passed(Content::Unreadable),
            _ => Found::Passed(Content::Kept(State::Absent)),
        };
        Some((name.clone(), found))
    }

    fn read(&self, found: Vec<(Name, Found)>) -> Result<HashMap<Name, Entry>> {
        if found.is_empty() {
            return Ok(HashMap::new());
        }
        let mut entries = HashMap::with_capacity(found.len());
        let mut unread = Vec::new();
        let doubtful = self.doubtful_blobs();
        for (name, found) in found {
            let (content, stamp) = match found {
                Found::Ignored(stamp) => (Content::Ignored, stamp),
                Found::Passed(content) => (content, Stamp::default()),
                Found::Present(it) if it.is_dir() => {
                    (Content::Kept(State::Folder { mode: it.mode() & 0o7777 }), Stamp::default())
                }
                Found::Present(it) if !it.is_file() && !it.is_symlink() => (Content::Special, Stamp::default()),
                Found::Present(it) if it.len() > MAX_FILE_BYTES => (Content::TooLarge, Stamp::of(&it)),
                Found::Present(it) => match self.known.entries.get(&name) {
                    Some(known)
                        if known.stamp == Stamp::of(&it)
                            && known.stamp.was_settled_at(self.known.started_ns)
                            && known.blob().is_none_or(|blob| !doubtful.contains(&blob)) =>
                    {
                        (known.content, known.stamp)
                    }
                    _ => {
                        unread.push((name, it));
                        continue;
                    }
                },
            };
            entries.insert(name, Entry { content, stamp });
        }
        let bytes: u64 = unread.iter().map(|(_, metadata)| metadata.len()).sum();
        if bytes > MAX_NEW_BYTES {
            return Err(self.too_much("4 GiB of new files"));
        }
        if unread.len() > 100 {
            self.work.events.step("Taking a snapshot", Some(bytes));
        }
        let (repository, root, work) = (self.repository, self.root, self.work);
        let read = unread.into_par_iter().with_min_len(16).map_init(
            || Blobs::open(repository),
            |blobs, (name, metadata)| {
                work.cancel.check()?;
                let content = keep(&root.join(name.path()), &metadata, blobs.as_ref().map_err(Error::clone)?)?;
                work.events.moved(metadata.len());
                Ok((name, Entry { content, stamp: Stamp::of(&metadata) }))
            },
        );
        let read = read.collect::<Result<Vec<_>>>()?;
        if self.is_for_undo && !read.is_empty() {
            Blobs::open(repository)?.sync(read.iter().filter_map(|(_, entry)| entry.blob()))?;
        }
        entries.extend(read);
        Ok(entries)
    }

    /// The known picture's blobs whose stored copies have changed or gone since it was begun.
    fn doubtful_blobs(&self) -> HashSet<Blob> {
        if !self.is_for_undo {
            return HashSet::new();
        }
        let (repository, checked_ns) = (self.repository, self.known.started_ns);
        let blobs = self.known.entries.par_iter().filter_map(|(_, entry)| entry.blob());
        blobs.filter(|blob| !blob.is_unchanged_since(checked_ns, repository)).collect()
    }

    fn too_much(&self, limit: &str) -> Error {
        let message = format!(
            "{} has over {limit} that are not ignored, which is too much to copy or to keep for undo",
            self.root.display()
        );
        Error::new(Code::SnapshotFailed, message, "list the bulky folders in .gitignore, or work in a smaller project")
    }
}

/// A file's bytes, or a link's target.
pub fn bytes_of(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
    match metadata.is_symlink() {
        true => fs::read_link(path).map(|target| target.into_os_string().into_encoded_bytes()),
        false => text::read_regular(path, MAX_FILE_BYTES),
    }
}

pub fn state_of(metadata: &Metadata, blob: Blob) -> State {
    if metadata.is_symlink() { State::Link { blob } } else { State::File { blob, mode: metadata.mode() & 0o7777 } }
}

fn keep(path: &Path, metadata: &Metadata, blobs: &Blobs) -> Result<Content> {
    let Ok(bytes) = bytes_of(path, metadata) else { return Ok(Content::Unreadable) };
    Ok(Content::Kept(state_of(metadata, blobs.write(&bytes)?)))
}
