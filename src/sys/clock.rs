//! The time of day, which `CHIME_NOW` can fix, and lengths of time as people type them.

use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{env, words::count};
use crate::error::{Code, Error, Result};

const DAY: i64 = 86_400;
const LONGEST_WAIT_SECS: f64 = 3650.0 * DAY as f64;

/// An RFC 3339 time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(inline)]
pub struct Time(#[schemars(with = "String")] Timestamp);

impl Time {
    #[expect(clippy::disallowed_methods, reason = "the one place that reads the clock")]
    pub fn now() -> Result<Self> {
        let Some(fixed) = env::text("CHIME_NOW") else {
            return Ok(Self(Timestamp::now()));
        };
        fixed.trim().parse().map(Self).map_err(|_| {
            Error::new(
                Code::BadSetting,
                format!("CHIME_NOW is `{fixed}`, which is not an RFC 3339 time"),
                "write it like 2026-03-04T05:06:07Z, or unset it",
            )
        })
    }

    /// Git accepts absurd dates, which become the nearest one that RFC 3339 can spell.
    pub fn from_unix(seconds: i64) -> Self {
        Self(Timestamp::from_second(seconds.max(0)).unwrap_or(Timestamp::MAX))
    }

    /// As JavaScript writes it, with exactly three decimals.
    pub fn with_millis(self) -> String {
        format!("{:.3}", self.0)
    }

    pub fn to_the_second(self) -> String {
        format!("{:.0}", self.0)
    }

    /// Such as `20260304T050607Z`.
    pub fn for_file_name(self) -> String {
        self.0.strftime("%Y%m%dT%H%M%SZ").to_string()
    }

    pub fn unix_seconds(self) -> i64 {
        self.0.as_second()
    }

    /// Reads `--since`: a length of time before this one, a time, or a date, which starts at local midnight.
    pub fn since(self, text: &str) -> Result<Self> {
        let text = text.trim();
        let midnight = || {
            text.parse::<jiff::civil::DateTime>()
                .ok()?
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .ok()
                .map(|it| it.timestamp())
        };
        let before = parse_duration(text).ok().and_then(|length| self.0.checked_sub(length).ok());
        before.or_else(|| text.parse().ok()).or_else(midnight).map(Self).ok_or_else(|| {
            Error::new(Code::Usage, format!("--since cannot be `{text}`"), "write it like 2h, 7d or 2026-03-04")
        })
    }

    pub fn seconds_since(self, earlier: Self) -> i64 {
        (self.0.as_second() - earlier.0.as_second()).max(0)
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        self.seconds_since(earlier) / DAY
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// An age in its largest whole unit, with that unit's name and abbreviation.
fn largest_unit(seconds: i64) -> Option<(usize, &'static str, &'static str)> {
    let units = [
        (365 * DAY, "year", "y"),
        (30 * DAY, "month", "mo"),
        (DAY, "day", "d"),
        (3600, "hour", "h"),
        (60, "minute", "m"),
    ];
    units
        .into_iter()
        .find(|(length, ..)| seconds >= *length)
        .map(|(length, name, short)| ((seconds / length) as usize, name, short))
}

/// Such as "3 days ago".
pub fn ago(seconds: i64) -> String {
    largest_unit(seconds)
        .map_or_else(|| "just now".to_owned(), |(number, unit, _)| format!("{} ago", count(number, unit)))
}

/// Such as "3d".
pub fn short_age(seconds: i64) -> String {
    largest_unit(seconds).map_or_else(|| "now".to_owned(), |(number, _, unit)| format!("{number}{unit}"))
}

/// Reads `90`, `90s`, `500ms`, `5m`, `2h` or `7d`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let digits = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(digits);
    let scale = match unit.trim().to_ascii_lowercase().as_str() {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(DAY as f64),
        _ => None,
    };
    match number.parse::<f64>().ok().zip(scale).map(|(number, scale)| number * scale) {
        Some(seconds) if (0.001..=LONGEST_WAIT_SECS).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        Some(_) => Err("a time must be between 1ms and 3650d".to_owned()),
        None => Err("write a time like 90, 90s, 5m, 2h or 7d".to_owned()),
    }
}

/// As in `Retry-After`.
pub fn until_http_date(text: &str) -> Option<Duration> {
    let then = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
    Some(Duration::from_secs(Time(then).seconds_since(Time::now().ok()?).unsigned_abs()))
}

/// What file systems stamp files with, which `CHIME_NOW` does not change.
pub fn system_ns() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| i64::try_from(since.as_nanos()).unwrap_or(i64::MAX))
}

/// For `serde(with)`.
pub mod as_millis {
    use super::*;

    pub fn serialize<S: Serializer>(duration: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
        duration.map(millis).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        Option::deserialize(from).map(|millis| millis.map(Duration::from_millis))
    }
}

pub fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_type_them() {
        for (text, ms) in [("90", 90_000), (" 90 S", 90_000), ("1.5m", 90_000), ("250ms", 250)] {
            assert_eq!(parse_duration(text).map(millis), Ok(ms), "{text}");
        }
        for text in ["", "0", "-1", "5x", "1e9", "NaN", "99999999999d", "1.2.3"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
