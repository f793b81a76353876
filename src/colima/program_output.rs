//! Parses what the `colima` and `docker` programs print.

use serde::de::DeserializeOwned;

use crate::{
    error::{Code, Error, Result},
    sys::words,
};

/// Parses one JSON object a line, which is how Colima and Docker print lists.
pub fn parse_json_lines<T: DeserializeOwned>(text: &str, command: &str) -> Result<Vec<T>> {
    let objects = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(serde_json::from_str);
    objects.collect::<Result<_, _>>().map_err(|cause| unreadable_output(command, &cause.to_string()))
}

/// Returns the error for output of `command` that chime cannot parse.
pub fn unreadable_output(command: &str, detail: &str) -> Error {
    let message = format!("cannot read what `{command}` printed: {}", words::ellipsize(detail.trim(), 200));
    Error::new(Code::ProgramFailed, message, "run it by hand, and report its output as a bug in chime")
}
