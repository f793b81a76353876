//! Parses and formats sizes in bytes.

pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Parses a size. Reads `40G` and `40GiB` as powers of 1024, `40GB` as powers of 1000, and a bare number as bytes.
pub fn parse(text: &str) -> Result<u64, String> {
    let invalid = || "write a size like 40G, 40GiB or 40GB".to_owned();
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[number.len()..];

    let scale = bytes_per_unit(unit).ok_or_else(invalid)?;
    let number: f64 = number.trim().parse().map_err(|_| invalid())?;
    let bytes = number * scale;
    if !(0.0..u64::MAX as f64).contains(&bytes) {
        return Err(invalid());
    }
    Ok(bytes.round() as u64)
}

/// Returns the size of a lower-case unit, such as `g`, `gib` or `gb`.
fn bytes_per_unit(unit: &str) -> Option<f64> {
    if matches!(unit, "" | "b") {
        return Some(1.0);
    }
    let (prefix, suffix) = unit.split_at_checked(1)?;
    let power = "kmgtp".find(prefix)? as i32 + 1;
    match suffix {
        "" | "i" | "ib" => Some(1024_f64.powi(power)),
        "b" => Some(1000_f64.powi(power)),
        _ => None,
    }
}

/// Formats a size in its largest binary unit, such as "1.5 GiB".
pub fn format(bytes: u64) -> String {
    let units = [(1 << 40, "TiB"), (GIB, "GiB"), (MIB, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_sizes_as_users_and_docker_write_them() {
        let sizes = [("40G", 40 * GIB), (" 40 gib ", 40 * GIB), ("40GB", 40_000_000_000), ("1.5M", 3 * MIB / 2)];
        for (text, bytes) in sizes.into_iter().chain([("0B", 0), ("512", 512), ("1e+03kB", 1_000_000)]) {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
        for text in ["", "G", "-1G", "40X", "40GBs", "NaN", "inf", "1e30", "N/A", "1,5G"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
