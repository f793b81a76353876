//! Reads `PLAN.md`, the standing instructions that every attempt is given, and that the user may edit.

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{paths, store, text},
};

const FILE_NAME: &str = "PLAN.md";
pub const MAX_BYTES: usize = 64 << 10;
const DEFAULT: &str = "# Plan

These are the standing instructions of `chime run`. Every attempt is given them. Edit them as you like.

- Do what the task asks, and nothing else.
- Say plainly what you checked, and what you could not check.
- If an approach has failed, try another. If none is left, stop and say what is in the way.
";

/// Writes the default plan if there is none, so that the user has a file to edit.
pub fn create_if_missing(settings: &Settings) -> Result<()> {
    let path = super::file(FILE_NAME, settings)?;
    if paths::exists(&path)? { Ok(()) } else { store::write_private(&path, DEFAULT.as_bytes()) }
}

pub fn read(settings: &Settings) -> Result<String> {
    let path = super::file(FILE_NAME, settings)?;
    let plan = text::read(&path)?.map_or(DEFAULT.to_owned(), text::with_unix_endings);
    if plan.len() > MAX_BYTES {
        return Err(Error::new(Code::BadFile, format!("{} is over 64 KiB", path.display()), "shorten it"));
    }
    Ok(plan.trim().to_owned())
}
