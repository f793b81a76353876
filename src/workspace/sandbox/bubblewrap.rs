//! Sandboxes a command on Linux with bubblewrap. The command gets a read-only view of the machine, its own process and
//! network namespaces, and writable mounts where its policy allows them.

use std::{
    collections::BTreeSet,
    ffi::{OsStr, OsString},
    fs,
    os::unix::{fs::FileTypeExt, net::UnixStream},
    path::{Path, PathBuf},
};

use super::{
    caches::Overlay,
    environment,
    job::{CommandOutput, SandboxOutcome, ShellCommand},
    policy::Layout,
    proxy,
};
use crate::{
    config::{PathPolicy, SharedFolders},
    error::{Error, Result},
    sys::{env, paths, sandbox_init, task_control::TaskControl, words},
};

const BASE_ARGUMENTS: &str =
    "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / / --dev /dev --proc /proc";
/// The folders that appear empty in the sandbox, because daemons and the desktop keep their sockets there.
const EMPTIED_FOLDERS: [&str; 3] = ["/run", "/var/run", "/var/tmp"];
/// The mount point of the scratch folder.
const TMP: &str = "/tmp";

/// The thing that is mounted at a mount point.
enum Mount<'a> {
    ReadOnly(&'a Path),
    Writable(&'a Path),
    Overlay(&'a Overlay),
    /// A folder that holds nothing but the mounts below it.
    EmptyFolder,
    /// A file that cannot be opened.
    BlockedFile,
}

/// Mount points, each with what is mounted there.
type Mounts<'a> = Vec<(&'a Path, Mount<'a>)>;

pub fn run(job: &ShellCommand, layout: &Layout, control: TaskControl) -> Result<SandboxOutcome> {
    if env::find_on_path("bwrap").next().is_none() {
        return Ok(SandboxOutcome::NoSandbox("bubblewrap is not installed".to_owned()));
    }
    let start_error = |cause| Error::io("start", "the sandbox".as_ref(), &cause);
    // chime's helper inside the sandbox opens the proxy's listener there, and sends it back over this socket.
    let (our_socket, sandbox_socket) = UnixStream::pair().map_err(start_error)?;
    let process = job
        .process("bwrap", control)
        .without_env(&environment::withheld_names())
        .stdin(sandbox_socket.into())
        .args(arguments(job, layout, &env::stable_executable()?))
        .args(&job.argv);

    let wait_for_listener = || sandbox_init::receive_listener(&our_socket);
    let (output, blocked_hosts) =
        proxy::serve_during(&layout.policy.hosts, wait_for_listener, || process.run_until_cancelled(control.cancel))
            .map_err(start_error)?;
    let output = output?;

    // If bubblewrap exited and no listener arrived, the helper never ran, and so neither did the command.
    if blocked_hosts.is_none() && output.status.is_some() {
        control.cancel.check()?;
        let reason = words::first_line(&String::from_utf8_lossy(&output.stderr_tail), 300);
        return Ok(SandboxOutcome::NoSandbox(format!("bubblewrap cannot start: {reason}")));
    }
    Ok(SandboxOutcome::Ran(CommandOutput {
        output,
        blocked_hosts: blocked_hosts.unwrap_or_default(),
        set_aside: Vec::new(),
    }))
}

/// Returns the arguments for `bwrap`, up to and including the helper that starts the command.
fn arguments(job: &ShellCommand, layout: &Layout, chime_program: &Path) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = BASE_ARGUMENTS.split(' ').map(OsString::from).collect();
    let mut add = |flag: &str, values: &[&OsStr]| {
        arguments.push(flag.into());
        arguments.extend(values.iter().map(OsString::from));
    };

    let sockets = socket_paths();
    let chime_program = paths::canonical_or_same(chime_program);
    let shared = shared_mounts(layout.policy.path_policy);
    let mounts = plan_mounts(layout, &chime_program, &sockets, &shared);
    for (mount_point, mount) in &mounts {
        let mount_point = mount_point.as_os_str();
        match mount {
            Mount::ReadOnly(source) => add("--ro-bind", &[source.as_os_str(), mount_point]),
            Mount::Writable(source) => add("--bind", &[source.as_os_str(), mount_point]),
            Mount::Overlay(overlay) => {
                add("--overlay-src", &[mount_point]);
                add("--overlay", &[overlay.upper.as_os_str(), overlay.work.as_os_str(), mount_point]);
            }
            Mount::EmptyFolder => add("--tmpfs", &[mount_point]),
            Mount::BlockedFile => add("--ro-bind", &["/dev/null".as_ref(), mount_point]),
        }
    }
    // Empty folders become read-only last, because bubblewrap first has to create the mount points inside them.
    for (mount_point, mount) in &mounts {
        if matches!(mount, Mount::EmptyFolder) {
            add("--remount-ro", &[mount_point.as_os_str()]);
        }
    }

    add("--setenv", &["TMPDIR".as_ref(), TMP.as_ref()]);
    for (name, value) in &layout.variables {
        match Path::new(value).strip_prefix(layout.scratch) {
            Ok(in_scratch) => add("--setenv", &[name.as_ref(), Path::new(TMP).join(in_scratch).as_os_str()]),
            Err(_) => add("--setenv", &[name.as_ref(), value]),
        }
    }
    add("--chdir", &[job.folder.as_os_str()]);
    add("--", &[sandbox_init::PROGRAM_PATH.as_ref()]);
    arguments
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

/// Returns every mount, sorted so that each comes after the mounts above it. If two mounts share a mount point, the one
/// that is added later here wins.
fn plan_mounts<'a>(
    layout: &'a Layout,
    chime_program: &'a Path,
    sockets: &'a [PathBuf],
    shared: &'a [(PathBuf, PathBuf)],
) -> Mounts<'a> {
    let policy = layout.policy;
    let root = policy.path_policy.root.as_path();
    let mut mounts = system_mounts(layout);

    mounts.push((Path::new(TMP), Mount::Writable(layout.scratch)));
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
