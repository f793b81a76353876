//! Writes a report as indented JSON.

use serde::Serialize;

use crate::sys::text::is_unprintable;

pub(super) fn indented(report: &impl Serialize) -> String {
    serde_json::to_string_pretty(report).expect("a report has only text keys, and paths that cannot fail") + "\n"
}

/// Returns indented JSON that is safe for a terminal. It escapes the control characters that serde leaves as they are.
pub fn json_text(report: &impl Serialize) -> String {
    escape_controls(indented(report))
}

/// This is apart from `json_text`, which is compiled once for each type of report.
fn escape_controls(json: String) -> String {
    // In UTF-8, each such character starts with one of these bytes, so most reports need no second pass.
    if memchr::memchr3(0x7F, 0xC2, 0xE2, json.as_bytes()).is_none() {
        return json;
    }

    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_unprintable(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
