//! Runs 1,000 cycles in one process against an instant model. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod model;
#[expect(dead_code, reason = "it times one long run, and no rounds")]
mod rig;

use std::{
    error::Error,
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use rig::{Bench, CHIME};
use serde_json::{Value, json};

const CYCLES: usize = 1000;
const WINDOW: usize = 100;
/// Longer than a cycle, so that each finds the one task that was queued after the last.
const EVERY: &str = "400ms";

fn main() -> Result<(), Box<dyn Error>> {
    println!("with the list and the board emptied after each cycle");
    measure(true)?;
    println!("with both left to grow");
    measure(false)
}

fn measure(is_emptied: bool) -> Result<(), Box<dyn Error>> {
    let bench = Bench::new()?;
    model::start(&bench.home, |body| match body.contains("Review this change") {
        true => vec![("file_read", json!({"path": "made.txt"}))],
        false => vec![("file_write", json!({"path": "made.txt", "text": "made"}))],
    })?;
    let scene = r#"git init -q app; cd app; echo '{"check": ["true"]}' > .chime.json; git add .
        git -c user.name=a -c user.email=a@example.com commit -qm First"#;
    bench.run(&["sh", "-ec", scene])?;
    bench.run(&[CHIME, "tasks", "add", "Make file 0", "--project", "./app"])?;
    let mut run = bench.command(&[CHIME, "run", "--json", "--cycles", &CYCLES.to_string(), "--every", EVERY]);
    let mut run = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut times, mut proposed) = (Vec::new(), 0);
    for (line, number) in BufReader::new(run.stdout.take().ok_or("no pipe")?).lines().zip(1..) {
        let mut list = File::options().append(true).open(bench.home.join(".chime/mind/INBOX.md"))?;
        if is_emptied {
            list.set_len(0)?;
            fs::write(bench.home.join(".chime/handoff/ledger.json"), "[]")?;
        }
        writeln!(list, "- [ ] Make file {number} (project: ~/app)")?;
        let report: Value = serde_json::from_str(&line?)?;
        let each = |key: &str| report[key].as_array().into_iter().flatten();
        proposed += each("tasks").filter(|task| task["outcome"] == "proposed").count();
        times.push(each("phases").filter_map(|phase| phase["durationMs"].as_u64()).sum::<u64>());
        // After the last there is no process left to ask.
        if number % WINDOW == WINDOW - 1 {
            let memory =
                bench.command(&["ps", "-o", "rss=", "-p", &run.id().to_string()]).stdout(Stdio::piped()).output()?;
            let megabytes = String::from_utf8(memory.stdout)?.trim().parse::<f64>()? / 1000.0;
            times.sort_unstable();
            println!("cycle {number}: median {} ms, {megabytes:.1} MB, {proposed} proposals", times[times.len() / 2]);
            times.clear();
        }
    }
    assert!(run.wait()?.success() && proposed > CYCLES * 9 / 10, "{proposed} proposals");
    Ok(())
}
