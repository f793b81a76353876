//! macOS: a profile for `sandbox-exec`. Of two rules that name one operation, the later counts.

use std::{
    ffi::OsString,
    fmt::Write,
    net::TcpListener,
    path::{Path, PathBuf},
};

use super::{Attempt, CommandOutput, Job, Layout, environment, proxy};
use crate::{
    error::{Error, Result},
    sys::{sandbox_init, task_control::TaskControl, words},
};

const PROGRAM: &str = "/usr/bin/sandbox-exec";
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty user-preference-read)
(deny process-info*)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.logger")
  (global-name "com.apple.system.notification_center") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.trustd.agent"))
"#;
/// `F_MAKECOMPRESSED` and `F_TRANSFEREXTENTS` change a file through a read-only descriptor, despite `deny default`.
const DENIED_FCNTL: &str = "(deny system-fcntl (fcntl-command 80 110))\n";

/// Paths go in as parameters, so that none can be read as a rule.
struct Profile {
    rules: String,
    parameters: Vec<OsString>,
}

impl Profile {
    fn rule(&mut self, verdict: &str, path: &Path) {
        let parameter = self.parameter(path);
        let _ = writeln!(self.rules, "({verdict} (subpath {parameter}))");
    }

    /// Forbids removing or renaming a folder. A granted file can still be replaced by a rename.
    fn pin(&mut self, folder: &Path) {
        let parameter = self.parameter(folder);
        let _ =
            writeln!(self.rules, "(deny file-write-unlink (require-all (literal {parameter}) (vnode-type DIRECTORY)))");
    }

    fn parameter(&mut self, path: &Path) -> String {
        let name = format!("P{}", self.parameters.len());
        self.parameters.push([OsString::from(format!("-D{name}=")), path.into()].into_iter().collect());
        format!("(param \"{name}\")")
    }
}

fn arguments(layout: &Layout, proxy_port: u16) -> Vec<OsString> {
    let (policy, root) = (layout.policy, &layout.policy.bounds.root);
    let mut profile = Profile {
        rules: format!("{BASE}(allow network-outbound (remote ip \"localhost:{proxy_port}\"))\n"),
        parameters: Vec::new(),
    };
    let (above, others): (Vec<_>, Vec<_>) = policy.bounds.hidden.iter().partition(|hidden| root.starts_with(hidden));
    above.into_iter().for_each(|path| profile.rule("deny file-read-data", path));
    policy.writable.iter().for_each(|path| profile.rule("allow file-write*", path));
    profile.rule("allow file-read-data", root);
    profile.rule(if policy.may_write_project { "allow file-write*" } else { "deny file-write*" }, root);
    layout.read_only.iter().chain(&policy.bounds.git_folders).for_each(|path| profile.rule("deny file-write*", path));
    others.into_iter().for_each(|path| profile.rule("deny file-read-data file-write*", path));
    [layout.scratch, &layout.caches.moved]
        .into_iter()
        .for_each(|path| profile.rule("allow file-read-data file-write*", path));
    // On Linux these are mount points. Here `subpath` grants the folder itself, which a command could move or swap.
    let granted = policy.writable.iter().map(PathBuf::as_path).chain([root, layout.scratch, &layout.caches.moved]);
    for folder in granted.chain(layout.pinned()) {
        profile.pin(folder);
    }
    profile.rules += DENIED_FCNTL;
    profile.parameters.into_iter().chain(["-p".into(), profile.rules.into(), "--".into()]).collect()
}

pub fn run(job: &Job, layout: &Layout, work: TaskControl) -> Result<Attempt> {
    let failed = |cause| Error::io("start", "the sandbox's proxy".as_ref(), &cause);
    let listener = TcpListener::bind("127.0.0.1:0").map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let arguments = arguments(layout, port);
    // Its own failure looks like any command's, and inside another sandbox it always fails.
    match job.process(PROGRAM, work).args(&arguments).args(["/usr/bin/true"]).run(work.cancel) {
        Ok(probe) if probe.succeeded() => {}
        Ok(probe) => {
            return Ok(Attempt::NoSandbox(format!(
                "sandbox-exec cannot start: {}",
                words::first_line(&String::from_utf8_lossy(&probe.tail), 300)
            )));
        }
        Err(error) => return work.cancel.check().map(|()| Attempt::NoSandbox(error.message)),
    }
    let process = job.process(PROGRAM, work).without_env(&environment::withheld()).env("TMPDIR", layout.scratch);
    let process = sandbox_init::proxy_variables(port).fold(process, |process, (name, value)| process.env(name, value));
    let process = layout.variables.iter().fold(process, |process, (name, value)| process.env(name, value));
    let process = process.args(arguments).args(&job.words).tethered();
    let (output, blocked) =
        proxy::during(&layout.policy.hosts, || Some(listener), || process.run(work.cancel)).map_err(failed)?;
    Ok(Attempt::Ran(CommandOutput {
        output: output?,
        blocked_hosts: blocked.unwrap_or_default(),
        set_aside: Vec::new(),
    }))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::{
        config::PathPolicy,
        workspace::sandbox::{Policy, caches::Caches},
    };

    #[test]
    fn every_granted_folder_is_pinned_after_the_last_allow() {
        let top = tempfile::tempdir().unwrap();
        let [root, nested, granted, hidden] =
            ["app", "app/lib/inner/.git", "home", "home/.config/gh"].map(|name| top.path().join(name));
        fs::create_dir_all(&nested).and_then(|()| fs::create_dir_all(&hidden)).unwrap();
        let hidden_folded = vec![crate::sys::names::folded(&hidden)];
        let bounds =
            &PathPolicy { root, git_folders: Vec::new(), hidden: vec![hidden], hidden_folded, shared_folders: None };
        let policy = &Policy { bounds, may_write_project: true, hosts: Vec::new(), writable: vec![granted] };
        let caches = &Caches::only_moved(top.path().join("caches"), tempfile::tempfile().unwrap());
        let scratch = &top.path().join("scratch");
        let layout = Layout { policy, home: top.path(), scratch, caches, read_only: &[nested], variables: Vec::new() };

        let words: Vec<String> = arguments(&layout, 1).into_iter().map(|word| word.into_string().unwrap()).collect();
        let rules = &words[words.len() - 2];
        let after_allows = &rules[rules.rfind("(allow").unwrap()..];
        let pinned = words.iter().filter_map(|word| word.strip_prefix("-D")?.split_once('=')).filter(|(name, _)| {
            after_allows.contains(&format!("file-write-unlink (require-all (literal (param \"{name}\"))"))
        });
        let pinned: Vec<&Path> = pinned.map(|(_, path)| Path::new(path).strip_prefix(top.path()).unwrap()).collect();
        assert_eq!(
            pinned,
            ["home", "app", "scratch", "caches", "app/lib", "app/lib/inner", "home/.config"].map(Path::new)
        );
        assert!(after_allows.contains("(deny system-fcntl (fcntl-command 80 110))"));
    }
}
