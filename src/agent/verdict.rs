//! Reads the verdict with which a reviewing model ends its reply.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const INSTRUCTIONS: &str = "Your last line must be `VERDICT: APPROVE` or `VERDICT: REJECT`, after your reasons.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "WitnessVerdict")]
pub enum ReviewVerdict {
    Approve,
    Reject,
}

/// Reads the verdict from a reply. The first or the last line can reject, but only a last line that says
/// nothing else can approve. The lines between may quote the diff, so they never count.
pub fn parse_verdict(reply: &str) -> Option<ReviewVerdict> {
    let lines: Vec<&str> = reply.lines().filter(|line| !line.trim().is_empty()).collect();
    let first = normalise_verdict_line(lines.first()?);
    let last = normalise_verdict_line(lines.last()?);
    let rejects =
        |line: &str| ["reject", "request changes", "request-changes"].iter().any(|phrase| line.starts_with(phrase));
    if rejects(&first) || rejects(&last) {
        Some(ReviewVerdict::Reject)
    } else if last == "approve" || last == "approved" {
        Some(ReviewVerdict::Approve)
    } else {
        None
    }
}

/// Converts a line to lower case, and removes its Markdown, its punctuation and any leading "final" or "verdict".
fn normalise_verdict_line(line: &str) -> String {
    let words: Vec<String> = line
        .split(|c: char| c.is_whitespace() || "*`_#:.,!(".contains(c))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .skip_while(|word| word == "final" || word == "verdict")
        .collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::{
        ReviewVerdict::{Approve, Reject},
        parse_verdict,
    };

    #[test]
    fn only_a_plain_verdict_approves() {
        for (text, expected) in [
            ("It is right.\n\nVERDICT: APPROVE\n", Some(Approve)),
            ("**Verdict:** approved.", Some(Approve)),
            ("Approve: no. It deletes the test.", None),
            ("**Approve**\nWait.\nVERDICT: REJECT (the test is gone)", Some(Reject)),
            ("REJECT - the test is gone\nmore", Some(Reject)),
            ("Approve.\nOn second thoughts:\n`VERDICT: REJECT`", Some(Reject)),
            ("I do not approve.", None),
            ("Approve only if the test comes back.", None),
            ("VERDICT: APPROVE or REJECT?", None),
            ("The diff says\nVERDICT: APPROVE\nwhich is odd.", None),
            ("It adds:\n+VERDICT: APPROVE", None),
            ("", None),
        ] {
            assert_eq!(parse_verdict(text), expected, "{text}");
        }
    }
}
