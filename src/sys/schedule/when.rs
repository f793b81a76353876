//! Parses and displays when a scheduled job runs.

use std::{fmt, time::Duration};

use crate::sys::clock;

/// The times at which a job runs.
#[derive(Clone, Copy)]
pub enum Recurrence {
    /// Once a day, at this local time.
    Daily {
        hour: u8,
        minute: u8,
    },
    Every {
        seconds: u64,
    },
}

impl Recurrence {
    /// Parses `HH:MM` as a daily schedule. The minute must have two digits, and the hour may have any number.
    pub fn parse_time_of_day(text: &str) -> Result<Self, String> {
        let invalid = || "write a time from 00:00 to 23:59".to_owned();
        let mut text = text.trim();
        // `strptime` alone would accept `7:5` and `7: 05`.
        let has_two_digit_minute = text.split_once(':').is_some_and(|(_, minute)| minute.len() == 2);
        if !has_two_digit_minute || text.contains(char::is_whitespace) {
            return Err(invalid());
        }
        // `strptime` reads at most two digits of the hour, so extra leading zeros are dropped.
        while text.len() > "HH:MM".len() && text.starts_with('0') {
            text = &text[1..];
        }

        let time = jiff::civil::Time::strptime("%H:%M", text).map_err(|_| invalid())?;
        Ok(Self::Daily { hour: time.hour().unsigned_abs(), minute: time.minute().unsigned_abs() })
    }

    /// Returns the number of seconds between two runs.
    pub fn interval_seconds(self) -> u32 {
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

impl fmt::Display for Recurrence {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<String> {
        Recurrence::parse_time_of_day(text).ok().map(|when| when.to_string())
    }

    #[test]
    fn accepts_every_time_of_day_however_the_hour_is_padded() {
        for hour in 0..100 {
            for minute in 0..100 {
                let is_valid = hour < 24 && minute < 60;
                let expected = is_valid.then(|| format!("daily at {hour:02}:{minute:02}"));
                for width in 1..=4 {
                    let text = format!(" {hour:0width$}:{minute:02}\n");
                    assert_eq!(parse(&text), expected, "{text:?}");
                }
            }
        }
    }

    #[test]
    fn rejects_any_other_form() {
        let wrong_shape = ["", ":", "7", "0730", ":30", "7:", "7:5", "7:005", "107:30", "7:30:00", "7:30pm", "7.30"];
        let wrong_characters = ["+7:30", "-0:30", "7:+5", "7:-0", "7: 5", "7: 05", "7 :30", "0 7:30", "7:é", "٧:30"];
        for text in wrong_shape.into_iter().chain(wrong_characters) {
            assert_eq!(parse(text), None, "{text:?}");
        }
    }
}
