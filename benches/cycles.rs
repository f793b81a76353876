//! Runs 1,000 cycles in one process against an instant model. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod history;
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
use serde_json::Value;

const CYCLES: usize = 1000;
/// The number of cycles that each line of output covers.
const WINDOW: usize = 100;
/// The least time from the start of one cycle to the next. The next task is queued as soon as a cycle has reported.
const INTERVAL: &str = "400ms";

fn main() -> Result<(), Box<dyn Error>> {
    if std::env::args().any(|argument| argument == "history") {
        return measure_history();
    }
    println!("with the list and the board emptied after each cycle");
    measure(true)?;
    println!("with both left to grow");
    measure(false)
}

fn resident_megabytes(bench: &Bench, pid: u32) -> Result<f64, Box<dyn Error>> {
    let output = bench.command(&["ps", "-o", "rss=", "-p", &pid.to_string()]).stdout(Stdio::piped()).output()?;
    let kilobytes: f64 = String::from_utf8(output.stdout)?.trim().parse()?;
    Ok(kilobytes / 1000.0)
}

/// Prints the time and memory of the cycles. With `is_emptied`, empties the task list and the board after each cycle.
fn measure(is_emptied: bool) -> Result<(), Box<dyn Error>> {
    let bench = history::set_up()?;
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

/// Compares cycles that learn, with a short history and with one of 10,000 cycles.
fn measure_history() -> Result<(), Box<dyn Error>> {
    const SAMPLE: usize = 40;
    let bench = history::set_up()?;
    let settings = r#"{"run.learnSkills": "on", "engines": "discovery,curiosity,reflection"}"#;
    fs::write(bench.home.join(".chime/config.json"), settings)?;
    let task_list = bench.home.join(".chime/mind/INBOX.md");
    for doublings in [0, 8] {
        if doublings > 0 {
            history::double(&bench, doublings)?;
        }
        let mut command =
            bench.command(&[CHIME, "run", "--json", "--cycles", &(SAMPLE + 1).to_string(), "--every", "1s"]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut times, mut megabytes, mut last) = (Vec::new(), 0.0, Value::Null);
        for (line, number) in BufReader::new(process.stdout.take().ok_or("no pipe")?).lines().zip(1..) {
            fs::write(bench.home.join(".chime/handoff/ledger.json"), "[]")?;
            fs::write(&task_list, format!("- [ ] Make file {doublings} {number} (project: ~/app)\n"))?;
            last = serde_json::from_str(&line?)?;
            assert_eq!(last["tasks"][0]["outcome"], "proposed", "{last}");
            let phases = last["phases"].as_array().into_iter().flatten();
            times.push(phases.filter_map(|phase| phase["durationMs"].as_u64()).sum::<u64>());
            if number == SAMPLE {
                megabytes = resident_megabytes(&bench, process.id())?;
            }
        }
        assert!(process.wait()?.success());
        times.sort_unstable();
        println!("up to cycle {}: median {} ms, {megabytes:.1} MB", last["cycle"], times[times.len() / 2]);
    }
    Ok(())
}
