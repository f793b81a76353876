//! Reports the files of agents, skills, commands and hooks that could not be loaded.

use crate::{
    agent::extensions::BadFile,
    capability::{Page, Styled, Verdict},
    error::{Code, Error},
    sys::words::count,
};

/// Returns the verdict of a listing, which is incomplete if any file is bad. `noun` is what such a file defines.
pub fn verdict(bad_files: &[BadFile], noun: &str) -> Verdict {
    if bad_files.is_empty() {
        return Verdict::Yes;
    }
    let message = format!("cannot use {}", count(bad_files.len(), &format!("{noun} file")));
    Verdict::Incomplete(Error::new(
        Code::Incomplete,
        message,
        format!("the report gives each one's line; the other {noun}s work"),
    ))
}

pub fn show(page: &mut Page, bad_files: &[BadFile]) {
    for BadFile { error, .. } in bad_files {
        page.gap();
        page.item("bad  ".bad(), &error.message);
        page.item("     hint: ".faint(), &error.hint);
    }
}
