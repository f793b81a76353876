//! Reads the clock, and parses and formats times and durations. `CHIME_NOW` overrides the current time.

use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{env, words::count};
use crate::error::{Code, Error, Result};

const SECONDS_PER_DAY: i64 = 86_400;
const MAX_DURATION_SECONDS: f64 = 3650.0 * SECONDS_PER_DAY as f64;

/// An RFC 3339 time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(inline)]
pub struct Time(#[schemars(with = "String")] Timestamp);

impl Time {
    /// Returns the current time, or the time in `CHIME_NOW` if that is set.
    #[expect(clippy::disallowed_methods, reason = "the one place that reads the clock")]
    pub fn now() -> Result<Self> {
        let Some(fixed) = env::text("CHIME_NOW") else {
            return Ok(Self(Timestamp::now()));
        };
        fixed.trim().parse::<Timestamp>().map(Self).map_err(|cause| {
            Error::new(
                Code::BadSetting,
                format!("CHIME_NOW is `{fixed}`, which is not an RFC 3339 time"),
                "write it like 2026-03-04T05:06:07Z, or unset it",
            )
            .with_source(cause)
        })
    }

    /// Converts Unix seconds. Git accepts absurd dates, so the time is clamped to the years 1970 to 9999.
    pub fn from_unix(seconds: i64) -> Self {
        Self(Timestamp::from_second(seconds.max(0)).unwrap_or(Timestamp::MAX))
    }

    /// Formats the time as JavaScript does: RFC 3339 with exactly three decimals.
    pub fn format_millis(self) -> String {
        format!("{:.3}", self.0)
    }

    /// Formats the time as RFC 3339 with no decimals.
    pub fn format_seconds(self) -> String {
        format!("{:.0}", self.0)
    }

    /// Formats the time for a file name, such as `20260304T050607Z`.
    pub fn format_for_file_name(self) -> String {
        self.0.strftime("%Y%m%dT%H%M%SZ").to_string()
    }

    pub fn utc_date(self) -> jiff::civil::Date {
        jiff::tz::Offset::UTC.to_datetime(self.0).date()
    }

    /// Formats the time in the local time zone, with a pattern of `strftime`.
    pub fn format_local(self, pattern: &str) -> String {
        self.0.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime(pattern).to_string()
    }

    pub fn unix_seconds(self) -> i64 {
        self.0.as_second()
    }

    /// Parses the value of `--since`: a duration before `self`, an RFC 3339 time, or a local date or date and time.
    /// A date alone, `today` or `yesterday` means local midnight.
    pub fn parse_since(self, text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(duration) = parse_duration(text)
            && let Ok(timestamp) = self.0.checked_sub(duration)
        {
            return Ok(Self(timestamp));
        }
        if let Some(days_ago) = ["today", "yesterday"].iter().position(|word| text.eq_ignore_ascii_case(word)) {
            let that_day = Self::from_unix(self.unix_seconds() - days_ago as i64 * SECONDS_PER_DAY);
            return self.parse_since(&that_day.format_local("%F"));
        }
        if let Ok(timestamp) = text.parse() {
            return Ok(Self(timestamp));
        }
        if let Ok(local) = text.parse::<jiff::civil::DateTime>()
            && let Ok(zoned) = local.to_zoned_datetime(jiff::tz::TimeZone::system())
        {
            return Ok(Self(zoned.timestamp()));
        }
        Err(Error::new(Code::Usage, format!("--since cannot be `{text}`"), "write it like 2h, 7d or 2026-03-04"))
    }

    /// Returns the whole seconds since `earlier`, or 0 if that time is later.
    pub fn seconds_since(self, earlier: Self) -> i64 {
        (self.0.as_second() - earlier.0.as_second()).max(0)
    }

    pub fn days_since(self, earlier: Self) -> i64 {
        self.seconds_since(earlier) / SECONDS_PER_DAY
    }
}

impl std::str::FromStr for Time {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// A unit in which an age is shown.
struct AgeUnit {
    seconds: i64,
    name: &'static str,
    abbreviation: &'static str,
}

/// The units for ages, largest first.
const AGE_UNITS: [AgeUnit; 5] = [
    AgeUnit { seconds: 365 * SECONDS_PER_DAY, name: "year", abbreviation: "y" },
    AgeUnit { seconds: 30 * SECONDS_PER_DAY, name: "month", abbreviation: "mo" },
    AgeUnit { seconds: SECONDS_PER_DAY, name: "day", abbreviation: "d" },
    AgeUnit { seconds: 3600, name: "hour", abbreviation: "h" },
    AgeUnit { seconds: 60, name: "minute", abbreviation: "m" },
];

/// Returns an age as a count of its largest whole unit, or `None` if it is under a minute.
fn in_largest_unit(seconds: i64) -> Option<(usize, AgeUnit)> {
    let unit = AGE_UNITS.into_iter().find(|unit| seconds >= unit.seconds)?;
    Some(((seconds / unit.seconds) as usize, unit))
}

/// Formats an age in words, such as "3 days ago".
pub fn format_age(seconds: i64) -> String {
    match in_largest_unit(seconds) {
        Some((number, unit)) => format!("{} ago", count(number, unit.name)),
        None => "just now".to_owned(),
    }
}

/// Formats an age briefly, such as "3d".
pub fn format_short_age(seconds: i64) -> String {
    match in_largest_unit(seconds) {
        Some((number, unit)) => format!("{number}{}", unit.abbreviation),
        None => "now".to_owned(),
    }
}

/// Parses a duration such as `90`, `90s`, `500ms`, `5m`, `2h` or `7d`. A bare number is in seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let invalid = || "write a time like 90, 90s, 5m, 2h or 7d".to_owned();
    let text = text.trim();
    let unit_start = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, unit) = text.split_at(unit_start);
    let number: f64 = number.parse().map_err(|_| invalid())?;
    let seconds_per_unit = match unit.trim().to_ascii_lowercase().as_str() {
        "ms" => 0.001,
        "" | "s" => 1.0,
        "m" => 60.0,
        "h" => 3600.0,
        "d" => SECONDS_PER_DAY as f64,
        "w" => 7.0 * SECONDS_PER_DAY as f64,
        "mo" => 30.0 * SECONDS_PER_DAY as f64,
        "y" => 365.0 * SECONDS_PER_DAY as f64,
        _ => return Err(invalid()),
    };

    let seconds = number * seconds_per_unit;
    if !(0.001..=MAX_DURATION_SECONDS).contains(&seconds) {
        return Err("a time must be between 1ms and 3650d".to_owned());
    }
    Ok(Duration::from_secs_f64(seconds))
}

/// Parses a duration that must have a unit. Someone who writes an age of `90` means days, and not seconds.
pub fn parse_age(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(number) => Err(format!("add a unit, as in {number}d")),
        Err(_) => parse_duration(text),
    }
}

/// Returns the time left until an HTTP date, such as the one in a `Retry-After` header.
pub fn until_http_date(text: &str) -> Option<Duration> {
    let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
    let seconds = Time(date).seconds_since(Time::now().ok()?);
    Some(Duration::from_secs(seconds.unsigned_abs()))
}

/// Returns the real time in nanoseconds since 1970, for comparing with file timestamps. Ignores `CHIME_NOW`.
pub fn system_time_ns() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| i64::try_from(since.as_nanos()).unwrap_or(i64::MAX))
}

/// Stores an optional duration as a number of milliseconds, for `#[serde(with)]`.
pub mod as_millis {
    use super::*;

    pub fn serialize<S: Serializer>(duration: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
        duration.map(millis).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
        Option::deserialize(deserializer).map(|millis| millis.map(Duration::from_millis))
    }
}

/// Formats a duration in the unit that suits it, as in "1.5 s".
pub fn format_millis(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        1000..120_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min", milliseconds / 60_000),
    }
}

/// Returns a duration in whole milliseconds, saturating at `u64::MAX`.
pub fn millis(duration: Duration) -> u64 {
    u64::try_from(duration.as_millis()).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_durations_as_users_type_them() {
        for (text, ms) in [("90", 90_000), (" 90 S", 90_000), ("1.5m", 90_000), ("250ms", 250)] {
            assert_eq!(parse_duration(text).map(millis), Ok(ms), "{text}");
        }
        for text in ["", "0", "-1", "5x", "1e9", "NaN", "99999999999d", "1.2.3"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
