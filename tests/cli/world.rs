//! A temporary home with real repositories in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{Child, Command, Output},
    thread,
    time::Duration,
};

use serde_json::Value;

pub const CHIME: &str = env!("CARGO_BIN_EXE_chime");
pub const NOW: &str = "2026-03-04T12:00:00Z";

/// Shell functions for setting the scene.
const PRELUDE: &str = r#"
set -e
put() { mkdir -p "$(dirname -- "$1")"; printf '%s\n' "${2-text}" > "$1"; }
save() { git add -A; git commit -q --allow-empty -m "${1-Save}"; }
start() { git init -q -b main "$@" .; put a.txt one; put src/b.txt two; save First; }
publish() { mkdir -p ~/.remotes; remote=$(mktemp -d ~/.remotes/XXXXXX); git init -q --bare -b main "$remote"; git remote add origin "$remote"; git push -qu origin main; }
hosted() { git remote set-url origin https://git.example.invalid/app; }
share() { save "$@"; git push -q; }
healthy() {
    git init -q -b main .; put a.txt one; put README.md; put LICENSE; put .gitignore '*.log'; put .github/workflows/ci.yml
    put .chime.json '{"check": ["true"]}'; save First; publish
}
from_elsewhere() { other=$(mktemp -d "$HOME/.other.XXXXXX"); git clone -q "$(git remote get-url origin)" "$other"; (cd "$other"; eval "$1"); git fetch -qp; }
two_sides() { git switch -qc side; put a.txt side; save Side; git switch -q main; put a.txt main; save Main; }
"#;

pub struct World {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    home: String,
}

impl World {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { home: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    /// A world with one folder, `app`, that `script` has set up.
    pub fn with_app(script: &str) -> Self {
        let world = Self::new();
        world.sh("app", script);
        world
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let own_folder = Path::new(CHIME).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [self.home.join("bin"), own_folder].into_iter().chain(std::env::split_paths(&inherited));
        command.env_clear().current_dir(&self.home).env("PATH", std::env::join_paths(folders).unwrap());
        command.env("HOME", &self.home).env("CHIME_NOW", NOW).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Dev").env(format!("GIT_{role}_EMAIL"), "dev@example.com");
            command.env(format!("GIT_{role}_DATE"), "2026-03-01T12:00:00Z");
        }
        command
    }

    /// Runs a script in a folder of the home, which it makes, and gives what the script printed.
    pub fn sh(&self, folder: &str, script: &str) -> String {
        let folder = self.home.join(folder);
        fs::create_dir_all(&folder).unwrap();
        let run = self.run(self.command("sh").current_dir(folder).args(["-c", &format!("{PRELUDE}{script}")]));
        assert_eq!(run.code, 0, "{script}\n{}", run.snapshot());
        run.stdout
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.home.join(path)).unwrap()
    }

    pub fn register(&self, rows: Value) {
        self.write(".chime/projects.json", rows.to_string());
    }

    pub fn run(&self, command: &mut Command) -> Run {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: status.code().unwrap(),
            stdout: text(&stdout),
            stderr: text(&stderr),
            home: self.home.display().to_string(),
        }
    }

    /// Runs `chime` and the rest of a shell command line.
    pub fn chime(&self, line: &str) -> Run {
        self.shell(&format!("chime {line}"))
    }

    pub fn shell(&self, line: &str) -> Run {
        self.run(self.command("sh").args(["-c", line]))
    }

    /// Like `chime`, where a file's mode binds even root.
    pub fn unprivileged(&self, line: &str) -> Run {
        let drop = "test $(id -u) = 0 && echo setpriv --bounding-set=-dac_override,-dac_read_search";
        self.shell(&format!("$({drop}) chime {line}"))
    }

    /// The `--json` report, which must come with this exit code and keep the contract.
    #[track_caller]
    pub fn json(&self, line: &str, code: i32) -> Value {
        self.chime(&format!("--json {line}")).report(code)
    }

    /// The one project of a report.
    #[track_caller]
    pub fn only(&self, line: &str, code: i32) -> Value {
        let report = self.json(line, code);
        assert_eq!(report["projects"].as_array().unwrap().len(), 1, "{report:#}");
        report["projects"][0].clone()
    }

    #[track_caller]
    pub fn error_code(&self, line: &str, code: i32) -> String {
        self.json(line, code)["error"]["code"].as_str().unwrap().to_owned()
    }

    /// Waits until the process whose id is in this file has ended, or is a zombie that nothing reaps.
    #[track_caller]
    pub fn await_end_of(&self, pid_file: &str) {
        let pid = self.read(pid_file);
        until(|| self.shell(&format!("ps -o stat= -p {} | grep -qv Z", pid.trim().parse::<u32>().unwrap())).code == 1);
    }

    #[track_caller]
    pub fn await_text(&self, path: &str) {
        until(|| fs::read(self.home.join(path)).is_ok_and(|bytes| !bytes.is_empty()));
    }

    /// The size and change times of everything in the home.
    pub fn fingerprint(&self) -> BTreeMap<PathBuf, [i64; 5]> {
        let (mut pending, mut seen) = (vec![self.home.clone()], BTreeMap::new());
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
    #[track_caller]
    pub fn report(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{}", self.snapshot());
        let report: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(report["ok"], code == 0, "{report:#}");
        assert_eq!(report["error"]["hint"].is_string(), code >= 2, "{report:#}");
        report
    }

    pub fn snapshot(&self) -> String {
        format!("exit {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
            .replace(&self.home, "[HOME]")
    }
}

/// The text under `key` in each item of a list.
#[track_caller]
pub fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[track_caller]
pub fn names(report: &Value) -> Vec<&str> {
    column(&report["projects"], "name")
}

/// A small seeded generator, so that a failure can be repeated.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[track_caller]
pub fn until(is_so: impl Fn() -> bool) {
    assert!((0..3000).any(|_| is_so() || (thread::sleep(Duration::from_millis(20)), false).1), "it never came to be");
}

/// A program that the test ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}
