//! Plans what is mounted where in the Linux sandbox.

use std::{
    collections::BTreeSet,
    fs,
    os::unix::fs::FileTypeExt,
    path::{Path, PathBuf},
};

use super::{caches::Overlay, policy::Layout, tool_settings::SettingsCopy};
use crate::{
    config::{PathPolicy, SharedFolders},
    sys::{env, paths, sandbox_init},
};

/// The folders that appear empty in the sandbox, because daemons and the desktop keep their sockets there.
const EMPTIED_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/tmp"];
/// The mount point of the scratch folder.
pub const TMP: &str = "/tmp";

/// The thing that is mounted at a mount point.
pub enum Mount<'a> {
    ReadOnly(&'a Path),
    Writable(&'a Path),
    Overlay(&'a Overlay),
    /// A folder that holds nothing but the mounts below it.
    EmptyFolder,
    /// A file that cannot be opened.
    BlockedFile,
    /// The file or folder that is at the same path outside, read-only, unless it has gone meanwhile.
    Same,
    /// A symbolic link to this target.
    Link(&'a Path),
}

/// Mount points, each with what is mounted there.
pub type Mounts<'a> = Vec<(&'a Path, Mount<'a>)>;

/// The paths that a plan refers to, and that are not in the layout.
pub struct FoundPaths {
    chime_program: PathBuf,
    sockets: Vec<PathBuf>,
    shared: Vec<(PathBuf, PathBuf)>,
    /// If the home folder is rebuilt, its visible entries, each with its target if it is a link.
    home_entries: Vec<(PathBuf, Option<PathBuf>)>,
}

impl FoundPaths {
    pub fn find(layout: &Layout, chime_program: &Path) -> Self {
        let path_policy = layout.policy.path_policy;
        let entries = layout.rebuilds_home.then(|| paths::readable_children(layout.home)).into_iter().flatten();
        let is_visible = |path: &PathBuf| {
            !path_policy.hidden.contains(path) && (path.is_symlink() || path.is_dir() || path.is_file())
        };
        Self {
            chime_program: paths::canonical_or_same(chime_program),
            sockets: socket_paths(),
            shared: shared_mounts(path_policy),
            home_entries: entries.filter(is_visible).map(|path| (path.clone(), path.read_link().ok())).collect(),
        }
    }
}

/// Returns the read-only mounts that a private copy needs, each as a mount point and a source.
///
/// The original's dependency folders are mounted in the copy. The copy is also mounted over the original, because a
/// `.venv` refers to the project by absolute paths, and the dependency folders are mounted again on top of that.
fn shared_mounts(path_policy: &PathPolicy) -> Vec<(PathBuf, PathBuf)> {
    let Some(SharedFolders { project, folders }) = &path_policy.shared_folders else { return Vec::new() };
    if !project.is_dir() {
        return Vec::new();
    }
    let is_real_folder = |path: &Path| path.is_dir() && paths::resolve_symlinks(path) == path;
    let mut mounts = Vec::new();
    for folder in folders {
        let in_original = project.join(folder);
        let in_copy = path_policy.root.join(folder);
        if is_real_folder(&in_original) && is_real_folder(&in_copy) {
            mounts.push((in_copy, in_original.clone()));
            mounts.push((in_original.clone(), in_original));
        }
    }
    mounts.push((project.clone(), path_policy.root.clone()));
    mounts
}

/// Returns where a path of a private copy is in the original project, or `None` for any other path.
pub fn at_original_path(path: &Path, layout: &Layout) -> Option<PathBuf> {
    let path_policy = layout.policy.path_policy;
    let project = &path_policy.shared_folders.as_ref()?.project;
    let relative = path.strip_prefix(&path_policy.root).ok()?;
    project.is_dir().then(|| project.join(relative))
}

/// Returns every mount, sorted so that each comes after the mounts above it. If two mounts share a mount point, the one
/// that is added later here wins.
pub fn plan<'a>(layout: &'a Layout, found: &'a FoundPaths) -> Mounts<'a> {
    let FoundPaths { chime_program, sockets, shared, home_entries } = found;
    let policy = layout.policy;
    let root = policy.path_policy.root.as_path();
    let mut mounts = system_mounts(layout);

    if layout.rebuilds_home {
        mounts.push((layout.home, Mount::EmptyFolder));
        for (path, link_target) in home_entries {
            mounts.push((path, link_target.as_deref().map_or(Mount::Same, Mount::Link)));
        }
    }
    mounts.push((Path::new(TMP), Mount::Writable(layout.scratch)));
    if let Some((user_store, private_store)) = &layout.caches.replaced_store {
        mounts.push((user_store, Mount::Writable(private_store)));
    }
    for overlay in &layout.caches.overlays {
        mounts.push((&overlay.lower, Mount::Overlay(overlay)));
    }
    for path in policy.writable.iter().filter(|path| path.exists()) {
        mounts.push((path, Mount::Writable(path)));
    }
    mounts.push((&layout.caches.redirected_folder, Mount::Writable(&layout.caches.redirected_folder)));
    mounts.push((root, if policy.may_write_project { Mount::Writable(root) } else { Mount::ReadOnly(root) }));

    let read_only_paths = || layout.read_only.iter().chain(&policy.path_policy.git_folders);
    // A mount point cannot be renamed, so mounting a folder on itself pins it.
    for folder in layout.pinned_folders() {
        if !read_only_paths().any(|path| folder.starts_with(path)) {
            mounts.push((folder, Mount::Writable(folder)));
        }
    }
    for path in read_only_paths().filter(|path| path.exists()) {
        mounts.push((path, Mount::ReadOnly(path)));
    }
    for (mount_point, source) in shared {
        mounts.push((mount_point, Mount::ReadOnly(source)));
    }
    mounts.push((Path::new(sandbox_init::PROGRAM_PATH), Mount::ReadOnly(chime_program)));
    add_hiding_mounts(&mut mounts, layout, sockets);
    for path in layout.readable.iter().filter(|path| path.exists() && !root.starts_with(path)) {
        mounts.push((path, Mount::ReadOnly(path)));
    }
    for SettingsCopy { original, copy, variable } in &layout.settings_copies {
        if policy.path_policy.hidden.contains(original) && !policy.writable.contains(original) {
            mounts.push((original, Mount::ReadOnly(copy)));
        }
        if variable.is_some() {
            mounts.push((copy, Mount::ReadOnly(copy)));
        }
    }

    // The sort is stable and `dedup` keeps the first of each run, so reversing first keeps the last that was added.
    mounts.reverse();
    mounts.sort_by_key(|(mount_point, _)| *mount_point);
    mounts.dedup_by_key(|(mount_point, _)| *mount_point);
    mounts
}

/// Returns the mounts that empty `EMPTIED_FOLDERS`. A path that the command needs may lie in one of those or in `/tmp`,
/// so the top-level entry that holds such a path is mounted again, read-only.
fn system_mounts<'a>(layout: &'a Layout) -> Mounts<'a> {
    let mut mounts = Mounts::new();
    for folder in EMPTIED_FOLDERS.map(Path::new) {
        if folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            mounts.push((folder, Mount::EmptyFolder));
        }
    }

    let path_policy = layout.policy.path_policy;
    let needed_paths = [&path_policy.root, path_policy.project(), layout.home, Path::new("/run/current-system")]
        .into_iter()
        .chain(path_policy.git_folders.iter().map(PathBuf::as_path));
    let is_replaced = |folder: &Path| folder == Path::new(TMP) || EMPTIED_FOLDERS.map(Path::new).contains(&folder);
    for path in needed_paths {
        if let Some(top_level) = path.ancestors().find(|ancestor| ancestor.parent().is_some_and(is_replaced))
            && top_level.exists()
            && top_level != Path::new("/run/user")
        {
            mounts.push((top_level, Mount::ReadOnly(top_level)));
        }
    }
    mounts
}

/// Covers each hidden path and each socket that the other mounts leave visible. Sockets need this too, because a
/// read-only mount does not stop a command from connecting to one.
fn add_hiding_mounts<'a>(mounts: &mut Mounts<'a>, layout: &'a Layout, sockets: &'a [PathBuf]) {
    let policy = layout.policy;
    let root = policy.path_policy.root.as_path();
    let project = policy.path_policy.project();
    for path in policy.path_policy.hidden.iter().chain(sockets) {
        if !path.exists() || path == root || policy.writable.contains(path) {
            continue;
        }
        // A private copy is mounted over the original project, which hides the original's paths.
        if project != root && path.starts_with(project) {
            continue;
        }
        let nearest_mount = mounts
            .iter()
            .filter(|(mount_point, _)| path.starts_with(mount_point))
            .max_by_key(|(mount_point, _)| mount_point.as_os_str().len());
        let is_already_hidden = nearest_mount.is_some_and(|(mount_point, mount)| {
            *mount_point == Path::new(TMP) || matches!(mount, Mount::EmptyFolder | Mount::BlockedFile)
        });
        if !is_already_hidden {
            mounts.push((path, if path.is_dir() { Mount::EmptyFolder } else { Mount::BlockedFile }));
        }
    }
}

/// Returns the Unix sockets that are currently bound to a path. Abstract sockets need no hiding, because they belong to
/// the machine's network namespace, which the sandbox does not share.
fn socket_paths() -> Vec<PathBuf> {
    let table = String::from_utf8_lossy(&fs::read("/proc/net/unix").unwrap_or_default()).into_owned();
    let mut candidates: BTreeSet<String> =
        table.lines().filter_map(|line| Some(line[line.find(" /")? + 1..].to_owned())).collect();
    candidates.extend(env::text("DOCKER_HOST").and_then(|host| host.strip_prefix("unix://").map(str::to_owned)));
    candidates.extend(env::text("SSH_AUTH_SOCK"));
    candidates
        .iter()
        .filter_map(|path| fs::canonicalize(path).ok())
        .filter(|path| path.metadata().is_ok_and(|metadata| metadata.file_type().is_socket()))
        .collect()
}
