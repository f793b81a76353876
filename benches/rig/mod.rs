//! Runs and times programs in a scratch home.

use std::{
    io::Result,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

pub const CHIME: &str = env!("CARGO_BIN_EXE_chime");

/// A scratch home, which is deleted when the benchmark ends.
pub struct Bench {
    pub home: PathBuf,
    _scratch: tempfile::TempDir,
}

impl Bench {
    pub fn new() -> Result<Self> {
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        Ok(Self { home: scratch.path().to_owned(), _scratch: scratch })
    }

    /// Returns a command that runs in the home with only HOME and PATH set, and whose stdout is discarded.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.home).env_clear().env("HOME", &self.home);
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).stdout(Stdio::null());
        command
    }

    /// Runs a command, which must succeed, and returns how long it took.
    pub fn run(&self, words: &[&str]) -> Result<Duration> {
        let started = Instant::now();
        let status = self.command(words).status()?;
        assert!(status.success(), "{words:?} ended with {status}");
        Ok(started.elapsed())
    }

    /// Returns the median time of each command in milliseconds.
    ///
    /// The commands take turns, so that noise affects them all alike. An uncounted first round warms up.
    pub fn medians<const N: usize>(&self, rounds: usize, commands: [&[&str]; N]) -> Result<[f64; N]> {
        for words in commands {
            self.run(words)?;
        }

        let mut times = [const { Vec::new() }; N];
        for _ in 0..rounds {
            for (words, times) in commands.iter().zip(&mut times) {
                times.push(self.run(words)?);
            }
        }
        Ok(times.map(median_ms))
    }

    /// Returns the largest resident size among a command and its children, as `/usr/bin/time` reports it.
    pub fn peak_memory(&self, words: &[&str]) -> String {
        match self.peak_megabytes(words) {
            Some(peak) => format!("{peak:.0} MB"),
            None => "unknown without /usr/bin/time".to_owned(),
        }
    }

    fn peak_megabytes(&self, words: &[&str]) -> Option<f64> {
        let (flag, label, units_per_megabyte) = if cfg!(target_os = "macos") {
            ("-l", "maximum resident set size", 1e6)
        } else {
            ("-v", "Maximum resident set size", 1e3)
        };
        let output = self.command(&[&["/usr/bin/time", flag], words].concat()).stderr(Stdio::piped()).output().ok()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let line = stderr.lines().find(|line| line.contains(label))?;
        let size = line.split_whitespace().find_map(|word| word.parse::<f64>().ok())?;
        Some(size / units_per_megabyte)
    }
}

/// Returns the median of `times` in milliseconds.
pub fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
