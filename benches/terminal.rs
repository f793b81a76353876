//! Times the screen of `chime code` on a pseudo-terminal, beside pi's if `pi` is on the PATH. `docs/performance.md` has
//! the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod model;
#[expect(dead_code, reason = "this benchmark times screens, and not whole runs")]
mod rig;

use std::{
    error::Error,
    fs,
    io::{Read, Write},
    process::Child,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
    thread,
    time::{Duration, Instant},
};

use pty_process::blocking::{Command, Pty};
use rig::{Bench, CHIME, median_ms};
use serde_json::json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STARTS: usize = 11;
const TURNS: usize = 200;
/// Prints 100,000 lines over two seconds or more, and then a word that its own text does not hold.
const FLOOD: &str =
    "for i in $(seq 100); do seq -f 'test %g of the suite has passed' 1000; sleep 0.02; done; echo over$((1+1))";
/// Characters that nothing else on the screen has, so that the echo of each can be told.
const KEYS: std::ops::RangeInclusive<char> = 'а'..='я';

/// A program on a pseudo-terminal of 100 by 40.
struct Session {
    master: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    child: Child,
    has_flood_ended: bool,
}

impl Session {
    fn start(bench: &Bench, words: &[&str]) -> Result<Self> {
        let (master, slave) = pty_process::blocking::open()?;
        master.resize(pty_process::Size::new(40, 100))?;
        let mut command = bench.command(words);
        command.current_dir(bench.home.join("app")).env("TERM", "xterm-256color").env("PI_OFFLINE", "1");
        let child = Command::from(command).spawn(slave)?;

        let master = Arc::new(master);
        let (sender, output) = channel();
        let reader = Arc::clone(&master);
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..length].to_vec());
            }
        });
        Ok(Self { master, output, child, has_flood_ended: false })
    }

    /// Types `keys`, and returns the time until the program has written `wanted`.
    fn time(&mut self, keys: &str, wanted: &str) -> Result<Duration> {
        let started = Instant::now();
        (&*self.master).write_all(keys.as_bytes())?;
        let mut seen = Vec::new();
        while memchr::memmem::find(&seen, wanted.as_bytes()).is_none() {
            seen.drain(..seen.len().saturating_sub(wanted.len()));
            seen.extend(self.output.recv_timeout(Duration::from_secs(120))?);
            self.has_flood_ended |= memchr::memmem::find(&seen, b"over2").is_some();
        }
        Ok(started.elapsed())
    }

    /// Returns the time to the echo of a key, and deletes it again.
    fn echo(&mut self, number: usize) -> Result<Duration> {
        let key = KEYS.cycle().nth(number).unwrap_or_default().to_string();
        let time = self.time(&key, &key)?;
        (&*self.master).write_all(b"\x7f")?;
        Ok(time)
    }

    /// Returns the peak of resident memory, which only Linux tells.
    fn peak_memory(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        let kilobytes =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
        kilobytes.map_or("unknown".to_owned(), |kilobytes| format!("{:.0} MB", kilobytes / 1e3))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Times the start and the echo of keys during a flood. `ready` is text that is drawn along with the first prompt.
fn measure(name: &str, bench: &Bench, words: &[&str], ready: &str) -> Result<()> {
    let mut starts = Vec::new();
    for _ in 0..STARTS {
        let started = Instant::now();
        let mut session = Session::start(bench, words)?;
        session.time("", ready)?;
        starts.push(started.elapsed());
    }

    let mut session = Session::start(bench, words)?;
    session.time("", ready)?;
    session.echo(0)?;
    println!("{name}: the first prompt in {:.1} ms, with {}", median_ms(starts), session.peak_memory());

    session.time("flood\r", "has passed")?;
    let mut echoes = Vec::new();
    while !session.has_flood_ended {
        echoes.push(session.echo(echoes.len() + 1)?);
        thread::sleep(Duration::from_millis(10));
    }
    let slowest = echoes.iter().max().copied().unwrap_or_default().as_secs_f64() * 1000.0;
    let count = echoes.len();
    thread::sleep(Duration::from_secs(1));
    println!(
        "{name}: {count} keys during 100,000 lines: median {:.1} ms, slowest {slowest:.1} ms; peak {}",
        median_ms(echoes),
        session.peak_memory()
    );
    Ok(())
}

fn long_session(bench: &Bench, words: &[&str]) -> Result<()> {
    let mut session = Session::start(bench, words)?;
    session.time("", "context")?;
    let (mut turns, mut echoes) = (Vec::new(), Vec::new());
    for number in 0..TURNS {
        turns.push(session.time(&format!("edit {number}\r"), &format!("changed 1 file: f{number}.ts"))?);
        thread::sleep(Duration::from_millis(40));
        echoes.push(session.echo(number)?);
    }
    for (label, range) in [("first", 0..20), ("last", TURNS - 20..TURNS)] {
        let [turn, echo] = [&turns, &echoes].map(|times| median_ms(times[range.clone()].to_vec()));
        println!("chime: the {label} 20 of {TURNS} turns: {turn:.1} ms a turn, {echo:.2} ms a key");
    }
    println!("chime: peak {}", session.peak_memory());
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::new()?;
    let url = model::start(&bench.home, |body| match body.rsplit_once("\"edit ") {
        Some((_, rest)) if !body.contains("\"flood") => {
            let number: String = rest.chars().take_while(char::is_ascii_digit).collect();
            let text =
                "export const total = (items: number[]): number => items.reduce((a, b) => a + b, 0);\n".repeat(12);
            vec![("file_write", json!({"path": format!("f{number}.ts"), "text": text}))]
        }
        _ if body.contains(r#""name":"bash""#) => vec![("bash", json!({"command": FLOOD}))],
        _ => vec![("shell", json!({"command": FLOOD}))],
    })?;
    bench.run(&["git", "init", "-q", "app"])?;
    fs::write(bench.home.join(".chime/config.json"), r#"{"ui.theme": "nord"}"#)?;
    let chime = [CHIME, "code", "--mode", "yolo"];
    measure("chime", &bench, &chime, "context")?;
    long_session(&bench, &chime)?;

    if bench.command(&["sh", "-c", "command -v pi"]).status()?.success() {
        let provider =
            json!({"baseUrl": url, "api": "anthropic-messages", "apiKey": "key", "models": [{"id": "claude-x"}]});
        fs::create_dir_all(bench.home.join(".pi/agent"))?;
        fs::write(bench.home.join(".pi/agent/models.json"), json!({"providers": {"fake": provider}}).to_string())?;
        measure("pi", &bench, &["pi", "--provider", "fake", "--model", "claude-x"], "0.0%/")?;
    }
    Ok(())
}
