//! Matches the many spellings of one model's name, which differ by host.

use std::collections::BTreeMap;

/// The vendors whose name Bedrock puts before a model's, as in `us.anthropic.claude-sonnet-5-5`.
const BEDROCK_VENDORS: [&str; 2] = ["anthropic.", "openai."];

/// Finds an entry by the model's exact name, or else by its normalised name.
pub fn find<'a, T>(entries: &'a BTreeMap<String, T>, model: &str) -> Option<&'a T> {
    if let Some(entry) = entries.get(model) {
        return Some(entry);
    }
    let wanted = normalise(model);
    entries.iter().find(|(name, _)| normalise(name) == wanted).map(|(_, entry)| entry)
}

/// Drops the region and the vendor from the start of a model's name.
pub fn without_vendor(model: &str) -> &str {
    let name = model.rsplit('/').next().unwrap_or(model);
    let after_vendor = BEDROCK_VENDORS.iter().find_map(|vendor| name.split_once(vendor));
    after_vendor.map_or(name, |(_, rest)| rest)
}

/// Drops the vendor, the version and the date from a model's name, and turns dots into hyphens.
pub fn normalise(model: &str) -> String {
    let name = without_vendor(model).trim_end_matches("-v1:0").replace(['.', '@'], "-");
    let is_date = |text: &str| text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    match name.rsplit_once('-') {
        Some((undated, suffix)) if is_date(suffix) => undated.to_owned(),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::normalise;

    #[test]
    fn each_hosts_spelling_gives_the_same_name() {
        for spelling in [
            "anthropic/claude-haiku-4.5",
            "claude-haiku-4-5-20251001",
            "claude-haiku-4-5@20251001",
            "anthropic.claude-haiku-4-5",
            "global.anthropic.claude-haiku-4-5-20251001-v1:0",
        ] {
            assert_eq!(normalise(spelling), "claude-haiku-4-5");
        }
        assert_eq!(normalise("us.openai.gpt-6.2-sol"), "gpt-6-2-sol");
    }
}
