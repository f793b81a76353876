//! Turns clap's complaints into chime's errors.

use clap::error::ErrorKind;

use crate::{
    error::{Code, Error},
    sys::redact,
};

/// An answer to a command or flag that people expect from other tools, and that chime lacks or spells differently.
pub struct Suggestion {
    /// What the user may have typed after `chime`, such as `fetch` or `doctor --ignore`.
    pub typed: &'static [&'static str],
    pub hint: &'static str,
}

/// Returns clap's complaint as an error, with clap's tips and usage line as the hint.
pub fn usage_error(cause: &clap::Error) -> Error {
    let text = redact::urls(&cause.render().to_string());
    let mut paragraphs = text.split("\n\n").map(|paragraph| paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    let message = paragraphs.next().unwrap_or_default().trim_start_matches("error: ").to_owned();

    let mut hints = Vec::new();
    for paragraph in paragraphs {
        if let Some(usage) = paragraph.strip_prefix("Usage: ") {
            hints.push(format!("usage: {usage}"));
        } else if let Some(tips) = paragraph.strip_prefix("tip: ") {
            hints.push(tips.replace(" tip: ", "; "));
        }
    }
    hints.push("see --help".to_owned());

    let code = if cause.kind() == ErrorKind::InvalidSubcommand { Code::UnknownCommand } else { Code::Usage };
    Error::new(code, message, hints.join("; "))
}
