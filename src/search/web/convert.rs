//! Turns a stranger's HTML or PDF into text, in a chime of its own. Parsers panic, overflow the stack, inflate without
//! end and take quadratic time, and only a process can be stopped in all of those.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::decompose_compatible;

use super::{charset, html};
use crate::{
    error::Result,
    sys::{env, process::Process, task_control::TaskControl, text},
};

/// The name by which that chime knows its part.
pub const PROGRAM: &str = "chime-convert";
pub const MAX_MEMORY_BYTES: u64 = 2 << 30;
const SNIFFED_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PageFormat")]
pub enum Format {
    Html,
    Pdf,
    Text,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub format: Format,
    pub content_type: String,
    pub url: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Converted {
    pub title: Option<String>,
    pub text: String,
}

impl Format {
    pub(super) fn is_never_text(media_type: &str) -> bool {
        ["image/", "audio/", "video/", "font/"].iter().any(|kind| media_type.starts_with(kind))
            && !media_type.ends_with("+xml")
    }

    /// Servers often do not know what they serve.
    pub(super) fn of(media_type: &str, body: &[u8]) -> Option<Self> {
        let start = &body[..body.len().min(SNIFFED_BYTES)];
        let is_wide = encoding_rs::Encoding::for_bom(body).is_some();
        let lower = text::utf8(start).trim_start().to_ascii_lowercase();
        let looks_like_html = ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| lower.starts_with(tag));
        match media_type {
            _ if lower.starts_with("%pdf-") => Some(Self::Pdf),
            "text/html" | "application/xhtml+xml" => Some(Self::Html),
            _ if media_type.starts_with("text/") => Some(Self::Text),
            _ if looks_like_html => Some(Self::Html),
            "application/pdf" => Some(Self::Pdf),
            _ => (is_wide || !body.contains(&0)).then_some(Self::Text),
        }
    }
}

/// The inner error says why the document cannot be read.
pub(super) fn apart(job: &Job, body: &[u8], work: TaskControl) -> Result<Result<Converted, String>> {
    if job.format == Format::Text {
        return Ok(here(job, body));
    }
    let input = [&serde_json::to_vec(job).unwrap_or_default(), &b"\n"[..], body].concat();
    let process = Process::new(env::running_program()?, Path::new("/"), work.timeout).named(PROGRAM);
    let output = process.input(&input).run(work.cancel)?;
    Ok(match output.status {
        None => Err("it could not be turned into text in time".to_owned()),
        Some(_) => serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| Err("it is too tangled or damaged to turn into text".to_owned())),
    })
}

/// That chime's output for its input.
pub fn answer(input: &[u8]) -> Option<Vec<u8>> {
    let (job, body) = input.split_at(memchr::memchr(b'\n', input)? + 1);
    serde_json::to_vec(&here(&serde_json::from_slice(job).ok()?, body)).ok()
}

fn here(job: &Job, body: &[u8]) -> Result<Converted, String> {
    let decoded = || text::with_unix_endings(charset::decode(body, &job.content_type, job.format == Format::Html));
    match job.format {
        Format::Html => html::to_markdown(&decoded(), &job.url).map_err(|cause| cause.to_string()),
        Format::Text => Ok(Converted { title: None, text: decoded() }),
        Format::Pdf => pdf(body).map(|text| Converted { title: None, text }),
    }
}

fn pdf(body: &[u8]) -> Result<String, String> {
    let mut document =
        pdf_extract::Document::load_mem(body).map_err(|cause| format!("its PDF cannot be read: {cause}"))?;
    if document.is_encrypted() {
        document.decrypt("").map_err(|_| "its PDF needs a password")?;
    }
    let (mut all, mut has_text) = (String::new(), false);
    for number in document.get_pages().into_keys() {
        let mut text = String::new();
        // One page with an odd font should not cost the others.
        let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            pdf_extract::output_doc_page(&document, &mut pdf_extract::PlainTextOutput::new(&mut text), number)
        }));
        has_text |= !text.trim().is_empty();
        let remark = if matches!(read, Ok(Ok(()))) { "" } else { ", which could not be read whole" };
        all += &format!("[PDF page {number}{remark}]\n{}\n\n", without_ligatures(text.trim()));
    }
    if has_text { Ok(all) } else { Err("its PDF has no text that can be read; it may be a scan".to_owned()) }
}

/// With them, a search for "file" would miss it.
fn without_ligatures(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars().filter(|c| *c != '\0') {
        if ('ﬀ'..='ﬆ').contains(&c) { decompose_compatible(c, |part| plain.push(part)) } else { plain.push(c) }
    }
    plain
}
