//! `HEARTBEAT.md`: how the last cycle went, for a person or a monitor to read.

use crate::{
    config::Settings,
    error::Result,
    llm::spend::Usd,
    sys::{clock::Time, store, text},
};

const NAME: &str = "HEARTBEAT.md";

pub struct Heartbeat {
    pub cycle: u32,
    pub time: Time,
    /// While `run --every` goes on.
    pub every_seconds: Option<u32>,
    /// Why a phase failed.
    pub problem: Option<String>,
}

impl Heartbeat {
    /// `None` also for one that is not chime's. It holds nothing that the next cycle does not write again.
    pub fn read(settings: &Settings) -> Result<Option<Self>> {
        let text = text::read(&super::file(NAME, settings)?).ok().flatten().unwrap_or_default();
        let value = |key: &str| text.lines().find_map(|line| Some(line.strip_prefix(&format!("- {key}:"))?.trim()));
        let heartbeat = || {
            Some(Self {
                cycle: value("cycle")?.parse().ok().filter(|cycle| *cycle < u32::MAX / 2)?,
                time: serde_json::from_value(value("time")?.into()).ok()?,
                every_seconds: value("every").and_then(|every| every.strip_suffix('s')?.parse().ok()),
                problem: value("problem").map(str::to_owned),
            })
        };
        Ok(heartbeat())
    }

    pub fn write(&self, tasks: &str, cost: Usd, settings: &Settings) -> Result<()> {
        let Self { cycle, time, every_seconds, problem } = self;
        let problem = problem.as_ref().map(|it| format!("- problem: {}\n", text::printable(it))).unwrap_or_default();
        let every = every_seconds.map(|seconds| format!("- every: {seconds}s\n")).unwrap_or_default();
        let time = time.to_the_second();
        let text = format!(
            "# Heartbeat\n\n- cycle: {cycle}\n- time: {time}\n{every}- tasks: {tasks}\n- cost: {cost}\n{problem}"
        );
        store::write_private(&super::file(NAME, settings)?, text.as_bytes())
    }

    /// The person has ended `run --every`, so no further cycle is due.
    pub fn expect_no_more(settings: &Settings) -> Result<()> {
        let path = super::file(NAME, settings)?;
        let Some(text) = text::read(&path)? else { return Ok(()) };
        let kept: String = text.split_inclusive('\n').filter(|line| !line.starts_with("- every:")).collect();
        store::write_private(&path, kept.as_bytes())
    }
}
