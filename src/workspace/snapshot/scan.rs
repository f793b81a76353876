//! Takes a snapshot of a project. It reads only the files whose stamp has changed since the previous snapshot.

use std::{
    collections::HashSet,
    fs::{self, Metadata},
    io,
    os::unix::fs::MetadataExt,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::{
    blob_id::BlobId,
    blob_store::{BlobFiles, BlobStore},
    path_state::{PathState, RelativePath},
    tree::{Content, Entry, Snapshot},
};
use crate::{
    error::{Code, Error, Result},
    project::git::{self, IgnoreRules, IgnoreSettings},
    sys::{
        clock,
        file_stamp::FileStamp,
        path_spelling::{ListingCache, SpellingMatch},
        paths,
        task_control::TaskControl,
        text,
    },
};

const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_PATHS: usize = 500_000;
const MAX_NEW_BYTES: u64 = 4 << 30;
/// The limit on folder depth. The walk is recursive, so each level uses stack space.
const MAX_DEPTH: usize = 100;

/// The result of inspecting a path, before any content is read.
enum Found {
    Present(Metadata),
    /// An ignored path. Only a precious file has a real stamp, which is how a change to it is noticed.
    Ignored(FileStamp),
    /// A path with nothing to read, because it is absent or unreadable.
    Unavailable(Content),
}

/// A project's paths, without their content.
pub struct Listing {
    pub present: Vec<(RelativePath, Metadata)>,
    pub ignored: Vec<RelativePath>,
}

/// The inputs for taking a snapshot.
pub struct Scanner<'a> {
    pub root: &'a Path,
    /// The shadow repository that receives the files' contents.
    pub repository: &'a Path,
    /// An earlier snapshot, which saves reading the files that have not changed.
    pub previous: &'a Snapshot,
    /// Whether undo will rely on the blobs, so that each must be checked and synced. A private copy needs neither.
    pub is_for_undo: bool,
    pub control: TaskControl<'a>,
}

/// The shared state of one parallel walk over a project.
struct Walk<'a> {
    scanner: &'a Scanner<'a>,
    settings: IgnoreSettings,
    path_count: AtomicUsize,
}

impl Walk<'_> {
    /// Lists everything under `folder`, which is relative to the root. `parent_rules` holds the parent's ignore rules
    /// and the folder at which they start. Stops early if the walk is cancelled or too large, which the caller checks.
    fn visit(
        &self,
        folder: &Path,
        parent_rules: Option<(&IgnoreRules, &Path)>,
        depth: usize,
    ) -> io::Result<Vec<(RelativePath, Found)>> {
        let absolute_folder = self.scanner.root.join(folder);
        let children = absolute_folder.read_dir()?.collect::<io::Result<Vec<_>>>()?;
        if self.path_count.fetch_add(children.len(), Relaxed) > MAX_PATHS || self.scanner.control.cancel.is_requested()
        {
            return Ok(Vec::new());
        }

        // A nested repository obeys only its own rules.
        let is_repository = children.iter().any(|child| child.file_name() == ".git");
        let parent_rules = if is_repository { None } else { parent_rules };
        let rules_root = parent_rules.map_or(absolute_folder.as_path(), |(_, rules_root)| rules_root);
        // The prefix is the folder's path from where the rules start, with a final slash unless it is empty.
        let folder_prefix = RelativePath::of(&absolute_folder.strip_prefix(rules_root).unwrap_or(folder).join("")).0;
        let rules = match parent_rules {
            Some((rules, _)) => rules.inside(&folder_prefix),
            None => IgnoreRules::as_git(rules_root, &self.settings),
        };

        let mut found = Vec::with_capacity(children.len());
        let mut subfolders = Vec::new();
        for child in children {
            let name = child.file_name();
            let path = RelativePath::of(&folder.join(&name));
            let from_rules_root = [&folder_prefix, name.as_encoded_bytes()].concat();
            let is_folder = child.file_type().is_ok_and(|kind| kind.is_dir());
            if name == ".git" || rules.ignores_child(&from_rules_root, is_folder) == Some(true) {
                let metadata = if path.is_precious() && !is_folder { child.metadata().ok() } else { None };
                found.push((path, Found::Ignored(metadata.as_ref().map(FileStamp::of).unwrap_or_default())));
                continue;
            }
            match child.metadata() {
                Ok(metadata) if metadata.is_dir() => subfolders.push((path, metadata)),
                Ok(metadata) => found.push((path, Found::Present(metadata))),
                Err(_) => found.push((path, Found::Unavailable(Content::Unreadable))),
            }
        }

        found.par_extend(subfolders.into_par_iter().flat_map_iter(|(path, metadata)| {
            let contents = if depth < MAX_DEPTH {
                self.visit(path.as_path(), Some((&rules, rules_root)), depth + 1).ok()
            } else {
                None
            };
            let subfolder =
                if contents.is_some() { Found::Present(metadata) } else { Found::Unavailable(Content::Unreadable) };
            contents.into_iter().flatten().chain([(path, subfolder)])
        }));
        Ok(found)
    }
}

impl Scanner<'_> {
    /// Takes a snapshot of every path that is not ignored. The `forced` files, and the files that a nested repository
    /// tracks, are included even if they are ignored.
    pub fn scan_project<'a>(&self, forced: impl Iterator<Item = &'a RelativePath>) -> Result<Snapshot> {
        let started_ns = clock::system_time_ns();
        let mut snapshot = Snapshot { started_ns, entries: self.read_entries(self.walk()?)? };

        let tracked = self.tracked_in_nested_repositories(&snapshot);
        let was_skipped = |path: &&RelativePath| snapshot.state(path).is_none();
        let mut skipped: Vec<&RelativePath> = forced.filter(was_skipped).collect();
        skipped.extend(tracked.iter().filter(was_skipped));

        let mut listings = ListingCache::default();
        let forced_files = skipped
            .into_iter()
            .filter_map(|path| self.inspect(path, &mut listings))
            // A folder is left out, because an entry for it would make everything in it seem absent.
            .filter(|(_, found)| !matches!(found, Found::Present(metadata) if metadata.is_dir()))
            .collect();
        snapshot.entries.extend(self.read_entries(forced_files)?);
        Ok(snapshot)
    }

    /// Takes a snapshot of one path and the folders above it. The result says nothing about any other path.
    pub fn scan_path(&self, path: &RelativePath) -> Result<Snapshot> {
        let started_ns = clock::system_time_ns();
        let mut listings = ListingCache::default();
        let found = path.parents_then_self().filter_map(|path| self.inspect(&path, &mut listings)).collect();
        Ok(Snapshot { started_ns, entries: self.read_entries(found)? })
    }

    /// Takes a snapshot of the paths that the previous snapshot recorded, without looking for new ones.
    pub fn rescan_previous_paths(&self) -> Result<Snapshot> {
        let mut listings = ListingCache::default();
        let found =
            self.previous.recorded_entries().filter_map(|(path, _)| self.inspect(path, &mut listings)).collect();
        let mut entries = self.previous.entries.clone();
        entries.extend(self.read_entries(found)?);
        Ok(Snapshot { started_ns: self.previous.started_ns, entries })
    }

    /// Lists the paths that are not ignored, and the `forced` paths that exist, without reading any of them.
    pub fn list(&self, forced: &[RelativePath]) -> Result<Listing> {
        let mut present = HashMap::new();
        let mut ignored = Vec::new();
        for (path, found) in self.walk()? {
            match found {
                Found::Present(metadata) => {
                    present.insert(path, metadata);
                }
                Found::Ignored(_) => ignored.push(path),
                Found::Unavailable(_) => {}
            }
        }

        let mut listings = ListingCache::default();
        for path in forced {
            if !present.contains_key(path)
                && let Some((path, Found::Present(metadata))) = self.inspect(path, &mut listings)
            {
                present.insert(path, metadata);
            }
        }

        if present.values().map(Metadata::len).sum::<u64>() > MAX_NEW_BYTES {
            return Err(self.over_limit_error("4 GiB of files"));
        }
        Ok(Listing { present: present.into_iter().collect(), ignored })
    }

    fn walk(&self) -> Result<Vec<(RelativePath, Found)>> {
        let settings = IgnoreSettings::read(self.root, self.control.cancel);
        let walk = Walk { scanner: self, settings, path_count: AtomicUsize::new(0) };
        let found = walk.visit(Path::new(""), None, 0).map_err(|cause| Error::io("read", self.root, &cause))?;
        self.control.cancel.check()?;
        if walk.path_count.into_inner() > MAX_PATHS {
            return Err(self.over_limit_error("500,000 files"));
        }
        Ok(found)
    }

    fn tracked_in_nested_repositories(&self, snapshot: &Snapshot) -> Vec<RelativePath> {
        let mut tracked = Vec::new();
        for repository in snapshot.entries.keys().filter_map(|path| path.0.strip_suffix(b"/.git")) {
            let absolute_repository = self.root.join(RelativePath(repository.to_vec()).as_path());
            for path in git::tracked_paths(&absolute_repository) {
                tracked.push(RelativePath([repository, b"/", &path].concat()));
            }
        }
        tracked
    }

    /// Inspects one path, whether or not it is ignored. A path that lies behind a symbolic link counts as absent.
    fn inspect(&self, path: &RelativePath, listings: &mut ListingCache) -> Option<(RelativePath, Found)> {
        let absolute = self.root.join(path.as_path());
        let parent = absolute.parent()?;
        let is_behind_link = paths::resolve_symlinks(parent) != parent;
        // After a rename that changed only the case, a Mac's disk still finds the file under its old name.
        let is_other_spelling = path
            .parents_then_self()
            .any(|part| listings.check_spelling(&self.root.join(part.as_path())) != SpellingMatch::Exact);
        let found = match absolute.symlink_metadata() {
            Ok(metadata) if !is_behind_link && !is_other_spelling => Found::Present(metadata),
            Err(cause) if !paths::is_absent_error(&cause) => Found::Unavailable(Content::Unreadable),
            _ => Found::Unavailable(Content::Recorded(PathState::Absent)),
        };
        Some((path.clone(), found))
    }

    /// Turns inspected paths into entries, and stores the content of each file that is new or has changed.
    fn read_entries(&self, found: Vec<(RelativePath, Found)>) -> Result<HashMap<RelativePath, Entry>> {
        if found.is_empty() {
            return Ok(HashMap::new());
        }
        let mut entries = HashMap::with_capacity(found.len());
        let mut files_to_read = Vec::new();
        let suspect_blobs = self.suspect_blobs();
        let unstamped = |content| Entry { content, stamp: FileStamp::default() };
        for (path, found) in found {
            let entry = match found {
                Found::Ignored(stamp) => Entry { content: Content::Ignored, stamp },
                Found::Unavailable(content) => unstamped(content),
                Found::Present(metadata) if metadata.is_dir() => unstamped(Content::Recorded(folder_state(&metadata))),
                Found::Present(metadata) if !metadata.is_file() && !metadata.is_symlink() => {
                    unstamped(Content::Special)
                }
                Found::Present(metadata) if metadata.len() > MAX_FILE_BYTES => {
                    Entry { content: Content::TooLarge, stamp: FileStamp::of(&metadata) }
                }
                Found::Present(metadata) => match self.reusable_entry(&path, &metadata, &suspect_blobs) {
                    Some(entry) => entry,
                    None => {
                        files_to_read.push((path, metadata));
                        continue;
                    }
                },
            };
            entries.insert(path, entry);
        }
        entries.extend(self.store_files(files_to_read)?);
        Ok(entries)
    }

    /// Returns the previous snapshot's entry for a file, if neither the file nor its blob can have changed since.
    fn reusable_entry(&self, path: &RelativePath, metadata: &Metadata, suspect: &HashSet<BlobId>) -> Option<Entry> {
        let entry = self.previous.entries.get(path)?;
        let is_reusable = entry.stamp == FileStamp::of(metadata)
            && entry.stamp.is_older_than(self.previous.started_ns)
            && entry.blob().is_none_or(|blob| !suspect.contains(&blob));
        is_reusable.then_some(*entry)
    }

    /// Copies files into the shadow repository in parallel, and returns their entries.
    fn store_files(&self, files: Vec<(RelativePath, Metadata)>) -> Result<Vec<(RelativePath, Entry)>> {
        let Self { root, repository, control, .. } = *self;
        let total_bytes: u64 = files.iter().map(|(_, metadata)| metadata.len()).sum();
        if total_bytes > MAX_NEW_BYTES {
            return Err(self.over_limit_error("4 GiB of new files"));
        }
        if files.len() > 100 {
            control.events.start_step("Taking a snapshot", Some(total_bytes));
        }

        let entries = files
            .into_par_iter()
            .with_min_len(16)
            .map_init(
                || BlobStore::open(repository),
                |blobs, (path, metadata)| {
                    control.cancel.check()?;
                    let blobs = blobs.as_ref().map_err(Error::clone)?;
                    let content = store_file(&root.join(path.as_path()), &metadata, blobs)?;
                    control.events.add_bytes(metadata.len());
                    Ok((path, Entry { content, stamp: FileStamp::of(&metadata) }))
                },
            )
            .collect::<Result<Vec<_>>>()?;
        if self.is_for_undo && !entries.is_empty() {
            BlobStore::open(repository)?.sync(entries.iter().filter_map(|(_, entry)| entry.blob()))?;
        }
        Ok(entries)
    }

    /// Returns the previous snapshot's blobs whose files have changed or disappeared since that snapshot began.
    fn suspect_blobs(&self) -> HashSet<BlobId> {
        if !self.is_for_undo {
            return HashSet::new();
        }
        let Self { repository, previous, .. } = *self;
        let files = BlobFiles::open(repository);
        let blobs = previous.entries.par_iter().filter_map(|(_, entry)| entry.blob());
        blobs.filter(|blob| !files.is_unchanged_since(*blob, previous.started_ns)).collect()
    }

    fn over_limit_error(&self, limit: &str) -> Error {
        let message = format!(
            "{} has over {limit} that are not ignored, which is too much to copy or to keep for undo",
            self.root.display()
        );
        Error::new(Code::SnapshotFailed, message, "list the bulky folders in .gitignore, or work in a smaller project")
    }
}

/// Returns the paths that git tracks in the repository at `root`.
pub fn tracked_paths(root: &Path) -> Vec<RelativePath> {
    git::tracked_paths(root).into_iter().map(RelativePath).collect()
}

/// Reads a file's bytes, or a symbolic link's target.
pub fn read_content(path: &Path, metadata: &Metadata) -> io::Result<Vec<u8>> {
    if metadata.is_symlink() {
        Ok(fs::read_link(path)?.into_os_string().into_encoded_bytes())
    } else {
        text::read_regular_file(path, MAX_FILE_BYTES)
    }
}

pub fn folder_state(metadata: &Metadata) -> PathState {
    PathState::Folder { mode: metadata.mode() & 0o7777 }
}

/// Returns the state of a file or a symbolic link whose content is `blob`.
pub fn file_state(metadata: &Metadata, blob: BlobId) -> PathState {
    if metadata.is_symlink() {
        PathState::Link { blob }
    } else {
        PathState::File { blob, mode: metadata.mode() & 0o7777 }
    }
}

fn store_file(path: &Path, metadata: &Metadata, blobs: &BlobStore) -> Result<Content> {
    let Ok(bytes) = read_content(path, metadata) else { return Ok(Content::Unreadable) };
    Ok(Content::Recorded(file_state(metadata, blobs.write(&bytes)?)))
}
