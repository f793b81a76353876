//! Parses and displays when a scheduled job runs.

use std::{fmt, time::Duration};

use crate::sys::clock;

/// The times at which a job runs.
#[derive(Clone, Copy)]
pub enum When {
    /// Once a day, at this local time.
    Daily {
        hour: u8,
        minute: u8,
    },
    Every {
        seconds: u64,
    },
}

impl When {
    /// Parses `HH:MM` as a daily schedule.
    pub fn parse_time_of_day(text: &str) -> Result<Self, String> {
        let number =
            |digits: &str, below: u8| digits.parse().ok().filter(|number| *number < below && !digits.starts_with('+'));
        let (hour, minute) = text.trim().split_once(':').filter(|(_, minute)| minute.len() == 2).unwrap_or_default();
        let time = number(hour, 24).zip(number(minute, 60)).map(|(hour, minute)| Self::Daily { hour, minute });
        time.ok_or_else(|| "write a time from 00:00 to 23:59".to_owned())
    }

    /// Returns the number of seconds between two runs.
    pub fn seconds_apart(self) -> u32 {
        match self {
            Self::Daily { .. } => 86_400,
            Self::Every { seconds } => seconds.try_into().unwrap_or(u32::MAX),
        }
    }

    /// Parses a duration of at least one minute as a repeating schedule.
    pub fn parse_interval(text: &str) -> Result<Self, String> {
        match clock::parse_duration(text) {
            Ok(interval) if interval >= Duration::from_secs(60) => Ok(Self::Every { seconds: interval.as_secs() }),
            _ => Err("write a time of at least 1m, like 30m, 6h or 7d".to_owned()),
        }
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Daily { hour, minute } => write!(f, "daily at {hour:02}:{minute:02}"),
            Self::Every { seconds } => {
                let units = [(86_400, 'd'), (3600, 'h'), (60, 'm')];
                let (length, unit) = units.into_iter().find(|(length, _)| seconds % length == 0).unwrap_or((1, 's'));
                write!(f, "every {}{unit}", seconds / length)
            }
        }
    }
}
