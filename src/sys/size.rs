//! Sizes as people and programs write them.

pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Reads `40G` and `40GiB` as powers of 1024, `40GB` as powers of 1000, and a bare number as bytes.
pub fn parse(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[number.len()..];
    let scale = match unit.as_bytes() {
        [] | [b'b'] => Some(1.0),
        [prefix, rest @ ..] => {
            b"kmgtp".iter().zip(1..).find(|(known, _)| *known == prefix).and_then(|(_, power)| match rest {
                b"" | b"i" | b"ib" => Some(1024_f64.powi(power)),
                b"b" => Some(1000_f64.powi(power)),
                _ => None,
            })
        }
    };
    let bytes = number.trim().parse::<f64>().ok().zip(scale).map(|(number, scale)| number * scale);
    let bytes = bytes.filter(|bytes| (0.0..u64::MAX as f64).contains(bytes));
    bytes.map(|bytes| bytes.round() as u64).ok_or_else(|| "write a size like 40G, 40GiB or 40GB".to_owned())
}

/// Such as "1.5 GiB".
pub fn text(bytes: u64) -> String {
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
    fn sizes_read_as_people_and_docker_write_them() {
        let sizes = [("40G", 40 * GIB), (" 40 gib ", 40 * GIB), ("40GB", 40_000_000_000), ("1.5M", 3 * MIB / 2)];
        for (text, bytes) in sizes.into_iter().chain([("0B", 0), ("512", 512), ("1e+03kB", 1_000_000)]) {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
        for text in ["", "G", "-1G", "40X", "40GBs", "NaN", "inf", "1e30", "N/A", "1,5G"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
