//! Fetches one revision of the model from the Hugging Face hub. A file gets its name only once its hash is right.

use std::{fs, io::Write, path::Path, time::Duration};

use sha2::{Digest, Sha256};

use super::NAME;
use crate::{
    error::{Code, Error, Result},
    sys::{
        env,
        http::{self, MAX_REDIRECTS, Response},
        redact, size,
        store::{self, Locked},
        task_control::TaskControl,
        words,
    },
};

const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const FILES: &[File] = &[
    File {
        name: "config.json",
        bytes: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    File {
        name: "vocab.txt",
        bytes: 231_508,
        sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    },
    File {
        name: "model.safetensors",
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

pub struct File {
    pub name: &'static str,
    pub bytes: u64,
    sha256: &'static str,
}

pub fn missing(folder: &Path) -> impl Iterator<Item = &'static File> {
    FILES.iter().filter(move |file| !folder.join(file.name).is_file())
}

pub fn fetch(folder: &Path, work: TaskControl) -> Result<()> {
    let _alone = Locked::acquire_within(folder, Duration::from_secs(3600), work.cancel)?;
    let hub = env::text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
    let (hub, bytes) = (hub.trim_end_matches('/'), missing(folder).map(|file| file.bytes).sum());
    work.events.inform(&format!("downloading {NAME} ({}) from {}, once", size::text(bytes), redact::urls(hub)));
    work.events.step("Downloading", Some(bytes));
    for file in missing(folder) {
        let url = format!("{hub}/sentence-transformers/{NAME}/resolve/{REVISION}/{}", file.name);
        let (path, draft) = (folder.join(file.name), folder.join(format!(".{}.tmp", file.name)));
        store::create_folder_for(&path)?;
        let saved = save(file, &url, &draft, work)
            .and_then(|()| fs::rename(&draft, &path).map_err(|cause| Error::io("write", &path, &cause)));
        let _ = fs::remove_file(&draft);
        work.cancel.check().and(saved)?;
    }
    Ok(())
}

fn save(file: &File, url: &str, draft: &Path, work: TaskControl) -> Result<()> {
    let failed = |why: String| {
        let hint = "try again, or set index.modelDir to a copy of the model; search works by keywords meanwhile";
        Error::new(Code::FetchFailed, format!("cannot download {}: {why}", redact::urls(url)), hint)
    };
    let unwritten = |cause| Error::io("write", draft, &cause);
    let mut response = follow(url, work).map_err(failed)?;
    response.most_bytes = file.bytes as usize + (1 << 20);
    let (mut output, mut hash) = (fs::File::create(draft).map_err(unwritten)?, Sha256::new());
    while let Some(piece) = response.next_piece(work).map_err(|failure| failed(failure.detail))? {
        output.write_all(&piece).map_err(unwritten)?;
        hash.update(&piece);
        work.events.moved(piece.len() as u64);
    }
    if words::hex(&hash.finalize()) != file.sha256 {
        return Err(failed("what came has the wrong checksum".to_owned()));
    }
    output.sync_all().map_err(unwritten)
}

fn follow(url: &str, work: TaskControl) -> Result<Response, String> {
    let mut url = http::parse_url(url)?;
    for _ in 0..=MAX_REDIRECTS {
        let response = http::get_from(&[], &url, Vec::new(), work).map_err(|failure| failure.detail)?;
        match response.redirect().and_then(|location| http::redirected(&url, &location)) {
            Some(next) => url = next,
            None if response.status == 200 => return Ok(response),
            None => return Err(format!("HTTP {}", response.status)),
        }
    }
    Err(format!("more than {MAX_REDIRECTS} redirects"))
}
