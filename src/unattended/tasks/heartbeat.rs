//! Reads and writes `HEARTBEAT.md`, which tells the user or a monitor how the last cycle went.

use crate::{
    config::Settings,
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, store, text},
};

const FILE_NAME: &str = "HEARTBEAT.md";

/// The record of the last cycle that ended.
pub struct Heartbeat {
    pub cycle: u32,
    pub time: Time,
    /// The interval between cycles, set only while `run --every` is running.
    pub every_seconds: Option<u32>,
    /// The reason that a phase failed, if one did.
    pub problem: Option<String>,
}

impl Heartbeat {
    /// Reads the heartbeat. Returns `None` if the file is missing, unreadable or not in chime's format, which is
    /// harmless because the next cycle rewrites all of it.
    pub fn read(settings: &Settings) -> Result<Option<Self>> {
        let text = text::read(&super::file(FILE_NAME, settings)?).ok().flatten().unwrap_or_default();
        Ok(Self::parse(&text))
    }

    fn parse(text: &str) -> Option<Self> {
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(&format!("- {key}:"))).map(str::trim);
        Some(Self {
            cycle: value("cycle")?.parse().ok().filter(|cycle| *cycle < u32::MAX / 2)?,
            time: serde_json::from_value(value("time")?.into()).ok()?,
            every_seconds: value("every").and_then(|every| every.strip_suffix('s')?.parse().ok()),
            problem: value("problem").map(str::to_owned),
        })
    }

    /// Replaces the file. `tasks` is a summary of the cycle's outcomes.
    pub fn write(&self, tasks: &str, cost: Usd, settings: &Settings) -> Result<()> {
        let Self { cycle, time, every_seconds, problem } = self;
        let problem = problem
            .as_ref()
            .map(|problem| format!("- problem: {}\n", text::escape_unprintable(problem)))
            .unwrap_or_default();
        let every = every_seconds.map(|seconds| format!("- every: {seconds}s\n")).unwrap_or_default();
        let time = time.format_seconds();
        let text = format!(
            "# Heartbeat\n\n- cycle: {cycle}\n- time: {time}\n{every}- tasks: {tasks}\n- cost: {cost}\n{problem}"
        );
        store::write_private(&super::file(FILE_NAME, settings)?, text.as_bytes())
    }

    /// Removes the interval from the file once `run --every` has ended, so that no further cycle is expected.
    pub fn clear_interval(settings: &Settings) -> Result<()> {
        let path = super::file(FILE_NAME, settings)?;
        let Some(text) = text::read(&path)? else { return Ok(()) };
        let remaining: String = text.split_inclusive('\n').filter(|line| !line.starts_with("- every:")).collect();
        store::write_private(&path, remaining.as_bytes())
    }
}
