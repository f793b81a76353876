//! Runs and times programs in a scratch home.

use std::{
    io::Result,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

pub const CHIME: &str = env!("CARGO_BIN_EXE_chime");

pub struct Bench {
    pub home: PathBuf,
    _scratch: tempfile::TempDir,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        Ok(Self { home: scratch.path().to_owned(), _scratch: scratch })
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.home).env_clear().env("HOME", &self.home);
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).stdout(Stdio::null());
        command
    }

    pub fn run(&self, words: &[&str]) -> Result<Duration> {
        let started = Instant::now();
        let status = self.command(words).status()?;
        assert!(status.success(), "{words:?} ended with {status}");
        Ok(started.elapsed())
    }

    /// The median time of each command, taking turns so that noise falls on all alike.
    pub fn medians<const N: usize>(&self, rounds: usize, commands: [&[&str]; N]) -> Result<[f64; N]> {
        let mut times = [const { Vec::new() }; N];
        for _ in 0..=rounds {
            for (words, times) in commands.iter().zip(&mut times) {
                times.push(self.run(words)?);
            }
        }
        Ok(times.map(|mut times| {
            times.remove(0);
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1000.0
        }))
    }

    /// The largest resident size among a command and its children, as the `time` program reports it.
    pub fn peak_memory(&self, words: &[&str]) -> String {
        self.peak_megabytes(words).map_or("unknown without /usr/bin/time".to_owned(), |peak| format!("{peak:.0} MB"))
    }

    fn peak_megabytes(&self, words: &[&str]) -> Option<f64> {
        let (flag, label, unit) = match cfg!(target_os = "macos") {
            true => ("-l", "maximum resident set size", 1e6),
            false => ("-v", "Maximum resident set size", 1e3),
        };
        let output = self.command(&[&["/usr/bin/time", flag], words].concat()).stderr(Stdio::piped()).output().ok()?;
        let said = String::from_utf8_lossy(&output.stderr);
        let line = said.lines().find(|line| line.contains(label))?;
        line.split_whitespace().find_map(|word| word.parse::<f64>().ok()).map(|size| size / unit)
    }
}
