//! Converts untrusted HTML or PDF to text, in a child chime process.
//!
//! Parsers can panic, overflow the stack, decompress without limit or take quadratic time, and only a separate process
//! can be stopped in all of those cases. The child reads a line of JSON and then the document from stdin, and writes
//! its result to stdout as JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    charset,
    document::{Converted, Format},
    html, pdf,
};
use crate::{
    error::Result,
    sys::{env, process::Process, task_control::TaskControl, text},
};

/// The process name (`argv[0]`) that makes chime run as the converter.
pub const PROCESS_NAME: &str = "chime-convert";
/// The limit on the converter's memory.
pub const MAX_MEMORY_BYTES: u64 = 2 << 30;

/// The facts about a document that the converter needs besides its bytes.
#[derive(Serialize, Deserialize)]
pub struct ConvertRequest {
    pub format: Format,
    pub content_type: String,
    pub url: String,
}

/// Converts a document, in a child process unless it is plain text. The inner error says why the document cannot be
/// read.
pub(super) fn convert_isolated(
    request: &ConvertRequest,
    body: &[u8],
    control: TaskControl,
) -> Result<Result<Converted, String>> {
    if request.format == Format::Text {
        return Ok(convert_in_process(request, body));
    }

    let input = [&serde_json::to_vec(request).unwrap_or_default(), &b"\n"[..], body].concat();
    let process = Process::new(env::running_executable()?, Path::new("/"), control.timeout).arg0(PROCESS_NAME);
    let output = process.stdin_bytes(&input).run(control.cancel)?;
    Ok(match output.status {
        None => Err("it could not be turned into text in time".to_owned()),
        Some(_) => serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| Err("it is too tangled or damaged to turn into text".to_owned())),
    })
}

/// Does the child process's work: returns its stdout for the given stdin, or `None` if the input is malformed.
pub fn handle_request(input: &[u8]) -> Option<Vec<u8>> {
    let (first_line, body) = input.split_at(memchr::memchr(b'\n', input)? + 1);
    let request = serde_json::from_slice(first_line).ok()?;
    serde_json::to_vec(&convert_in_process(&request, body)).ok()
}

fn convert_in_process(request: &ConvertRequest, body: &[u8]) -> Result<Converted, String> {
    let is_html = request.format == Format::Html;
    let decode = || text::with_unix_endings(charset::decode(body, &request.content_type, is_html));
    match request.format {
        Format::Html => html::to_markdown(&decode(), &request.url).map_err(|cause| cause.to_string()),
        Format::Text => Ok(Converted { title: None, text: decode() }),
        Format::Pdf => pdf::to_text(body).map(|text| Converted { title: None, text }),
    }
}
