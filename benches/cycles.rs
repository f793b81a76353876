//! Runs 1,000 cycles in one process against an instant model. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod model;
#[expect(dead_code, reason = "this benchmark times one long run, and takes no medians of rounds")]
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
/// The number of cycles that each line of output covers.
const WINDOW: usize = 100;
/// The time between cycles. It is longer than a cycle, so each cycle finds the one task queued after the last.
const INTERVAL: &str = "400ms";

fn main() -> Result<(), Box<dyn Error>> {
    println!("with the list and the board emptied after each cycle");
    measure(true)?;
    println!("with both left to grow");
    measure(false)
}

/// Creates a fake model, a project with a gate that passes, and the first task.
fn set_up() -> Result<Bench, Box<dyn Error>> {
    let bench = Bench::new()?;
    model::start(&bench.home, |body| {
        if body.contains("Review this change") {
            vec![("file_read", json!({"path": "made.txt"}))]
        } else {
            vec![("file_write", json!({"path": "made.txt", "text": "made"}))]
        }
    })?;
    let script = r#"git init -q app; cd app; echo '{"check": ["true"]}' > .chime.json; git add .
        git -c user.name=a -c user.email=a@example.com commit -qm First"#;
    bench.run(&["sh", "-ec", script])?;
    bench.run(&[CHIME, "tasks", "add", "Make file 0", "--project", "./app"])?;
    Ok(bench)
}

fn resident_megabytes(bench: &Bench, pid: u32) -> Result<f64, Box<dyn Error>> {
    let output = bench.command(&["ps", "-o", "rss=", "-p", &pid.to_string()]).stdout(Stdio::piped()).output()?;
    let kilobytes: f64 = String::from_utf8(output.stdout)?.trim().parse()?;
    Ok(kilobytes / 1000.0)
}

/// Prints the time and memory of the cycles. With `is_emptied`, empties the task list and the board after each cycle.
fn measure(is_emptied: bool) -> Result<(), Box<dyn Error>> {
    let bench = set_up()?;
    let mut command = bench.command(&[CHIME, "run", "--json", "--cycles", &CYCLES.to_string(), "--every", INTERVAL]);
    let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let reports = BufReader::new(process.stdout.take().ok_or("no pipe")?);

    let mut times = Vec::new();
    let mut proposed = 0;
    for (line, number) in reports.lines().zip(1..) {
        let mut task_list = File::options().append(true).open(bench.home.join(".chime/mind/INBOX.md"))?;
        if is_emptied {
            task_list.set_len(0)?;
            fs::write(bench.home.join(".chime/handoff/ledger.json"), "[]")?;
        }
        writeln!(task_list, "- [ ] Make file {number} (project: ~/app)")?;

        let report: Value = serde_json::from_str(&line?)?;
        let items = |key: &str| report[key].as_array().into_iter().flatten();
        proposed += items("tasks").filter(|task| task["outcome"] == "proposed").count();
        times.push(items("phases").filter_map(|phase| phase["durationMs"].as_u64()).sum::<u64>());

        // Each window is reported one cycle early, because after the last cycle there is no process to measure.
        if number % WINDOW == WINDOW - 1 {
            let megabytes = resident_megabytes(&bench, process.id())?;
            times.sort_unstable();
            println!("cycle {number}: median {} ms, {megabytes:.1} MB, {proposed} proposals", times[times.len() / 2]);
            times.clear();
        }
    }
    assert!(process.wait()?.success(), "chime run failed after {proposed} proposals");
    assert!(proposed > CYCLES * 9 / 10, "{proposed} proposals");
    Ok(())
}
