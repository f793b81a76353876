//! The test environment: a temporary home with real repositories, and ways to run chime in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{Child, Command, Output},
    thread,
    time::Duration,
};

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::prelude::predicate;
use serde_json::Value;

/// The path of the binary under test.
pub const CHIME: &str = env!("CARGO_BIN_EXE_chime");
/// The time that chime's clock shows in every test.
pub const NOW: &str = "2026-03-04T12:00:00Z";

/// The shell functions that every setup script can call.
///
/// - `put FILE [TEXT]` writes a file, and makes its folder.
/// - `save [MESSAGE]` commits everything, and `share [MESSAGE]` also pushes.
/// - `start` makes a repository with one commit, and `healthy` makes one in which `doctor` finds nothing.
/// - `publish` pushes to a new local `origin`, and `hosted` changes that remote to an HTTPS URL.
/// - `from_elsewhere SCRIPT` runs a script in another clone, and then fetches.
/// - `two_sides` makes the branches `main` and `side` conflict in `a.txt`.
const PRELUDE: &str = r#"
set -e
put() ( file=$1; shift; test $# -gt 0 || set -- text; mkdir -p "$(dirname -- "$file")"; printf '%s\n' "$@" > "$file" )
save() { git add -A; git commit -q --allow-empty -m "${1-Save}"; }
start() { git init -q -b main "$@" .; put a.txt one; put src/b.txt two; save First; }
publish() {
    mkdir -p ~/.remotes; remote=$(mktemp -d ~/.remotes/XXXXXX); git init -q --bare -b main "$remote"
    git remote add origin "$remote"; git push -qu origin main
}
hosted() { git remote set-url origin https://git.example.invalid/app; }
share() { save "$@"; git push -q; }
healthy() {
    git init -q -b main .; put a.txt one; put README.md; put LICENSE; put .gitignore '*.log'
    put .github/workflows/ci.yml; put .chime.json '{"check": ["true"]}'; save First; publish
}
from_elsewhere() {
    other=$(mktemp -d "$HOME/.other.XXXXXX"); git clone -q "$(git remote get-url origin)" "$other"
    (cd "$other"; eval "$1"); git fetch -qp
}
two_sides() { git switch -qc side; put a.txt side; save Side; git switch -q main; put a.txt main; save Main; }
"#;

/// A temporary home, which is deleted when the test ends.
pub struct World {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
}

/// The exit code and the output of a command that has finished.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    home: String,
    output: Output,
}

impl World {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { home: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    /// Returns a home with one folder, `app`, that `script` has set up.
    pub fn with_app(script: &str) -> Self {
        let world = Self::new();
        world.run_script("app", script);
        world
    }

    /// Returns a command that runs in the home with a clean environment. `~/bin` and chime come first on its PATH.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let chime_folder = Path::new(CHIME).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [self.home.join("bin"), chime_folder].into_iter().chain(std::env::split_paths(&inherited));
        command.env_clear().current_dir(&self.home).env("PATH", std::env::join_paths(folders).unwrap());
        command.env("HOME", &self.home).env("CHIME_NOW", NOW).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Dev").env(format!("GIT_{role}_EMAIL"), "dev@example.com");
            command.env(format!("GIT_{role}_DATE"), "2026-03-01T12:00:00Z");
        }
        command
    }

    /// Runs a setup script, which must succeed, and returns its stdout. Creates `folder` in the home and runs it there.
    #[track_caller]
    pub fn run_script(&self, folder: &str, script: &str) -> String {
        let folder = self.home.join(folder);
        fs::create_dir_all(&folder).unwrap();
        let run = self.run(self.command("sh").current_dir(folder).args(["-c", &format!("{PRELUDE}{script}")]));
        run.assert().append_context("script", script.to_owned()).success();
        run.stdout
    }

    /// Writes a file in the home, and makes its folder.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.home.join(path)).unwrap()
    }

    /// Replaces the registry with these rows.
    pub fn register(&self, rows: Value) {
        self.write(".chime/projects.json", rows.to_string());
    }

    pub fn run(&self, command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            home: self.home.display().to_string(),
            output,
        }
    }

    /// Runs `chime` followed by `line`, which the shell reads.
    pub fn chime(&self, line: &str) -> Run {
        self.shell(&format!("chime {line}"))
    }

    /// Runs a shell command line in the home.
    pub fn shell(&self, line: &str) -> Run {
        self.run(self.command("sh").args(["-c", line]))
    }

    /// Runs chime so that file permissions apply to it, even when the tests run as root.
    pub fn unprivileged(&self, line: &str) -> Run {
        let drop_privileges = "test $(id -u) = 0 && echo setpriv --bounding-set=-dac_override,-dac_read_search";
        self.shell(&format!("$({drop_privileges}) chime {line}"))
    }

    /// Runs chime with `--json` and returns its report, after the checks of [`Run::report`].
    #[track_caller]
    pub fn json(&self, line: &str, code: i32) -> Value {
        self.chime(&format!("--json {line}")).report(code)
    }

    /// Runs chime with `--json` and returns the project in its report, which must have exactly one.
    #[track_caller]
    pub fn only_project(&self, line: &str, code: i32) -> Value {
        let report = self.json(line, code);
        assert_eq!(report["projects"].as_array().unwrap().len(), 1, "{report:#}");
        report["projects"][0].clone()
    }

    /// Runs chime with `--json`, expects the exit code `code`, and returns `error.code` from its report.
    #[track_caller]
    pub fn error_code(&self, line: &str, code: i32) -> String {
        self.json(line, code)["error"]["code"].as_str().unwrap().to_owned()
    }

    /// Waits until the process whose id is in this file has ended, or is a zombie that nothing reaps.
    #[track_caller]
    pub fn await_end_of(&self, pid_file: &str) {
        let pid: u32 = self.read(pid_file).trim().parse().unwrap();
        let is_alive = format!("ps -o stat= -p {pid} | grep -qv Z");
        wait_until(|| self.shell(&is_alive).code == 1);
    }

    /// Waits until a file in the home exists and is not empty.
    #[track_caller]
    pub fn await_text(&self, path: &str) {
        wait_until(|| fs::read(self.home.join(path)).is_ok_and(|bytes| !bytes.is_empty()));
    }

    /// Returns the size and change times of everything in the home, to prove that a command changed nothing.
    pub fn fingerprint(&self) -> BTreeMap<PathBuf, [i64; 5]> {
        let mut pending = vec![self.home.clone()];
        let mut seen = BTreeMap::new();
        while let Some(path) = pending.pop() {
            let file = path.symlink_metadata().unwrap();
            if file.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|child| child.unwrap().path()));
            }
            // Any git command that reads a split index renews the time of its base.
            if !path.to_string_lossy().contains("sharedindex.") {
                seen.insert(
                    path,
                    [file.len() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()],
                );
            }
        }
        seen
    }
}

impl Run {
    /// Starts an `assert_cmd` assertion. A failure shows the exit code and both streams.
    pub fn assert(&self) -> Assert {
        self.output.clone().assert()
    }

    /// Returns the JSON report on stdout, after checking the exit code and that `ok` and `error` agree with it.
    #[track_caller]
    pub fn report(&self, code: i32) -> Value {
        let is_json = predicate::function(|stdout: &str| serde_json::from_str::<Value>(stdout).is_ok());
        self.assert().code(code).stdout(is_json.fn_name("is_json"));

        let report: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(report["ok"], code == 0, "{report:#}");
        assert_eq!(report["error"]["hint"].is_string(), code >= 2, "{report:#}");
        report
    }

    /// Returns the exit code and both streams as one text, with `[HOME]` in place of the home's path.
    pub fn snapshot(&self) -> String {
        format!("exit {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
            .replace(&self.home, "[HOME]")
    }
}

/// Returns the string under `key` in each item of a list.
#[track_caller]
pub fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

/// Returns the names of the projects in a report.
#[track_caller]
pub fn project_names(report: &Value) -> Vec<&str> {
    column(&report["projects"], "name")
}

/// A small seeded random number generator, so that a failure can be repeated.
pub struct SeededRng(pub u64);

impl SeededRng {
    /// Returns a random number that is less than `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Waits until `condition` holds, and fails the test after about a minute.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..3000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(20));
    }
    panic!("timed out waiting for a condition");
}

/// A child process that is killed when this value is dropped.
pub struct ChildGuard(pub Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
