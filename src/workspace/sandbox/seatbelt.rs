//! Sandboxes a command on macOS, by building a profile for `sandbox-exec`.
//!
//! The order of the rules matters: if two rules name the same operation, the later rule wins.

use std::{
    ffi::OsString,
    fmt::Write,
    net::TcpListener,
    path::{Path, PathBuf},
};

use super::{
    environment,
    job::{CommandOutput, SandboxOutcome, ShellCommand},
    policy::Layout,
    proxy,
};
use crate::{
    error::{Error, Result},
    sys::{env, sandbox_init, task_control::TaskControl, words},
};

const PROGRAM: &str = "/usr/bin/sandbox-exec";
const BASE_RULES: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(deny process-info*)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.system.opendirectoryd.membership") (global-name "com.apple.SystemConfiguration.configd"))
"#;
/// Rules that let a command use the terminals that it opens, which carry this extension, and none of the user's.
const TERMINAL_RULES: &str = r#"(allow file-read* file-write* file-ioctl (literal "/dev/ptmx"))
(deny file-read-data (literal "/dev/tty") (regex #"^/dev/ttys[0-9]+$"))
(allow file-read-data file-write* file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
"#;
/// Rules for Apple's bash, which ignores `TMPDIR` and writes a here document in this folder if it seems writable.
const HERE_DOCUMENT_RULES: &str = r#"(allow file-write-data (literal "/private/var/tmp"))
(allow file-write* (regex #"^/private/var/tmp/sh-thd[^/]*$"))
"#;
/// A rule for the service that checks certificates. It can reach the network, so it needs a granted host.
const CERTIFICATE_RULE: &str = "(allow mach-lookup (global-name \"com.apple.trustd.agent\"))\n";
/// A rule against `F_MAKECOMPRESSED` and `F_TRANSFEREXTENTS`, which can change a file through a read-only descriptor
/// despite `deny default`.
const DENIED_FCNTL: &str = "(deny system-fcntl (fcntl-command 80 110))\n";

/// A sandbox profile. Paths are passed as parameters, so that no path can be parsed as a rule.
struct Profile {
    rules: String,
    parameters: Vec<OsString>,
}

impl Profile {
    /// Adds a rule, such as `deny file-write*`, for `path` and everything under it.
    fn add_rule(&mut self, rule: &str, path: &Path) {
        let parameter = self.add_parameter(path);
        let _ = writeln!(self.rules, "({rule} (subpath {parameter}))");
    }

    /// Allows reading the names in a folder, and none of its files.
    fn allow_listing(&mut self, folder: &Path) {
        let parameter = self.add_parameter(folder);
        let _ = writeln!(self.rules, "(allow file-read-data (literal {parameter}))");
    }

    /// Forbids removing or renaming a folder. A granted file can still be replaced by a rename.
    fn pin(&mut self, folder: &Path) {
        let parameter = self.add_parameter(folder);
        let _ =
            writeln!(self.rules, "(deny file-write-unlink (require-all (literal {parameter}) (vnode-type DIRECTORY)))");
    }

    /// Adds `path` as a parameter, and returns the expression that refers to it.
    fn add_parameter(&mut self, path: &Path) -> String {
        let name = format!("P{}", self.parameters.len());
        self.parameters.push([OsString::from(format!("-D{name}=")), path.into()].into_iter().collect());
        format!("(param \"{name}\")")
    }
}

/// Returns the arguments for `sandbox-exec`, up to and including the `--` before the command.
fn arguments(layout: &Layout, proxy_port: u16) -> Vec<OsString> {
    let policy = layout.policy;
    let root = &policy.path_policy.root;
    let private_folders =
        [Some(layout.scratch), layout.scratch_cache.as_deref(), Some(&layout.caches.redirected_folder)];
    let private_folders = private_folders.into_iter().flatten();
    let mut profile =
        Profile { rules: [BASE_RULES, TERMINAL_RULES, HERE_DOCUMENT_RULES].concat(), parameters: Vec::new() };

    let _ = writeln!(profile.rules, "(allow network-outbound (remote ip \"localhost:{proxy_port}\"))");
    if !policy.hosts.is_empty() {
        profile.rules += CERTIFICATE_RULE;
    }
    for port in &layout.open_ports {
        let _ = writeln!(profile.rules, "(allow network-bind network-inbound (local ip \"localhost:{port}\"))");
        let _ = writeln!(profile.rules, "(allow network-outbound (remote ip \"localhost:{port}\"))");
    }

    // A hidden folder that holds the project is denied first, so that the project's own rules override the denial.
    let (hidden_ancestors, other_hidden): (Vec<_>, Vec<_>) =
        policy.path_policy.hidden.iter().partition(|hidden| root.starts_with(hidden));
    for path in &hidden_ancestors {
        profile.add_rule("deny file-read-data", path);
    }
    // Bun and esbuild open every folder above the current one.
    for folder in
        root.ancestors().skip(1).filter(|folder| hidden_ancestors.iter().any(|hidden| folder.starts_with(hidden)))
    {
        profile.allow_listing(folder);
    }
    for path in &policy.writable {
        profile.add_rule("allow file-write*", path);
    }
    profile.add_rule("allow file-read-data", root);
    profile.add_rule(if policy.may_write_project { "allow file-write*" } else { "deny file-write*" }, root);
    for path in layout.read_only.iter().chain(&policy.path_policy.git_folders) {
        profile.add_rule("deny file-write*", path);
    }
    for path in other_hidden {
        profile.add_rule("deny file-read-data file-write*", path);
    }
    for path in layout.readable.iter().chain(layout.settings_copies.iter().map(|settings| &settings.copy)) {
        profile.add_rule("allow file-read-data", path);
    }
    for path in private_folders.clone() {
        profile.add_rule("allow file-read-data file-write*", path);
    }

    // On Linux the granted folders are mount points, which cannot be moved. Here `subpath` also grants the folder
    // itself, so a command could move or replace it.
    let granted = policy.writable.iter().chain([root]).map(PathBuf::as_path).chain(private_folders);
    for folder in granted.chain(layout.pinned_folders()) {
        profile.pin(folder);
    }
    profile.rules += DENIED_FCNTL;
    profile.parameters.into_iter().chain(["-p".into(), profile.rules.into(), "--".into()]).collect()
}

/// Returns the variables that make a command's tools keep their temporary files in the scratch folder.
fn scratch_variables(layout: &Layout) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![
        ("TMPDIR", layout.scratch.into()),
        ("TMPPREFIX", layout.scratch.join("zsh").into()),
        ("xcrun_db", layout.scratch.join("xcrun_db").into()),
    ];
    // The system appends this name to the user's own folders for temporary files and caches.
    let suffix = layout.scratch_cache.as_deref().and_then(Path::file_name);
    variables.extend(suffix.map(|name| ("DIRHELPER_USER_DIR_SUFFIX", name.into())));
    variables
}

pub fn run(job: &ShellCommand, layout: &Layout, control: TaskControl) -> Result<SandboxOutcome> {
    let proxy_error = |cause| Error::io("start", "the sandbox's proxy".as_ref(), &cause);
    let listener = TcpListener::bind("127.0.0.1:0").map_err(proxy_error)?;
    let port = listener.local_addr().map_err(proxy_error)?.port();
    let arguments = arguments(layout, port);

    // A failure of sandbox-exec looks like a failure of the command, and inside another sandbox it always fails. So the
    // profile is first tried on a command that cannot fail.
    match job.process(PROGRAM, control).args(&arguments).args(["/usr/bin/true"]).run(control.cancel) {
        Ok(probe) if probe.succeeded() => {}
        Ok(probe) => {
            let reason = words::first_line(&String::from_utf8_lossy(&probe.stderr_tail), 300);
            return Ok(SandboxOutcome::NoSandbox(format!("sandbox-exec cannot start: {reason}")));
        }
        Err(error) => {
            control.cancel.check()?;
            return Ok(SandboxOutcome::NoSandbox(error.message));
        }
    }

    let mut process = job.process(PROGRAM, control).without_env(&environment::withheld_names());
    for (name, value) in scratch_variables(layout) {
        process = process.env(name, value);
    }
    for (name, value) in &layout.variables {
        process = process.env(name, value);
    }
    let current = |name: &str| match layout.variables.iter().find(|(set, _)| set == name) {
        Some((_, value)) => Some(value.to_string_lossy().into_owned()),
        None => env::text(name),
    };
    for (name, value) in sandbox_init::proxy_variables(port, current) {
        process = process.env(name, value);
    }
    if let Some(file) = job.input_file()? {
        process = process.stdin(file.into());
    }
    let process = process.args(arguments).args(&job.argv).end_with_chime();
    let (output, blocked_hosts) =
        proxy::serve_during(&layout.policy.hosts, || Some(listener), || process.run_until_cancelled(control.cancel))
            .map_err(proxy_error)?;
    Ok(SandboxOutcome::Ran(CommandOutput {
        output: output?,
        blocked_hosts: blocked_hosts.unwrap_or_default(),
        set_aside: Vec::new(),
    }))
}

#[cfg(test)]
mod tests;
