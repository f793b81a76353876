//! Linux: a read-only view of the machine with its own processes and network, and the project mounted writable.

use std::{
    ffi::{OsStr, OsString},
    fs,
    os::unix::{fs::FileTypeExt, net::UnixStream},
    path::{Path, PathBuf},
};

use super::{Attempt, CommandOutput, Job, Layout, environment, proxy};
use crate::{
    config::{PathPolicy, SharedFolders},
    error::{Error, Result},
    sys::{env, paths, sandbox_init, task_control::TaskControl, words},
};

/// Where daemons and the desktop keep their sockets.
const EMPTIED: [&str; 3] = ["/run", "/var/run", "/var/tmp"];

enum Mount<'a> {
    ReadOnly(&'a Path),
    Writable(&'a Path),
    Overlay(&'a super::caches::Overlay),
    /// A folder with nothing of its own.
    Empty,
    /// A file that cannot be opened.
    Shut,
}

pub fn run(job: &Job, layout: &Layout, work: TaskControl) -> Result<Attempt> {
    if env::on_path("bwrap").next().is_none() {
        return Ok(Attempt::NoSandbox("bubblewrap is not installed".to_owned()));
    }
    let failed = |cause| Error::io("start", "the sandbox".as_ref(), &cause);
    let (ours, theirs) = UnixStream::pair().map_err(failed)?;
    let process = job.process("bwrap", work).without_env(&environment::withheld()).stdin(theirs.into());
    let process = process.args(arguments(job, layout, &env::own_program()?)).args(&job.words);
    let (output, blocked) =
        proxy::during(&layout.policy.hosts, || sandbox_init::listener(&ours), || process.run(work.cancel))
            .map_err(failed)?;
    Ok(match (output?, blocked) {
        (output, None) if output.status.is_some() => Attempt::NoSandbox(format!(
            "bubblewrap cannot start: {}",
            words::first_line(&String::from_utf8_lossy(&output.tail), 300)
        )),
        (output, blocked) => {
            Attempt::Ran(CommandOutput { output, blocked_hosts: blocked.unwrap_or_default(), set_aside: Vec::new() })
        }
    })
}

fn arguments(job: &Job, layout: &Layout, chime: &Path) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = Vec::new();
    let mut add =
        |flag: &str, values: &[&OsStr]| arguments.extend([OsStr::new(flag)].iter().chain(values).map(OsString::from));
    for flag in
        "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / / --dev /dev --proc /proc".split(' ')
    {
        add(flag, &[]);
    }
    let (sockets, chime) = (sockets(), paths::canonical_or_same(chime));
    let lent = lent(layout.policy.bounds);
    let mounts = mounts(layout, &chime, &sockets, &lent);
    for (place, mount) in &mounts {
        let place = place.as_os_str();
        match mount {
            Mount::ReadOnly(source) => add("--ro-bind", &[source.as_os_str(), place]),
            Mount::Writable(source) => add("--bind", &[source.as_os_str(), place]),
            Mount::Overlay(it) => {
                add("--overlay-src", &[place]);
                add("--overlay", &[it.upper.as_os_str(), it.work.as_os_str(), place]);
            }
            Mount::Empty => add("--tmpfs", &[place]),
            Mount::Shut => add("--ro-bind", &["/dev/null".as_ref(), place]),
        }
    }
    // Not before, since what is mounted in one needs a place made for it.
    for (place, _) in mounts.iter().filter(|(_, mount)| matches!(mount, Mount::Empty)) {
        add("--remount-ro", &[place.as_os_str()]);
    }
    add("--setenv", &["TMPDIR".as_ref(), "/tmp".as_ref()]);
    for (name, value) in &layout.variables {
        let in_scratch = Path::new(value).strip_prefix(layout.scratch).map(|inner| Path::new("/tmp").join(inner));
        add("--setenv", &[name.as_ref(), in_scratch.as_ref().map_or(value, |path| path.as_os_str())]);
    }
    add("--chdir", &[job.folder.as_os_str()]);
    add("--", &[sandbox_init::PROGRAM.as_ref()]);
    arguments
}

/// Places with their sources. A copy also covers its original, to which a `.venv` points by absolute paths.
fn lent(bounds: &PathPolicy) -> Vec<(PathBuf, PathBuf)> {
    let Some(SharedFolders { project, folders }) = bounds.shared_folders.as_ref().filter(|it| it.project.is_dir())
    else {
        return Vec::new();
    };
    let is_plain = |path: PathBuf| path.is_dir() && paths::resolve_symlinks(&path) == path;
    let folders = folders.iter().filter(|it| is_plain(project.join(it)) && is_plain(bounds.root.join(it)));
    let both = folders.flat_map(|it| [&bounds.root, project].map(|place| (place.join(it), project.join(it))));
    both.chain([(project.clone(), bounds.root.clone())]).collect()
}

/// Each after those above it, and of two in one place the later.
fn mounts<'a>(
    layout: &'a Layout,
    chime: &'a Path,
    sockets: &'a [PathBuf],
    lent: &'a [(PathBuf, PathBuf)],
) -> Vec<(&'a Path, Mount<'a>)> {
    let (policy, root, tmp) = (layout.policy, layout.policy.bounds.root.as_path(), Path::new("/tmp"));
    let emptied = EMPTIED.into_iter().map(Path::new).filter(|path| path.symlink_metadata().is_ok_and(|it| it.is_dir()));
    let mut mounts: Vec<(&Path, Mount)> = emptied.map(|path| (path, Mount::Empty)).collect();
    // What the work needs may lie in one of those.
    let project = policy.bounds.project();
    let needed = [root, project, layout.home, Path::new("/run/current-system")]
        .into_iter()
        .chain(policy.bounds.git_folders.iter().map(PathBuf::as_path));
    let is_replaced = |folder: &Path| folder == tmp || EMPTIED.iter().any(|emptied| folder == Path::new(emptied));
    let tops = needed.filter_map(|path| path.ancestors().find(|above| above.parent().is_some_and(is_replaced)));
    mounts.extend(
        tops.filter(|top| top.exists() && *top != Path::new("/run/user")).map(|top| (top, Mount::ReadOnly(top))),
    );
    mounts.push((tmp, Mount::Writable(layout.scratch)));
    mounts.extend(layout.caches.overlays.iter().map(|it| (it.real.as_path(), Mount::Overlay(it))));
    mounts.extend(
        policy.writable.iter().filter(|path| path.exists()).map(|path| (path.as_path(), Mount::Writable(path))),
    );
    mounts.push((&layout.caches.moved, Mount::Writable(&layout.caches.moved)));
    mounts.push((root, if policy.may_write_project { Mount::Writable(root) } else { Mount::ReadOnly(root) }));
    let is_locked = |folder: &Path| {
        layout.read_only.iter().chain(&policy.bounds.git_folders).any(|locked| folder.starts_with(locked))
    };
    mounts.extend(
        layout.pinned().into_iter().filter(|it| !is_locked(it)).map(|folder| (folder, Mount::Writable(folder))),
    );
    let locked = layout.read_only.iter().chain(&policy.bounds.git_folders).filter(|path| path.exists());
    mounts.extend(locked.map(|path| (path.as_path(), Mount::ReadOnly(path))));
    mounts.extend(lent.iter().map(|(place, source)| (place.as_path(), Mount::ReadOnly(source))));
    mounts.push((Path::new(sandbox_init::PROGRAM), Mount::ReadOnly(chime)));
    // A read-only mount does not keep anybody from connecting to a socket.
    for path in policy
        .bounds
        .hidden
        .iter()
        .chain(sockets)
        .filter(|path| path.exists() && *path != root && !policy.writable.contains(path))
        .filter(|path| project == root || !path.starts_with(project))
    {
        let nearest =
            mounts.iter().filter(|(place, _)| path.starts_with(place)).max_by_key(|(place, _)| place.as_os_str().len());
        if !nearest.is_some_and(|(place, mount)| *place == tmp || matches!(mount, Mount::Empty | Mount::Shut)) {
            mounts.push((path, if path.is_dir() { Mount::Empty } else { Mount::Shut }));
        }
    }
    mounts.reverse();
    mounts.sort_by_key(|(place, _)| *place);
    mounts.dedup_by_key(|(place, _)| *place);
    mounts
}

/// Those that are bound to a path now. The others are in the machine's network namespace, which the sandbox leaves.
fn sockets() -> Vec<PathBuf> {
    let table = String::from_utf8_lossy(&fs::read("/proc/net/unix").unwrap_or_default()).into_owned();
    let docker = env::text("DOCKER_HOST").and_then(|host| host.strip_prefix("unix://").map(str::to_owned));
    let bound = table.lines().filter_map(|line| Some(line[line.find(" /")? + 1..].to_owned()));
    let paths = std::collections::BTreeSet::from_iter(bound.chain(docker).chain(env::text("SSH_AUTH_SOCK")));
    paths
        .iter()
        .filter_map(|path| fs::canonicalize(path).ok())
        .filter(|path| path.metadata().is_ok_and(|it| it.file_type().is_socket()))
        .collect()
}
