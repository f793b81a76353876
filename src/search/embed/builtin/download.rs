//! Gets a pinned revision of the built-in model from the Hugging Face cache on this machine, or else from the hub.
//!
//! Each file is written under a temporary name, and renamed only once its checksum has been verified.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};

use super::NAME;
use crate::{
    error::{Code, Error, Result},
    sys::{
        env,
        http::{self, MAX_REDIRECTS, Response},
        paths, redact, size,
        store::{self, LockedFile},
        task_control::TaskControl,
        text, words,
    },
};

const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const LOCK_TIMEOUT: Duration = Duration::from_secs(3600);
const FILES: &[ModelFile] = &[
    ModelFile {
        name: "config.json",
        bytes: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    ModelFile {
        name: "vocab.txt",
        bytes: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    ModelFile {
        name: "model.safetensors",
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

pub struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    sha256: &'static str,
}

/// Returns the model's files that are not in `folder`.
pub fn missing_files(folder: &Path) -> impl Iterator<Item = &'static ModelFile> {
    FILES.iter().filter(move |file| !folder.join(file.name).is_file())
}

/// Returns the size of the files that are neither in `folder` nor in the Hugging Face cache.
pub fn bytes_to_download(folder: &Path) -> u64 {
    missing_files(folder).filter(|file| cached_path(file).is_none()).map(|file| file.bytes).sum()
}

/// Puts the missing files into `folder`. If another chime is doing the same, waits for it first.
pub fn fetch(folder: &Path, control: TaskControl) -> Result<()> {
    let _lock = LockedFile::acquire_with_timeout(folder, LOCK_TIMEOUT, control.cancel)?;
    for file in missing_files(folder) {
        copy_from_cache(file, folder)?;
    }
    let bytes = missing_files(folder).map(|file| file.bytes).sum();
    if bytes == 0 {
        return Ok(());
    }
    if let Some(variable) = offline_variable() {
        let message = format!("{variable} forbids a download, and the Hugging Face cache has no intact {NAME}");
        let hint = format!("unset {variable}, or set index.modelDir to a copy; search works by keywords meanwhile");
        return Err(Error::new(Code::NoModel, message, hint));
    }

    let hub = env::text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let hub = hub.trim_end_matches('/');
    control.events.inform(&format!("downloading {NAME} ({}) from {}, once", size::format(bytes), redact::urls(hub)));
    control.events.start_step("Downloading", Some(bytes));
    for file in missing_files(folder) {
        let url = format!("{hub}/sentence-transformers/{NAME}/resolve/{REVISION}/{}", file.name);
        let path = folder.join(file.name);
        let temporary = folder.join(format!(".{}.tmp", file.name));
        store::create_folder_for(&path)?;
        let saved = download_and_verify(file, &url, &temporary, control)
            .and_then(|()| fs::rename(&temporary, &path).map_err(|cause| Error::io("write", &path, &cause)));
        let _ = fs::remove_file(&temporary);
        control.cancel.check()?;
        saved?;
    }
    Ok(())
}

/// Returns the variable that forbids the network, if one does. As in `huggingface_hub`, the first that is set decides.
fn offline_variable() -> Option<&'static str> {
    let names = ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"].into_iter();
    let (name, value) = names.filter_map(|name| Some((name, env::text(name)?))).next()?;
    (words::parse_bool(&value) == Some(true)).then_some(name)
}

/// Returns where the Hugging Face cache has a file of the right size, under any revision.
fn cached_path(file: &ModelFile) -> Option<PathBuf> {
    let home = env::home();
    let folder = |name| Some(paths::resolve(Path::new(&env::value(name)?), &env::current_dir().ok()?, home.as_deref()));
    let user_cache = || folder("XDG_CACHE_HOME").or_else(|| Some(home.as_ref()?.join(".cache")));
    let hugging_face = || folder("HF_HOME").or_else(|| Some(user_cache()?.join("huggingface")));
    let cache = folder("HF_HUB_CACHE").or_else(|| Some(hugging_face()?.join("hub")))?;
    let snapshots = cache.join(format!("models--sentence-transformers--{NAME}/snapshots"));
    let revisions = std::iter::once(snapshots.join(REVISION)).chain(paths::sorted_children(&snapshots).ok()?);
    let has_right_size = |path: &PathBuf| path.metadata().is_ok_and(|found| found.len() == file.bytes);
    revisions.map(|revision| revision.join(file.name)).find(has_right_size)
}

/// Copies a file from the cache if it is there and intact. With a copy, clearing that cache does not break searches.
fn copy_from_cache(file: &ModelFile, folder: &Path) -> Result<()> {
    let content = cached_path(file).and_then(|path| text::read_regular_file(&path, file.bytes).ok());
    match content.filter(|content| words::sha256_hex(content) == file.sha256) {
        Some(content) => store::write_private(&folder.join(file.name), &content),
        None => Ok(()),
    }
}

fn download_and_verify(file: &ModelFile, url: &str, temporary: &Path, control: TaskControl) -> Result<()> {
    let download_error = |reason: String| {
        let hint = "try again, or set index.modelDir to a copy of the model; search works by keywords meanwhile";
        Error::new(Code::FetchFailed, format!("cannot download {}: {reason}", redact::urls(url)), hint)
    };
    let write_error = |cause| Error::io("write", temporary, &cause);
    let mut response = follow_redirects(url, control).map_err(download_error)?;
    response.max_body_bytes = file.bytes as usize + (1 << 20);
    let mut output = fs::File::create(temporary).map_err(write_error)?;
    let mut hash = Sha256::new();
    while let Some(piece) = response.next_chunk(control).map_err(|failure| download_error(failure.detail))? {
        output.write_all(&piece).map_err(write_error)?;
        hash.update(&piece);
        control.events.add_bytes(piece.len() as u64);
    }
    if words::hex(&hash.finalize()) != file.sha256 {
        return Err(download_error("what came has the wrong checksum".to_owned()));
    }
    output.sync_all().map_err(write_error)
}

fn follow_redirects(url: &str, control: TaskControl) -> Result<Response, String> {
    let mut url = http::parse_url(url)?;
    for _ in 0..=MAX_REDIRECTS {
        let response = http::get_pinned(&[], &url, Vec::new(), control).map_err(|failure| failure.detail)?;
        match response.redirect_location().and_then(|location| http::redirect_target(&url, &location)) {
            Some(next) => url = next,
            None if response.status == 200 => return Ok(response),
            None => return Err(format!("HTTP {}", response.status)),
        }
    }
    Err(format!("more than {MAX_REDIRECTS} redirects"))
}
