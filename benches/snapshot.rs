//! Times the snapshots of `chime code` beside `git status`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod model;
mod rig;

use std::{fs, io::Result, thread, time::Duration};

use rig::{Bench, CHIME};
use serde_json::json;

const FILES_PER_FOLDER: usize = 12;

/// Creates a repository with this many committed source files.
fn build_repository(bench: &Bench, name: &str, files: usize) -> Result<()> {
    for number in 0..files {
        let folder = number / FILES_PER_FOLDER;
        let folder = bench.home.join(format!("{name}/src/area{}/part{folder}", folder / FILES_PER_FOLDER));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("module_{number}.js")), format!("export const value = {number};\n").repeat(100))?;
    }
    fs::write(bench.home.join(name).join(".gitignore"), "node_modules\n*.log\n/dist\n")?;

    // Git does not trust the times of files as new as its index.
    thread::sleep(Duration::from_millis(1100));
    let commit = "git -c user.name=Bench -c user.email=bench@example.com -c gc.auto=0 commit -qm First";
    bench.run(&["sh", "-c", &format!("cd {name} && git init -q && git add . && {commit}")])?;
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::new()?;
    model::start(&bench.home, |_| vec![("shell", json!({"command": "echo more >> notes.txt"}))])?;
    let turn = |folder, mode| [CHIME, "-C", folder, "code", "--mode", mode, "add a note"];
    build_repository(&bench, "tiny", 1)?;

    for (name, files) in [("large", 25_000), ("larger", 100_000)] {
        build_repository(&bench, name, files)?;
        let first = bench.run(&turn(name, "yolo"))?.as_secs_f64();
        let status = ["git", "-C", name, "status", "--porcelain"];
        let [git, tiny, turn_alone, in_sandbox] =
            bench.medians(11, [&status, &turn("tiny", "yolo"), &turn(name, "yolo"), &turn(name, "build")])?;

        // A turn with one command takes two snapshots: one before the command and one after it.
        let snapshot = (turn_alone - tiny) / 2.0;
        println!("{files} files: the first turn {first:.1} s, git status {git:.0} ms");
        println!("  a snapshot {snapshot:.0} ms, {:.1} times as long", snapshot / git);
        println!(
            "  a turn {turn_alone:.0} ms, in the sandbox {in_sandbox:.0} ms, peak memory {}",
            bench.peak_memory(&turn(name, "yolo"))
        );
    }
    Ok(())
}
