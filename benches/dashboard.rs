//! Times the dashboard's views with 120 repositories and 10,000 cycles, on Linux. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod history;
mod model;
mod repositories;
#[expect(dead_code, reason = "this benchmark times requests, and not programs")]
mod rig;

use std::{
    error::Error,
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use rig::{Bench, CHIME, median_ms};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: u32 = 9;
/// The time between two requests. It is longer than the server keeps a quick report, so each runs its commands.
const PAUSE: Duration = Duration::from_millis(600);

fn main() -> Result<()> {
    let bench = fill_home()?;
    let mut server = bench.command(&[CHIME, "dashboard", "--no-open"]).stdout(Stdio::piped()).spawn()?;
    let result = measure(&mut server);
    server.kill()?;
    server.wait()?;
    result
}

fn measure(server: &mut Child) -> Result<()> {
    let mut url = String::new();
    BufReader::new(server.stdout.as_mut().ok_or("no pipe")?).read_line(&mut url)?;
    let (host, token) = url.trim().trim_start_matches("http://").split_once("/?token=").ok_or("no address")?;
    let port = host.rsplit(':').next().unwrap_or_default();
    let get = |view: &str| -> Result<(Duration, String)> {
        let started = Instant::now();
        let mut stream = TcpStream::connect(host)?;
        write!(
            stream,
            "GET /{view} HTTP/1.1\r\nHost: {host}\r\nCookie: chime-{port}={token}\r\nConnection: close\r\n\r\n"
        )?;
        let mut page = String::new();
        stream.read_to_string(&mut page)?;
        if let Some(error) = page.lines().find(|line| line.contains("class=\"error\"")) {
            return Err(format!("{view}: {error}").into());
        }
        if !page.starts_with("HTTP/1.1 200") {
            return Err(page.into());
        }
        Ok((started.elapsed(), page))
    };

    for view in ["review", "fleet", "operator", "cost", "debug", "federation"] {
        let (started, cpu_at_start) = (Instant::now(), cpu_ms(server.id())?);
        let (first, mut page) = get(view)?;
        while page.contains("data-pending") {
            page = get(view)?.1;
            thread::sleep(PAUSE);
        }
        let (complete, cpu_when_complete) = (started.elapsed(), cpu_ms(server.id())?);
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            thread::sleep(PAUSE);
            times.push(get(view)?.0);
        }
        println!(
            "{view}: first in {first:.0?}, complete in {complete:.1?} with {} ms of CPU; then {:.0} ms with {} ms of CPU; {}",
            cpu_when_complete - cpu_at_start,
            median_ms(times),
            (cpu_ms(server.id())? - cpu_when_complete) / ROUNDS,
            peak_memory(server.id())?
        );
    }
    Ok(())
}

/// Makes 40 real cycles whose patches all wait, copies them to 10,240, and registers 120 repositories.
fn fill_home() -> Result<Bench> {
    let bench = history::set_up()?;
    fs::write(bench.home.join(".gitconfig"), "[user]\nname = Bench\nemail = bench@example.com\n")?;
    for files in repositories::SIZES {
        bench.build_origin(files)?;
    }
    bench.build_fleet("fleet", 120)?;
    bench.run(&[CHIME, "projects", "scan", "fleet", "--save"])?;
    for number in 1..=40 {
        bench.run(&[CHIME, "run", &format!("Make file {number}"), "--project", "./app"])?;
    }
    history::double(&bench, 8)?;
    Ok(bench)
}

/// Returns the CPU time of a process and of the children that it has waited for.
fn cpu_ms(pid: u32) -> Result<u32> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    Ok(10 * stat.split(' ').skip(13).take(4).map(str::parse::<u32>).sum::<std::result::Result<u32, _>>()?)
}

fn peak_memory(pid: u32) -> Result<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find(|line| line.starts_with("VmHWM")).ok_or("no peak")?;
    let kilobytes: u32 = line.split_whitespace().nth(1).ok_or("no size")?.parse()?;
    Ok(format!("peak {} MB", kilobytes / 1000))
}
