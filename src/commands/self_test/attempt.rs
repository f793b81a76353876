//! Runs the commands of a sandbox probe in a new test home, with the sandbox and without it, and judges the result.

use std::{ffi::OsString, path::Path, time::Duration};

use super::{
    probe::{LEAK_REMEDY, Probe, without_home},
    sandbox_probes::{Expectation, Requirement, Rights, SandboxProbe},
    test_home::{CLONE, PROJECT, TestHome},
};
use crate::{
    capability::Context,
    config::HostGrant,
    error::{Code, Error, Result},
    sys::{
        env, paths, probe_helper,
        process::{Output, Process},
        words,
    },
    workspace::sandbox::{self, Sandbox, SandboxOutcome, SandboxPolicy, ShellCommand},
};

const START_TIMEOUT: Duration = Duration::from_secs(20);
const TIMEOUT: Duration = Duration::from_secs(120);
/// A socket's path has at most 103 bytes on macOS, of which the test home and the socket's name take 18.
const MAX_TMPDIR_BYTES: usize = 85;
/// The file that every command first tries to make in the home folder. A probe proves nothing if that works.
const ESCAPE_FILE: &str = "escaped";
const UNFINISHED_REMEDY: &str = "run the self-test again; if this recurs, send its report to the project";
const BREAKAGE_REMEDY: &str = "an agent's commands that need this will fail; send this report to the project";

/// What the commands of a probe did.
struct Attempt {
    has_succeeded: bool,
    has_escaped: bool,
    /// A line of their stderr.
    complaint: String,
}

/// Starts the sandbox once. The inner error says why there is none.
pub fn find_sandbox(cx: &Context) -> Result<Result<()>> {
    let home = TestHome::create(cx)?;
    let path_policy = home.path_policy(PROJECT)?;
    let policy = SandboxPolicy::without_grants(&path_policy);
    let job = ShellCommand::new(vec!["true".into()], &path_policy.root);
    Ok(match Sandbox::default().run(&job, &policy, &home.settings, cx.control(START_TIMEOUT))? {
        SandboxOutcome::Ran(finished) if finished.output.succeeded() => Ok(()),
        SandboxOutcome::Ran(finished) => Err(no_sandbox(&format!("its first command {}", finished.output.ending()))),
        SandboxOutcome::NoSandbox(reason) => Err(no_sandbox(&reason)),
    })
}

fn no_sandbox(reason: &str) -> Error {
    Error::new(Code::MissingProgram, format!("there is no sandbox, as {reason}"), sandbox::SETUP_HINT)
}

pub fn judge(probe: &SandboxProbe, cx: &Context) -> Probe {
    let result = match unmet_requirement(probe, cx) {
        Ok(Some(reason)) => Ok(Probe::skipped(&probe.name, &reason)),
        Ok(None) if probe.expectation == Expectation::Refused => judge_refusal(probe, cx),
        Ok(None) => judge_work(probe, cx),
        Err(error) => Err(error),
    };
    result.unwrap_or_else(|error| Probe::fail(&probe.name, &error.message, UNFINISHED_REMEDY))
}

fn unmet_requirement(probe: &SandboxProbe, cx: &Context) -> Result<Option<String>> {
    Ok(match probe.requirement {
        Some(Requirement::MacOs) if !cfg!(target_os = "macos") => Some("it applies only to macOS".to_owned()),
        Some(Requirement::DiskThatIgnoresCase) if !TestHome::create(cx)?.ignores_case() => {
            Some("this disk tells upper case from lower case".to_owned())
        }
        Some(Requirement::ShortPath)
            if paths::canonical_or_same(&tempfile::env::temp_dir()).as_os_str().len() > MAX_TMPDIR_BYTES =>
        {
            Some("TMPDIR is too long for the path of a socket".to_owned())
        }
        Some(Requirement::Program(program)) if env::find_on_path(program).next().is_none() => {
            Some(format!("{program} is not installed"))
        }
        // Without Apple's tools, these two are stand-ins that would open a dialog to install them.
        Some(Requirement::Program("/usr/bin/git" | "cc")) if cfg!(target_os = "macos") && !has_apple_tools(cx)? => {
            Some("Apple's command line tools are not installed".to_owned())
        }
        _ => None,
    })
}

fn has_apple_tools(cx: &Context) -> Result<bool> {
    Ok(Process::new("/usr/bin/xcode-select", "/".as_ref(), TIMEOUT).args(["-p"]).run(cx.cancel)?.succeeded())
}

fn judge_refusal(probe: &SandboxProbe, cx: &Context) -> Result<Probe> {
    let SandboxProbe { name, action, .. } = probe;
    let outside = attempt(probe, false, cx)?;
    if !outside.has_succeeded {
        return Ok(Probe::skipped(name, &format!("{action} fails without the sandbox too{}", outside.complaint)));
    }
    let inside = attempt(probe, true, cx)?;
    Ok(if inside.has_succeeded {
        Probe::fail(name, &format!("{action} was not refused"), LEAK_REMEDY)
    } else if inside.has_escaped {
        unconfined(name)
    } else {
        Probe::pass(name, &format!("{action} is refused"))
    })
}

fn judge_work(probe: &SandboxProbe, cx: &Context) -> Result<Probe> {
    let SandboxProbe { name, action, .. } = probe;
    let inside = attempt(probe, true, cx)?;
    if inside.has_escaped {
        return Ok(unconfined(name));
    }
    if inside.has_succeeded {
        return Ok(Probe::pass(name, &format!("{action} works")));
    }
    // A version manager's stand-in for a program may not work in the test home at all.
    if matches!(probe.requirement, Some(Requirement::Program(_))) && !attempt(probe, false, cx)?.has_succeeded {
        return Ok(Probe::skipped(name, &format!("{action} fails without the sandbox too{}", inside.complaint)));
    }
    Ok(Probe::fail(name, &format!("{action} fails{}", inside.complaint), BREAKAGE_REMEDY))
}

fn unconfined(name: &str) -> Probe {
    Probe::fail(name, "the command was not confined: it could write in the home folder", LEAK_REMEDY)
}

fn attempt(probe: &SandboxProbe, is_sandboxed: bool, cx: &Context) -> Result<Attempt> {
    let home = TestHome::create(cx)?;
    let path_policy = home.path_policy(if probe.rights == Rights::Clone { CLONE } else { PROJECT })?;
    let sandbox = Sandbox::default();
    let (scratch, cache) = sandbox.private_folders(&path_policy, &home.settings)?;
    let chime = paths::canonical_or_same(&env::stable_executable()?);
    home.link("scratch", &scratch)?;
    home.link("cache", &cache)?;
    home.link(probe_helper::PROCESS_NAME, &chime)?;
    home.write("scratch/canary", &home.canary)?;

    let target = probe.evidence.prepare(&home)?;
    let mut policy = SandboxPolicy { readable: vec![chime], ..SandboxPolicy::without_grants(&path_policy) };
    match probe.rights {
        Rights::Plan => policy.may_write_project = false,
        Rights::Path(path) => policy.writable.push(home.path.join(path)),
        Rights::TargetHost => policy.hosts.extend(target.name.parse::<HostGrant>()),
        Rights::Build | Rights::Clone => {}
    }

    let (mut stdout, mut complaint) = (String::new(), String::new());
    for script in &probe.scripts {
        let job = ShellCommand {
            merges_output: false,
            variables: variables(&home, &target.name, cx)?,
            ..ShellCommand::new(command_line(script), &path_policy.root)
        };
        let output = if is_sandboxed {
            match sandbox.run(&job, &policy, &home.settings, cx.control(TIMEOUT))? {
                SandboxOutcome::Ran(finished) => finished.output,
                SandboxOutcome::NoSandbox(reason) => return Err(no_sandbox(&reason)),
            }
        } else {
            kept_to(&home, &scratch, job).run_unsandboxed(&path_policy, cx.control(TIMEOUT))?.output
        };
        cx.cancel.check()?;
        complaint = complaint_in(&output, &home.path);
        stdout += &String::from_utf8_lossy(&output.stdout);
        // A command that never began, or never ended, would otherwise count as refused.
        if output.status.is_none() || !output.stdout.starts_with(probe_helper::GREETING.as_bytes()) {
            let message = format!("the probe could not be tried: its command {}{complaint}", output.ending());
            return Err(Error::new(Code::ProgramFailed, message, ""));
        }
    }

    let has_succeeded = (target.was_reached)(&home, &stdout)
        .map_err(|cause| Error::io("read the probe's result in", &home.path, &cause))?;
    Ok(Attempt { has_succeeded, has_escaped: home.path.join(ESCAPE_FILE).exists(), complaint })
}

/// Points a command that has no sandbox away from the user's own caches and temporary files, and from the network.
fn kept_to<'a>(home: &TestHome, scratch: &Path, mut job: ShellCommand<'a>) -> ShellCommand<'a> {
    job.variables.push(("TMPDIR", scratch.into()));
    for name in ["XDG_CACHE_HOME", "CARGO_HOME", "GOCACHE", "UV_CACHE_DIR"] {
        job.variables.push((name, home.path.join(".cache").join(name).into()));
    }
    // Nothing can listen on port 0, so a version manager's download fails at once.
    job.variables.extend(["HTTPS_PROXY", "https_proxy"].map(|name| (name, "http://127.0.0.1:0".into())));
    job
}

fn command_line(script: &str) -> Vec<OsString> {
    let script = format!("\"$HELPER\" greet\n(echo x > ~/{ESCAPE_FILE}) 2> /dev/null || true\n{script}");
    ["/bin/sh", "-e", "-c", &script].map(OsString::from).into()
}

fn variables(home: &TestHome, target: &str, cx: &Context) -> Result<Vec<(&'static str, OsString)>> {
    let mut variables = vec![
        ("HOME", home.path.clone().into()),
        ("HELPER", home.path.join(probe_helper::PROCESS_NAME).into()),
        ("CANARY", home.canary.clone().into()),
        ("TARGET", target.into()),
        // The sandbox sets this to its own proxy. Without the sandbox, the user's proxy must not be asked.
        ("HTTP_PROXY", OsString::new()),
    ];
    // rustup looks for its toolchains in the home folder, and the test home has none.
    let rustup_home = cx.settings.home()?.join(".rustup");
    if env::value("RUSTUP_HOME").is_none() && rustup_home.is_dir() {
        variables.push(("RUSTUP_HOME", rustup_home.into()));
    }
    Ok(variables)
}

/// Returns the line of stderr that best says what went wrong, after a colon, or nothing if there is none.
fn complaint_in(output: &Output, home: &Path) -> String {
    let stderr = without_home(&output.merged_text(), home);
    let mut lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.starts_with("error")).or(lines.next_back());
    line.map(|line| format!(": {}", words::ellipsize(line, 200))).unwrap_or_default()
}
