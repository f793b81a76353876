//! Times `status`, `fetch`, `exec` and `disk` on real clones, beside git, gita and du. `docs/performance.md` has the
//! method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

#[expect(dead_code, reason = "this benchmark measures no memory")]
mod rig;

use std::{
    io::Result,
    net::TcpListener,
    os::fd::OwnedFd,
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use rig::{Bench, CHIME};

const FLEET: usize = 120;
const STATUS_LOOP: &str =
    r#"printf '%s\0' fleet/* | xargs -0 -P8 -I{} git -C {} --no-optional-locks status --porcelain=v2 --branch"#;
const FETCH_LOOP: &str = r#"printf '%s\0' fleet/* | xargs -0 -P16 -I{} git -C {} fetch"#;
/// Gives each clone an ignored `node_modules` with a copy of its own files.
const INSTALL: &str = r#"for clone in fleet/*; do
    mkdir -p $clone/node_modules && git -C $clone checkout-index -a --prefix=node_modules/copy/
    echo /node_modules/ >> $clone/.git/info/exclude
done"#;

/// Serves git's protocol on the loopback interface until the benchmark ends, and returns the port.
///
/// `git daemon` itself queues only 5 connections. A client beyond that waits a second, which would hide the real times.
fn serve_git(bench: &Bench) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let port = listener.local_addr()?.port();
    let home = bench.home.clone();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let home = home.clone();
            thread::spawn(move || {
                stream.set_nodelay(true)?;
                let (input, output) = (OwnedFd::from(stream.try_clone()?), OwnedFd::from(stream));
                let mut daemon = Command::new("git");
                daemon
                    .args(["daemon", "--inetd", "--export-all"])
                    .env("HOME", home)
                    .stdin(input)
                    .stdout(output)
                    .status()
            });
        }
    });
    Ok(port)
}

/// Clones the repositories in turn, and points each clone at the server on `port`.
fn build_fleet(bench: &Bench, origins: &[PathBuf], port: u16) -> Result<()> {
    for (number, origin) in origins.iter().cycle().take(FLEET).enumerate() {
        let (clone, origin) = (format!("fleet/clone{number}"), origin.display());
        bench.run(&["git", "clone", "-q", &origin.to_string(), &clone])?;
        bench.run(&["git", "-C", &clone, "remote", "set-url", "origin", &format!("git://127.0.0.1:{port}{origin}")])?;
    }
    // Git does not trust the times of files as new as its index, and would read them all in every run of the loop.
    thread::sleep(Duration::from_millis(1100));
    bench.run(&["sh", "-c", "for clone in fleet/*; do git -C $clone status; done"]).map(drop)
}

fn compare(bench: &Bench, rounds: usize, command: &[&str], peer_name: &str, peer: &str) -> Result<()> {
    let chime = [&[CHIME, command[0], "--json", "--root", "fleet"], &command[1..]].concat();
    let [theirs, ours] = bench.medians(rounds, [&["sh", "-c", peer], &chime])?;
    println!("{}: {ours:.0} ms, {peer_name} {theirs:.0} ms, {:.2} times as fast", command[0], theirs / ours);
    Ok(())
}

fn main() -> Result<()> {
    let Some(root) = std::env::var_os("REPOSITORIES") else {
        println!("set REPOSITORIES to a folder of real repositories");
        return Ok(());
    };
    let mut origins =
        Path::new(&root).read_dir()?.map(|entry| entry?.path().canonicalize()).collect::<Result<Vec<_>>>()?;
    origins.sort();

    let bench = Bench::new()?;
    build_fleet(&bench, &origins, serve_git(&bench)?)?;

    compare(&bench, 41, &["status"], "the loop", STATUS_LOOP)?;
    compare(&bench, 11, &["fetch"], "the loop", FETCH_LOOP)?;
    bench.run(&["sh", "-c", "gita add fleet/*"])?;
    compare(&bench, 11, &["exec", "--", "true"], "gita", "gita shell true")?;
    bench.run(&["sh", "-c", INSTALL])?;
    compare(&bench, 11, &["disk"], "du", "du -s fleet/*")?;
    compare(&bench, 11, &["disk"], "du of only those folders", "du -s fleet/*/node_modules")
}
