//! Tests the real sandbox, with files and listeners that each test creates.

use std::{
    io::{BufRead, BufReader},
    net::{TcpListener, UdpSocket},
    os::unix::net::UnixListener,
    path::Path,
    process::{Command, Stdio},
    thread,
};

use serde_json::{Value, json};

use super::fixtures::{project, read, replace, reports, script, shell, tree, turn};
use crate::{
    server::Server,
    world::{ChildGuard, World, wait_until},
};

/// Runs `command` with `chime shell`, asserts the exit `code` and returns the JSON report.
///
/// `invocation` is the word `shell`, with any environment variables before it and any flags after it.
#[track_caller]
fn sandboxed(world: &World, invocation: &str, command: &str, code: i32) -> Value {
    let line = format!("{invocation} --json \"$0\"").replacen("shell", "chime -C app shell", 1);
    let report =
        world.run(world.command("sh").env("CHIME_SHELL_TIMEOUT", "4m").args(["-c", &line, command])).report(code);
    assert_eq!(report["timedOut"], invocation.contains("--timeout"), "{invocation} {command}");
    report
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_model_fixes_a_failing_test_and_undo_restores_every_byte() {
    let fake = project(
        r#"start; printf 'add() {\r\n  echo $(($1 - $2)) # \351\r\n}' > lib.sh; put .chime.json '{"check": ["sh", "test.sh"]}'
        put test.sh 'touch ~/escaped; eval "$(tr -d "\r" < lib.sh)"; add 2 3 > got; grep -qx 5 got || { echo "got $(cat got)"; exit 1; }'; save"#,
    );
    fake.register(json!([{"name": "app", "path": "app", "check": ["sh", "test.sh"]}]));
    let before = tree(&fake);
    let line = (2, "  echo $(($1 - $2)) # é");
    script(&fake, &[&[shell("sh test.sh"), ("check", json!({})), read("lib.sh")]]);
    let report = turn(&fake, "--verify", &[&[replace("lib.sh", line, line, "  echo $(($1 + $2)) # é")]], 0);
    assert_eq!(report["verified"], true);
    assert_eq!(report["changedFiles"], json!(["got", "lib.sh"]));
    let results = reports(&fake);
    assert_eq!(results[0]["exitCode"], 1);
    assert!(results[0]["stdout"].as_str().unwrap().ends_with("Read-only file system\ngot -1\n"));
    assert_eq!(results[1]["ok"], false);
    assert_eq!(tree(&fake)[Path::new("lib.sh")].1, b"add() {\r\n  echo $(($1 + $2)) # \xE9\r\n}");
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
    assert!(fake.run_script("app", "git status -s").is_empty());
    assert!(!fake.home.join("escaped").exists());
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_command_reports_its_streams_and_leaves_nothing_running() {
    let world = World::with_app("start");
    let run = world.chime("-C app/src shell 'cat; ls; echo oops >&2; exit 7'");
    assert_eq!(run.code, 1);
    assert_eq!(run.stdout, "b.txt\n");
    assert_eq!(run.stderr, "oops\n");
    assert_eq!(sandboxed(&world, "shell", "exit 7", 1)["exitCode"], 7);
    let long_output = sandboxed(&world, "shell", "head -c 100000000 /dev/zero | tr '\\0' x", 0);
    assert!(long_output["stdout"].as_str().unwrap().contains("x\n[83222784 bytes are left out]\nx"));

    let leave_running = "trap '' TERM INT; exec 9> lock; flock 9; setsid sleep 600 & echo > started";
    // The background process holds the lock until it exits.
    let await_exit = || wait_until(|| world.shell("flock -n app/lock true").code == 0);
    sandboxed(&world, "shell", leave_running, 0);
    await_exit();
    assert_eq!(sandboxed(&world, "shell --timeout 1", &format!("{leave_running}; wait"), 1)["timedOut"], true);
    await_exit();
    for signal in ["INT", "KILL"] {
        world.write("app/started", "");
        let chime = ChildGuard(
            world
                .command("chime")
                .args(["-C", "app", "shell", &format!("{leave_running}; wait")])
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        world.await_text("app/started");
        world.shell(&format!("kill -{signal} {}", chime.0.id()));
        await_exit();
    }
    world.json("-C app shell --mode ask true", 5);
}

#[test]
#[ignore = "needs bubblewrap"]
fn only_the_project_a_scratch_folder_and_granted_paths_are_writable() {
    let world = World::with_app("start; put ../out/a; put ../out/b; ln -s ../out link");
    sandboxed(
        &world,
        "shell --allow-path ../out/a",
        "echo > new && echo granted > ../out/a && echo > $TMPDIR/x && mktemp",
        0,
    );
    for command in [
        "echo > ../out/b",
        "touch ../out/new",
        "rm link/b",
        "chmod 0 ../out/b",
        "touch ~/new",
        "ln ../out/b hard",
        "mount -o remount,rw /",
    ] {
        sandboxed(&world, "shell --allow-path ../out/a", command, 1);
    }
    let before = tree(&world);
    for command in ["touch a.txt", "true && rm a.txt", "echo > ../out/a", "sh -c 'mkdir x'"] {
        sandboxed(&world, "shell --mode plan --allow-path ../out/a", command, 1);
    }
    assert_eq!(tree(&world), before);
    assert_eq!(world.run_script("out", "ls; cat a b"), "a\nb\ngranted\ntext\n");
    let fake = project("start");
    turn(&fake, "", &[&[shell("echo kept > $TMPDIR/note"), shell("cat $TMPDIR/note")]], 0);
    assert_eq!(reports(&fake)[1]["stdout"], "kept\n");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn git_and_chime_files_can_be_read_but_not_changed_or_created() {
    let world = World::new();
    world.run_script("main", "start; git worktree add -q ../linked");
    world.run_script("plain", "put a.txt");
    for (folder, reads) in [
        ("main", "git status && git diff && git log"),
        ("linked", "git status && git diff && git log"),
        ("plain", "true"),
    ] {
        world.run_script(
            ".",
            &format!(
                "ln -sfn {folder} app; cd app; put a.txt changed; put .chime.json {{}}; \
                 put real {{}}; ln -s real .mcp.json; put .gitignore deps; git init -q deps; \
                 git init -q sub/nested"
            ),
        );
        let protected_files = || {
            world.run_script(
                ".",
                "rm -rf app/x; cat app/.chime.json app/.mcp.json; ls -A app/; \
                 find main/.git app/deps app/sub -type f | sort | xargs cksum",
            )
        };
        let before = protected_files();
        sandboxed(&world, "shell", reads, 0);
        for command in [
            "git add a.txt",
            "git -C ~/main config a.b c",
            "echo x > .chime.json",
            "rm .chime.json",
            "mv .chime.json x",
            "echo x > .mcp.json",
            "rm .mcp.json; echo x > .mcp.json",
            "mkdir .chime",
            "touch .chimerc",
            "git -C sub/nested config a.b c",
            "git -C deps config a.b c",
            "mv .git x || git init -q",
            "mv sub/nested x",
            "mv sub x",
            "touch .chimex; chmod 555 .",
        ] {
            sandboxed(&world, "shell", command, 1);
        }
        assert_eq!(protected_files(), before, "{folder}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn credentials_keys_and_sockets_are_hidden() {
    let world = World::with_app(
        "start; cd; for file in .ssh/id .aws/credentials .config/gh/hosts.yml .netrc .cargo/credentials.toml .chime/sessions/a dotfiles/env key.json .bashrc; do put $file hunter2; done
         ln -s ../dotfiles/env .chime/env; printf 'fund=false\\n//r.test/:_authToken=hunter2\\n' > .npmrc; put plain readable; ln -s ~/.ssh app/keys",
    );
    let secrets = "ANTHROPIC_API_KEY=hunter2 MY_TOKEN=hunter2 DB=postgres://u:hunter2@h/d GOOGLE_APPLICATION_CREDENTIALS=~/key.json PLAIN=readable shell";
    let print_everything = r#"grep -rhs . ~/.??* ~/dotfiles ~/key.json ~/plain keys/ $NPM_CONFIG_USERCONFIG; env; cat /proc/*/environ /proc/*/cmdline; true"#;
    let report = sandboxed(&world, secrets, print_everything, 0).to_string();
    assert!(!report.contains("hunter2"), "{report}");
    for visible in ["\\nreadable", "PLAIN=readable", "fund=false"] {
        assert!(report.contains(visible), "{report}");
    }
    let listeners = ["docker.sock", "app/dev.sock"].map(|path| UnixListener::bind(world.home.join(path)).unwrap());
    let connect =
        |path: &str| format!("/usr/bin/python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect(\"{path}\")'");
    for path in ["../docker.sock", "dev.sock"] {
        sandboxed(&world, "shell", &connect(path), 1);
        sandboxed(&world, "shell --mode yolo", &connect(path), 0);
    }
    drop(listeners);
}

#[test]
#[ignore = "needs bubblewrap, curl and Python"]
fn the_network_is_off_except_for_granted_hosts() {
    let world = World::with_app("start");
    let granted = Server::start();
    let other = Server::start();
    let get = |server: &Server, flags: &str| format!("curl -sfI -X GET {flags} {}", server.url("/200"));
    let grant = format!("shell --allow-host 127.0.0.1:{}", granted.port);
    for flags in ["", "--noproxy ''", "--noproxy '' -p"] {
        sandboxed(&world, "shell", &get(&granted, flags), 1);
    }
    assert!(granted.requests().is_empty());
    for flags in ["", "-p"] {
        sandboxed(&world, &grant, &get(&granted, flags), 0);
        assert_eq!(
            sandboxed(&world, &grant, &get(&other, flags), 1)["blockedHosts"],
            json!([format!("127.0.0.1:{}", other.port)])
        );
    }
    sandboxed(&world, &grant, &get(&granted, "--noproxy '*'"), 1);
    sandboxed(&world, "CHIME_NETWORK_ALLOW=127.0.0.1 shell", &get(&granted, ""), 0);
    assert!(other.requests().is_empty());
    assert_eq!(granted.requests().len(), 3);
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    sandboxed(&world, &grant, &format!("echo x > /dev/udp/127.0.0.1/{}", udp.local_addr().unwrap().port()), 0);
    udp.set_nonblocking(true).unwrap();
    assert!(udp.recv(&mut [0]).is_err());
    let connect_to_self =
        "import socket; it = socket.create_server(('127.0.0.1', 0)); socket.create_connection(it.getsockname())";
    sandboxed(&world, "shell", &format!("/usr/bin/python3 -c \"{connect_to_self}\""), 0);

    let upstream = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("https_proxy={} shell --allow-host a.test", upstream.local_addr().unwrap());
    let request_line = thread::spawn(move || {
        let (stream, _) = upstream.accept().unwrap();
        BufReader::new(stream).lines().next()
    });
    sandboxed(&world, &line, "curl -sf https://a.test", 1);
    assert_eq!(request_line.join().unwrap().unwrap().unwrap(), "CONNECT a.test:443 HTTP/1.1");
}

#[test]
#[ignore = "needs bubblewrap, npm, pip and go"]
fn builds_write_to_private_caches_with_and_without_overlays() {
    let toolchain = World::new().run(Command::new("rustc").args(["--print", "sysroot"])).stdout;
    let python = World::new().run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).stdout;
    for has_overlays in [true, false] {
        let world = World::with_app(&format!(
            r#"put ../dep/Cargo.toml 'package = {{name = "dep", version = "0.1.0"}}'; put ../dep/src/lib.rs ''; (cd ../dep; start)
            put Cargo.toml "package = {{name = 'app', version = '0.1.0'}}
            dependencies.dep.git = 'file://$HOME/dep'"; put src/main.rs 'fn main() {{}}'; {0}/bin/cargo fetch -q --config 'build.rustc="{0}/bin/rustc"'; rm -rf ../dep
            put go.mod 'module app'; put main.go 'package main; func main() {{}}'; put lib/package.json '{{"name": "lib", "version": "1.0.0"}}'; put package.json {{}}
            put wheel/a.py; cd wheel; put a-1.dist-info/METADATA 'Name: a
Version: 1'; put a-1.dist-info/WHEEL 'Wheel-Version: 1.0'; : > a-1.dist-info/RECORD; {1} -m zipfile -c ../a-1-py3-none-any.whl *; mkdir ~/.npm ~/.cache ~/go"#,
            toolchain.trim(),
            python.trim(),
        ));
        if !has_overlays {
            world.run_script("bin", r#"printf '#!/bin/sh\ncase "$*" in *--overlay*) exit 1;; esac; exec %s "$@"' "$(command -v bwrap)" > bwrap; chmod +x bwrap"#);
        }
        let caches = || world.run_script(".", "find .cargo .npm .cache go -type f | sort | xargs cksum");
        let before = caches();
        let builds = format!(
            "set -e; PATH={}/bin:$PATH cargo build -q --offline; go build -o $TMPDIR/app main.go; npm install --offline $(npm pack ./lib)
             {} -m pip install -q --no-index --target site a-1-py3-none-any.whl; echo kept > ${{XDG_CACHE_HOME:-~/.cache}}/note",
            toolchain.trim(),
            python.trim(),
        );
        sandboxed(&world, "shell", &builds, 0);
        assert_eq!(sandboxed(&world, "shell", "cat ${XDG_CACHE_HOME:-~/.cache}/note", 0)["stdout"], "kept\n");
        assert_eq!(caches(), before);
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn the_scratch_folder_is_outside_the_project_whatever_tmpdir_says() {
    let fake = project("start");
    for folder in ["", "absent", "$HOME/absent", "$HOME/app/src"] {
        let command = "echo > $TMPDIR/x && find . -name 'chime-*'";
        assert_eq!(sandboxed(&fake, &format!("TMPDIR={folder} shell"), command, 0)["stdout"], "");
    }
}
