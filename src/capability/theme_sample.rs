//! A few lines that use every colour of a theme, for the user to judge it by.

use super::{Line, Styled, TextRole};
use crate::config::ColourKey;

const WIDTH: usize = 38;

pub fn theme_sample() -> Vec<Line> {
    let call = |number: &str| {
        "let ".styled(TextRole::Keyword)
            + "n = "
            + "Job".styled(TextRole::Type)
            + "::"
            + "retry".styled(TextRole::Function)
            + "("
            + "\"api\"".styled(TextRole::String)
            + ", "
            + number.styled(TextRole::Number)
            + ");"
    };
    vec![
        ("› ".accent() + "Retry three times").padded(WIDTH).on(ColourKey::Surface),
        "The plan".styled(TextRole::Heading) + ": change " + "job.rs".command() + " (one line)".faint(),
        "  // The server may be busy.".styled(TextRole::Comment),
        ("- ".styled(TextRole::DiffRemoved) + call("1")).padded(WIDTH).on(ColourKey::Removed),
        ("+ ".styled(TextRole::DiffAdded) + call("3")).padded(WIDTH).on(ColourKey::Added),
        "12 passed".good() + "  " + "1 skipped".warn() + "  " + "2 failed".bad(),
    ]
}
