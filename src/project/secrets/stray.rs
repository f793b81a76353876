//! Recognises a file that holds nothing worth committing but a secret, such as a `.env` or a private key. A fix may
//! ignore such a file, whereas a source file with a token in it needs the user's decision.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::ByteSlice;

use super::{Confidence, FileKind, Hit, HitKind, file_kind::split_extension, scan};
use crate::{
    error::Result,
    project::{
        files,
        git::{Id, Repo},
    },
    sys::text,
};

/// The size of the largest file that can be a stray secret.
const MAX_FILE_BYTES: u64 = 256 << 10;
/// The extensions of files that hold a key. A service account's key is JSON.
const KEY_EXTENSIONS: &[&str] = &["", "pem", "key", "p8", "ppk", "asc", "priv", "private", "txt", "json"];

/// Returns whether the file at `path`, which has `hits`, exists to hold a secret and does hold one.
pub fn is_secret_file(path: &str, hits: &[Hit]) -> bool {
    let is_key_file = has_key_extension(path);
    let holds_credentials = FileKind::of(path).holds_credentials();
    let mut secrets = hits.iter().filter(|hit| hit.confidence == Confidence::Certain);
    secrets.any(|hit| holds_credentials || (matches!(hit.kind, HitKind::PrivateKey) && (is_key_file || hit.line == 1)))
}

fn has_key_extension(path: &str) -> bool {
    KEY_EXTENSIONS.contains(&split_extension(files::split(path).1).1)
}

/// Returns whether a file with this path can be a secret file at all, so that others need not be read.
fn may_be_secret_file(path: &[u8]) -> bool {
    let path = path.to_str_lossy();
    let name = files::split(&path).1.to_ascii_lowercase();
    let kind = FileKind::of(&path);
    let suggests_key =
        has_key_extension(&path) || ["key", "rsa", "ed25519", "ssh", "pem"].iter().any(|word| name.contains(word));
    !kind.is_test_data && (kind.holds_credentials() || suggests_key)
}

fn is_secret_content(path: &[u8], content: &[u8]) -> bool {
    let path = path.to_str_lossy();
    is_secret_file(&path, &scan(&FileKind::of(&path), text::decode(content).text.as_bytes()))
}

/// Returns whether `git add` would store a secret file for this path. A filter may encrypt the file first.
pub fn would_be_stored(repo: &Repo, path: &[u8]) -> Result<bool> {
    let file = repo.root().join(OsStr::from_bytes(path));
    // Git stores only the target path of a link, not the content behind it.
    if !may_be_secret_file(path) || file.is_symlink() {
        return Ok(false);
    }
    if !text::read_regular_file(&file, MAX_FILE_BYTES).is_ok_and(|content| is_secret_content(path, &content)) {
        return Ok(false);
    }
    Ok(repo.filtered_content(path)?.is_none_or(|stored| is_secret_content(path, &stored)))
}

/// Returns whether a version of the file at `path` is a secret file.
pub fn is_in_blob(repo: &Repo, path: &[u8], blob: Id) -> Result<bool> {
    if !may_be_secret_file(path) {
        return Ok(false);
    }
    Ok(repo.blob(blob, MAX_FILE_BYTES)?.is_some_and(|content| is_secret_content(path, &content)))
}
