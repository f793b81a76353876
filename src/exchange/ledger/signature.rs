//! Proves who wrote an entry, with a detached SSH signature over its digest. `ssh-keygen` makes and checks it.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::NamedTempFile;

use super::{Check, Entry, Failure, FailureCode};
use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        process::{Output, Process},
        store, text,
    },
};

const NAMESPACE: &str = "chime-ledger";
const SIGNERS_FORMAT_HINT: &str = "write one line for each author: their name, then their public key";
const MAX_SIGNATURE_BYTES: u64 = 64 << 10;
const MAX_PRINCIPAL_BYTES: usize = 1024;
const VERIFY_TIMEOUT: Duration = Duration::from_secs(30);
/// The time allowed for signing, which is long enough to type a passphrase or touch a security key.
const SIGN_TIMEOUT: Duration = Duration::from_secs(300);

/// An allowed-signers file, which lists each author's public keys.
pub struct Signers {
    normalized_copy: NamedTempFile,
    cancel: Cancel,
}

impl Signers {
    pub fn read(path: &Path, cancel: &Cancel) -> Result<Self> {
        let list = text::read(path)?.ok_or_else(|| {
            let message = format!("there is no allowed-signers file at {}", path.display());
            Error::new(Code::BadFile, message, SIGNERS_FORMAT_HINT)
        })?;
        if list.starts_with("ssh-ed25519 ") || list.starts_with("ssh-rsa ") || list.starts_with("ecdsa-sha2-") {
            let message = format!("{} starts with a key, and names nobody", path.display());
            return Err(Error::new(Code::BadFile, message, SIGNERS_FORMAT_HINT));
        }
        Ok(Self { normalized_copy: normalized_copy(&list)?, cancel: cancel.clone() })
    }

    /// Checks the signature beside `file`. Returns `Err` if the check could not run, and `Ok(Err(_))` if the entry is
    /// refused.
    pub(super) fn check(&self, entry: &Entry, file: Option<&Path>) -> Result<Result<(), Failure>> {
        let refuse = |code, detail: String| Ok(Err(Failure::new(Check::Signature, code, detail)));
        let Some(path) = file.map(signature_path) else {
            return refuse(
                FailureCode::LedgerUnsigned,
                "a signature lies beside a file, and this entry came from none".to_owned(),
            );
        };
        let signature = match text::read_regular_file(&path, MAX_SIGNATURE_BYTES) {
            Ok(bytes) => normalized_copy(text::decode(&bytes).text.trim())?,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return refuse(FailureCode::LedgerUnsigned, format!("there is no signature at {}", path.display()));
            }
            Err(cause) => {
                return refuse(FailureCode::LedgerBadSignature, format!("cannot read {}: {cause}", path.display()));
            }
        };

        let is_valid_principal =
            |from: &String| (1..=MAX_PRINCIPAL_BYTES).contains(&from.len()) && !from.contains(['\0', '\u{fffd}']);
        let Some((from, digest)) = entry.text("from").filter(is_valid_principal).zip(entry.text("digest")) else {
            return refuse(
                FailureCode::LedgerBadSignature,
                "`from` is not a name that anyone could sign under".to_owned(),
            );
        };

        let output = ssh_keygen("verify", VERIFY_TIMEOUT)
            .args(["-I", &from])
            .args(["-f".as_ref(), self.normalized_copy.path(), "-s".as_ref(), signature.path()])
            .stdin_bytes(digest.as_bytes())
            .run(&self.cancel)?;
        match output.status {
            Some(status) if status.success() => Ok(Ok(())),
            _ => refuse(FailureCode::LedgerBadSignature, format!("not signed by a key that is allowed for `{from}`")),
        }
    }
}

/// Signs `digest`, saves the signature beside `file`, and returns the signature's path.
pub fn sign(file: &Path, digest: &str, key: &Path, cancel: &Cancel) -> Result<PathBuf> {
    let signer = ssh_keygen("sign", SIGN_TIMEOUT).args(["-f".as_ref(), key]).stdin_bytes(digest.as_bytes());
    let Output { status, stdout, stderr_tail: tail, .. } = signer.with_terminal().run(cancel)?;
    if !status.is_some_and(|status| status.success()) {
        let messages = String::from_utf8_lossy(&tail);
        let mut reasons: Vec<&str> =
            messages.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('@')).collect();
        reasons.dedup();
        return Err(Error::new(
            Code::BadFile,
            format!("ssh-keygen cannot sign with {}: {}", key.display(), reasons.join(" ")),
            "check the key's path, permissions and passphrase; a public key works if ssh-agent holds its private one",
        ));
    }
    let path = signature_path(file);
    store::write_public(&path, &stdout)?;
    Ok(path)
}

pub fn signature_path(file: &Path) -> PathBuf {
    file.with_added_extension("sig")
}

fn ssh_keygen<'a>(action: &str, timeout: Duration) -> Process<'a> {
    Process::new("ssh-keygen", Path::new("/"), timeout).args(["-Y", action, "-n", NAMESPACE])
}

/// Writes `text` to a temporary file as UTF-8 with LF line endings. `ssh-keygen` cannot read a BOM, UTF-16, or a
/// signature with CRLF.
fn normalized_copy(text: &str) -> Result<NamedTempFile> {
    let normalized = format!("{}\n", text.replace("\r\n", "\n").replace('\r', "\n"));
    let copy = || -> io::Result<NamedTempFile> {
        let mut file = NamedTempFile::new()?;
        file.write_all(normalized.as_bytes())?;
        Ok(file)
    };
    copy().map_err(|cause| Error::io("write a file in", &tempfile::env::temp_dir(), &cause))
}
