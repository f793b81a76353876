//! Lets the user write a message in their own editor.

use std::{path::Path, time::Duration};

use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, env, process::Process, store, text},
};

/// Opens `draft` in `$VISUAL` or `$EDITOR`, and returns what the user saved.
pub fn edit(draft: &str) -> Result<String> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(env::text).find(|editor| !editor.trim().is_empty());
    let editor = named.unwrap_or("vi".to_owned());
    let folder = tempfile::tempdir().map_err(|cause| Error::io("create", "a temporary folder".as_ref(), &cause))?;
    let path = folder.path().join("message.md");
    store::write_private(&path, draft.as_bytes())?;

    // The variable may hold arguments too, as in `code --wait`.
    let script = format!("{editor} \"$1\"");
    let shell = Process::new("/bin/sh", Path::new("."), Duration::MAX).args(["-c", &script, "sh"]).args([&path]);
    let output = shell.interactive().run(&Cancel::default())?;
    if !output.succeeded() {
        let message = format!("`{editor}` {}, so the message is unchanged", output.ending());
        return Err(Error::new(Code::ProgramFailed, message, "set EDITOR to your editor"));
    }

    let saved = text::with_unix_endings(text::read(&path)?.unwrap_or_default());
    // Editors end a file with a newline, which is no part of the message.
    Ok(saved.strip_suffix('\n').unwrap_or(&saved).to_owned())
}
