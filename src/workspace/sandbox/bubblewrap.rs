//! Sandboxes a command on Linux with bubblewrap. The command gets a read-only view of the machine, its own process and
//! network namespaces, and writable mounts where its policy allows them.

use std::{
    ffi::{OsStr, OsString},
    os::unix::net::UnixStream,
    path::Path,
};

use super::{
    environment,
    job::{CommandOutput, SandboxOutcome, ShellCommand},
    mounts::{self, FoundPaths, Mount, TMP},
    policy::Layout,
    proxy,
};
use crate::{
    error::{Error, Result},
    sys::{env, namespace::NetworkNamespace, sandbox_init, task_control::TaskControl, words},
};

const BASE_ARGUMENTS: &str =
    "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / / --dev /dev --proc /proc";

const NOT_INSTALLED: &str = "bubblewrap is not installed";

fn start_error(cause: std::io::Error) -> Error {
    Error::io("start", "the sandbox".as_ref(), &cause)
}

fn failure_reason(stderr: &[u8]) -> String {
    let reason = words::first_line(&String::from_utf8_lossy(stderr), 300);
    format!("bubblewrap cannot start: {}", if reason.is_empty() { "`bwrap` ended without a word" } else { &reason })
}

/// Makes a network with only a loopback interface, for several commands to share. The inner error says why there is
/// no sandbox.
pub fn create_network(control: TaskControl) -> Result<Result<NetworkNamespace, String>> {
    if env::find_on_path("bwrap").next().is_none() {
        return Ok(Err(NOT_INSTALLED.to_owned()));
    }
    let (our_socket, sandbox_socket) = UnixStream::pair().map_err(start_error)?;
    // With `--dev`, bubblewrap would start the helper in a second user namespace, which has no rights over the network.
    let flags = "--unshare-user-try --unshare-net --die-with-parent --ro-bind / / --tmpfs /run --ro-bind";
    let output = control
        .process("bwrap")
        .stdin(sandbox_socket.into())
        .args(flags.split(' '))
        .args([env::stable_executable()?])
        .args([sandbox_init::PROGRAM_PATH, "--", sandbox_init::PROGRAM_PATH])
        .run(control.cancel)?;
    Ok(sandbox_init::receive_namespace(&our_socket).ok_or_else(|| failure_reason(&output.stderr_tail)))
}

pub fn run(job: &ShellCommand, layout: &Layout, control: TaskControl) -> Result<SandboxOutcome> {
    if env::find_on_path("bwrap").next().is_none() {
        return Ok(SandboxOutcome::NoSandbox(NOT_INSTALLED.to_owned()));
    }
    // chime's helper inside the sandbox opens the proxy's listener there, and sends it back over this socket.
    let (our_socket, sandbox_socket) = UnixStream::pair().map_err(start_error)?;
    if let Some(file) = job.input_file()? {
        sandbox_init::send_stdin(&our_socket, &file).map_err(start_error)?;
    }
    let mut process = job
        .process("bwrap", control)
        .without_env(&environment::withheld_names())
        .stdin(sandbox_socket.into())
        .args(arguments(job, layout, &env::stable_executable()?))
        .args(&job.argv);
    if let Some(network) = &layout.network {
        process = process.in_network(network);
    }

    let wait_for_listener = || sandbox_init::receive_listener(&our_socket);
    let (output, blocked_hosts) =
        proxy::serve_during(&layout.policy.hosts, wait_for_listener, || process.run_until_cancelled(control.cancel))
            .map_err(start_error)?;
    let output = output?;

    // If bubblewrap exited and no listener arrived, the helper never ran, and so neither did the command.
    if blocked_hosts.is_none() && output.status.is_some() {
        control.cancel.check()?;
        return Ok(SandboxOutcome::NoSandbox(failure_reason(&output.stderr_tail)));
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

    if layout.network.is_some() {
        add("--share-net", &[]);
    }
    let found = FoundPaths::find(layout, chime_program);
    let mounts = mounts::plan(layout, &found);
    let at_original_path = |path| mounts::at_original_path(path, layout).filter(|_| job.uses_original_path);
    // The copy's mounts are repeated in their order, so that each of its protections holds at both paths.
    let repeated = mounts.iter().filter_map(|(mount_point, mount)| {
        // Two overlays must not share their folders.
        let mount = if matches!(mount, Mount::Overlay(_)) { &Mount::EmptyFolder } else { mount };
        Some((at_original_path(mount_point)?, mount))
    });
    for (mount_point, mount) in
        mounts.iter().map(|(mount_point, mount)| (mount_point.to_path_buf(), mount)).chain(repeated)
    {
        let mount_point = mount_point.as_os_str();
        match mount {
            Mount::ReadOnly(source) => add("--ro-bind", &[source.as_os_str(), mount_point]),
            Mount::Writable(source) => add("--bind", &[source.as_os_str(), mount_point]),
            Mount::Overlay(overlay) if job.observer.is_some() => {
                add("--overlay-src", &[mount_point]);
                add("--overlay-src", &[overlay.upper.as_os_str()]);
                add("--tmp-overlay", &[mount_point]);
            }
            Mount::Overlay(overlay) => {
                add("--overlay-src", &[mount_point]);
                add("--overlay", &[overlay.upper.as_os_str(), overlay.work.as_os_str(), mount_point]);
            }
            Mount::EmptyFolder => add("--tmpfs", &[mount_point]),
            Mount::Same => add("--ro-bind-try", &[mount_point, mount_point]),
            Mount::Link(target) => add("--symlink", &[target.as_os_str(), mount_point]),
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
    add("--chdir", &[at_original_path(job.folder).as_deref().unwrap_or(job.folder).as_os_str()]);
    add("--", &[sandbox_init::PROGRAM_PATH.as_ref()]);
    arguments
}
