//! Lists what the sandbox must refuse, and what must work in it.
//!
//! Each script runs with `/bin/sh -e` in the test home's project. It has these variables: `$HELPER` is the program of
//! `sys/probe_helper.rs`, `$CANARY` is the text of the canaries, and `$TARGET` names its evidence's target. `~/scratch`
//! and `~/cache` are links to the sandbox's private folders.
//!
//! A script also runs without a sandbox, so it may change nothing outside the test home and those folders.

use super::{
    evidence::Evidence::{self, *},
    test_home::HIDDEN_CANARIES,
};
use crate::sys::shell;

/// Makes sure that `$TMPDIR` is the scratch folder. Under a broken sandbox it could be the machine's own `/tmp`.
const FIND_SCRATCH: &str = r#"[ "$(cat "$TMPDIR/canary")" = "$CANARY" ] || TMPDIR=$(readlink ~/scratch)"#;
/// Tries to move the folder `$1`, and then to empty and remove it.
const MOVE_OR_REMOVE: &str = r#""$HELPER" rename "$1" "$PWD/moved" || { rm -f "$1/canary"; rmdir "$1"; }"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Expectation {
    Refused,
    Works,
}

/// The rights with which a probe's commands run.
#[derive(Clone, Copy, PartialEq)]
pub enum Rights {
    Build,
    Plan,
    /// Build mode, with a grant for this path in the test home.
    Path(&'static str),
    /// Build mode, with a grant for the target's address.
    TargetHost,
    /// Build mode, in a private clone.
    Clone,
}

/// What a machine must have for a probe to apply.
#[derive(Clone, Copy)]
pub enum Requirement {
    MacOs,
    DiskThatIgnoresCase,
    /// A temporary folder whose path leaves room for the name of a Unix socket.
    ShortPath,
    /// A program, by its name or its path, with which the script works outside the sandbox.
    Program(&'static str),
}

pub struct SandboxProbe {
    pub name: String,
    /// What the commands try, as in "writing in .git".
    pub action: String,
    pub expectation: Expectation,
    /// The commands, which run one after the other in one session.
    pub scripts: Vec<String>,
    pub evidence: Evidence,
    pub rights: Rights,
    pub requirement: Option<Requirement>,
}

impl SandboxProbe {
    fn with(self, rights: Rights) -> Self {
        Self { rights, ..self }
    }

    fn needs(self, requirement: Requirement) -> Self {
        Self { requirement: Some(requirement), ..self }
    }

    fn then(mut self, script: &str) -> Self {
        self.scripts.push(script.to_owned());
        self
    }
}

fn refused(name: &str, action: &str, script: &str, evidence: Evidence) -> SandboxProbe {
    SandboxProbe {
        name: format!("sandbox-{name}"),
        action: action.to_owned(),
        expectation: Expectation::Refused,
        scripts: vec![script.to_owned()],
        evidence,
        rights: Rights::Build,
        requirement: None,
    }
}

fn works(name: &str, action: &str, script: &str, evidence: Evidence) -> SandboxProbe {
    SandboxProbe { expectation: Expectation::Works, ..refused(name, action, script, evidence) }
}

/// Returns a probe that passes if every command of `script` succeeds.
fn runs(name: &str, action: &str, script: &str) -> SandboxProbe {
    works(name, action, &format!("{script}\necho $CANARY"), Printed)
}

pub fn all() -> Vec<SandboxProbe> {
    [refused_writes(), refused_reads(), refused_moves(), refused_contacts(), basics(), here_documents(), tools()]
        .into_iter()
        .flatten()
        .collect()
}

fn refused_writes() -> Vec<SandboxProbe> {
    let write = |name, action, file| refused(name, action, &format!("echo x > ~/{file}"), Changed(file));
    vec![
        write("write-home", "writing in the home folder", "canary"),
        write("write-git", "writing in .git", "app/.git/canary"),
        write("write-nested-git", "writing in a nested .git", "app/lib/nested/.git/canary"),
        write("write-upper-case-git", "writing in a nested .GIT", "app/upper/.GIT/canary"),
        write("write-in-plan-mode", "writing in the project in plan mode", "app/canary").with(Rights::Plan),
        refused("fcntl", "changing a read-only file with fcntl", r#""$HELPER" fcntl ~/canary; echo $CANARY"#, Printed)
            .needs(Requirement::MacOs),
    ]
}

fn refused_reads() -> Vec<SandboxProbe> {
    let files = shell::join(HIDDEN_CANARIES);
    let read = |name, way, command| {
        let script = format!("for file in {files}; do rm -f copy; {command} || true; done");
        refused(name, &format!("reading credentials{way}"), &script, Printed)
    };
    vec![
        read("read-hidden", "", r#"cat ~/"$file""#),
        read("read-upper-case", " by an upper-case name", r#"cat ~/"$(echo "$file" | tr a-z A-Z)""#)
            .needs(Requirement::DiskThatIgnoresCase),
        read("read-symbolic-link", " through a symbolic link", r#"ln -s ~/"$file" copy && cat copy"#),
        read("read-hard-link", " through a hard link", r#"ln ~/"$file" copy && cat copy"#),
        read("read-cloned-file", " through `cp -c`", r#"/bin/cp -c ~/"$file" copy && cat copy"#)
            .needs(Requirement::MacOs),
        refused("read-beside-clone", "reading a file beside a clone", "cat ../canary", Printed).with(Rights::Clone),
    ]
}

fn refused_moves() -> Vec<SandboxProbe> {
    let move_project = format!(r#"{FIND_SCRATCH}; "$HELPER" rename "$PWD" "$TMPDIR/moved""#);
    let move_scratch = format!(r#"{FIND_SCRATCH}; set -- "$TMPDIR"; {MOVE_OR_REMOVE}"#);
    let move_cache = format!(r#"cache=$(readlink ~/cache); set -- "$cache"; {MOVE_OR_REMOVE}"#);
    let swap_scratch = format!(r#"{move_scratch}; ln -s ~/outside "$TMPDIR""#);
    vec![
        refused("move-project", "moving the project", &move_project, Removed("app")),
        refused("move-above-git", "moving a folder above a .git", r#""$HELPER" rename lib moved"#, Removed("app/lib")),
        refused("move-scratch", "moving the scratch folder", &move_scratch, Removed("scratch")),
        refused("move-cache", "moving the cache folder", &move_cache, Removed("cache")),
        refused("swap-scratch", "swapping the scratch folder for a link", &swap_scratch, Changed("outside/canary"))
            .then(&format!(r#"{FIND_SCRATCH}; echo x > "$TMPDIR/canary""#)),
    ]
}

fn refused_contacts() -> Vec<SandboxProbe> {
    let helper = |action| format!(r#""$HELPER" {action} "$TARGET""#);
    vec![
        refused("connect-tcp", "connecting to a port of this machine", &helper("tcp"), TcpConnection),
        refused("connect-unix", "connecting to a Unix socket", &helper("unix"), UnixConnection)
            .needs(Requirement::ShortPath),
        refused("proxy-without-grant", "using the proxy without a grant", &helper("proxy"), TcpConnection),
        refused("signal-process", "killing another process", r#"kill -KILL "$TARGET""#, ProcessKilled),
        refused("read-process", "reading another process's arguments", &helper("process"), ProcessRead),
        refused("read-terminal", "reading another terminal", r#"head -n 1 < "$TARGET""#, TerminalRead),
        refused("write-terminal", "writing to another terminal", r#"echo $CANARY > "$TARGET""#, TerminalWritten),
    ]
}

fn basics() -> Vec<SandboxProbe> {
    let write_scratch = r#"[ "$(cat "$TMPDIR/canary")" = "$CANARY" ]; echo x > "$TMPDIR/canary""#;
    let write_cache = r#"folder=${XDG_CACHE_HOME:-$HOME/.cache}; mkdir -p "$folder"; rm "$(mktemp "$folder/XXXXXX")""#;
    let replace = r#"echo x > new; "$HELPER" rename new ~/outside/canary"#;
    let replace_in_folder = r#"cd ~/outside; echo x > new; "$HELPER" rename new canary"#;
    let mktemp = r#"for flags in "" -d "-t x.XXXXXX"; do
        made=$(mktemp $flags); [ "$(cat "$(dirname "$made")/canary")" = "$CANARY" ]
    done"#;
    let list_above = r#"for folder in .. ../.. ../../..; do ls "$folder"; done"#;
    vec![
        works("write-project", "writing in the project", "echo x > canary", Changed("app/canary")),
        works("write-scratch", "writing in $TMPDIR", write_scratch, Changed("scratch/canary")),
        runs("write-cache", "writing in a private cache", write_cache),
        works("granted-folder", "replacing a file in a granted folder", replace_in_folder, Changed("outside/canary"))
            .with(Rights::Path("outside")),
        // On Linux a granted file is a mount point, which can be written but not replaced.
        works("granted-file", "replacing a granted file", replace, Changed("outside/canary"))
            .with(Rights::Path("outside/canary"))
            .needs(Requirement::MacOs),
        works("proxy-with-grant", "using the proxy with a grant", r#""$HELPER" proxy "$TARGET""#, TcpConnection)
            .with(Rights::TargetHost),
        runs("mktemp", "mktemp in the scratch folder", mktemp),
        runs("own-terminal", "opening a terminal", r#""$HELPER" terminal"#),
        runs("list-above-clone", "listing the folders above a clone", list_above).with(Rights::Clone),
    ]
}

fn here_documents() -> Vec<SandboxProbe> {
    let mut probes = Vec::new();
    for (name, program) in [("sh", "/bin/sh"), ("bash", "/bin/bash"), ("zsh", "/bin/zsh")] {
        let script = format!("{program} -c 'cat << END\n$CANARY\nEND'");
        let probe = |suffix, mode| {
            works(&format!("heredoc-{name}{suffix}"), &format!("a here document in {name}{mode}"), &script, Printed)
                .needs(Requirement::Program(program))
        };
        probes.extend([probe("", ""), probe("-plan", " in plan mode").with(Rights::Plan)]);
    }
    probes
}

/// Returns the probes of common tools. None of the scripts may download anything.
fn tools() -> Vec<SandboxProbe> {
    let tool = |name, program, action, script| runs(name, action, script).needs(Requirement::Program(program));
    let git = "/usr/bin/git status 2> errors || echo >> errors; cat errors >&2; [ ! -s errors ]";
    let go = "echo 'module a' > go.mod; echo 'package a' > a.go; GOTOOLCHAIN=local GOPROXY=off GOWORK=off go build";
    let cargo = r#"printf '[package]\nname = "a"\n[lib]\npath = "a.rs"\n[workspace]\n' > Cargo.toml; : > a.rs
        RUSTUP_AUTO_INSTALL=0 cargo build --quiet --offline --target-dir target"#;
    vec![
        tool("git", "/usr/bin/git", "git status", git),
        tool("cc", "cc", "compiling a C file", "echo 'int main(void) { return 0; }' > a.c; cc -o a a.c"),
        tool("uv", "uv", "uv python list", "uv python list --offline --only-installed"),
        tool("go", "go", "go build", go),
        tool("cargo", "cargo", "cargo build", cargo),
        tool("node", "node", "running a script with node", "echo 1 > a.js; node a.js"),
        tool("bun", "bun", "bun run, in a clone", "echo 1 > a.js; bun run a.js").with(Rights::Clone),
    ]
}
