//! qcow2 images, through `qemu-img`. Every path here is absolute, so none reads as an option or a protocol.

use std::{
    cell::{Cell, RefCell},
    fs::{self, File},
    path::Path,
};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use super::{FreeSpace, Image, raw};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, process::Process, sparse, task_control::TaskControl},
};

const SECTOR: u64 = 512;
/// A copy takes as long as the disk is large, so the limit for one program does not apply.
const LONGEST_COPY: std::time::Duration = std::time::Duration::from_secs(24 * 3600);

pub fn logical_bytes(header: &[u8]) -> Option<u64> {
    Some(u64::from_be_bytes(*header.strip_prefix(b"QFI\xFB")?.get(20..)?.first_chunk()?))
}

/// What `qemu-img info` says, of which a copy keeps some and would lose the rest.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Features {
    cluster_size: u64,
    backing_filename: Option<String>,
    full_backing_filename: Option<String>,
    backing_filename_format: Option<String>,
    #[serde(default)]
    encrypted: bool,
    #[serde(default)]
    snapshots: Vec<IgnoredAny>,
    format_specific: Specific,
}

#[derive(Deserialize)]
struct Specific {
    data: Details,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Details {
    compat: Option<String>,
    corrupt: bool,
    data_file: Option<String>,
    bitmaps: Vec<IgnoredAny>,
}

impl Features {
    /// Fails for an image of which a copy would lose something. The VM may be running.
    pub fn of(path: &Path, work: TaskControl) -> Result<Self> {
        let info = qemu_img(work).args(["info", "--force-share", "--output=json", "-f", "qcow2"]).args([path]);
        let said = info.text(work.cancel).map_err(|error| match error.code {
            Code::MissingProgram => Error::new(
                error.code,
                format!("{} is a qcow2 image, which takes the program qemu-img", path.display()),
                "install it with `brew install qemu`, or as the package qemu-utils",
            ),
            _ => error,
        })?;
        let features: Self = serde_json::from_str(&said).map_err(|cause| {
            Error::new(Code::ProgramFailed, format!("cannot read what qemu-img said: {cause}"), "upgrade qemu-img")
        })?;
        let details = &features.format_specific.data;
        let has_lost_backing = features
            .full_backing_filename
            .as_ref()
            .is_some_and(|name| name.starts_with('/') && !Path::new(name).exists());
        let losses = [
            (has_lost_backing, "has lost its backing file", "put that back; `qemu-img info` names it"),
            (!features.snapshots.is_empty(), "holds snapshots", "delete them with `qemu-img snapshot -d`"),
            (!details.bitmaps.is_empty(), "holds backup bitmaps", "delete them with `qemu-img bitmap --remove`"),
            (features.encrypted, "is encrypted", "trim it from inside the VM"),
            (details.data_file.is_some(), "keeps its data in another file", "trim it from inside the VM"),
            (details.corrupt, "is marked as corrupt", "back it up, then run `qemu-img check`"),
        ];
        match losses.into_iter().find(|(applies, ..)| *applies) {
            Some((_, fact, hint)) => {
                let message = format!("{} {fact}, so a copy cannot take its place", path.display());
                Err(Error::new(Code::UnsupportedDisk, message, hint))
            }
            None => Ok(features),
        }
    }

    fn creation_options(&self) -> Vec<String> {
        let options = [
            ("-o", Some(format!("cluster_size={}", self.cluster_size))),
            ("-o", self.format_specific.data.compat.as_ref().map(|level| format!("compat={level}"))),
            ("-B", self.backing_filename.clone()),
            ("-o", self.backing_filename_format.as_ref().map(|format| format!("backing_fmt={format}"))),
        ];
        options.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }
}

fn qemu_img<'a>(work: TaskControl) -> Process<'a> {
    work.program("qemu-img")
}

/// Bytes of the disk that the VM sees, with zeros past its end.
pub fn read(image: &Image, offset: u64, length: usize, work: TaskControl) -> Result<Vec<u8>> {
    let size = (length as u64).next_multiple_of(SECTOR).min(image.logical_bytes.saturating_sub(offset));
    let mut bytes = Vec::new();
    if size > 0 {
        let scratch =
            tempfile::NamedTempFile::new().map_err(|cause| Error::io("create", "a scratch file".as_ref(), &cause))?;
        let qcow2 = json!({"driver": "qcow2", "file": {"driver": "file", "filename": paths::text(&image.path)}});
        let window = json!({"driver": "raw", "offset": offset, "size": size, "file": qcow2});
        qemu_img(work)
            .args(["convert", "-O", "raw", &format!("json:{window}")])
            .args([scratch.path()])
            .text(work.cancel)?;
        bytes = fs::read(scratch.path()).map_err(|cause| Error::io("read", scratch.path(), &cause))?;
    }
    bytes.resize(length, 0);
    Ok(bytes)
}

/// `to` is an empty file.
pub fn copy(image: &Image, to: &Path, work: TaskControl) -> Result<()> {
    let options = Features::of(&image.path, work)?.creation_options();
    work.events.step("Copying", Some(image.physical_bytes));
    let (reported, shortage) = (Cell::new(0), RefCell::new(None));
    let has_room = || {
        let written = to.metadata().map_or(0, |file| sparse::physical_bytes(&file)).max(reported.get());
        work.events.moved(written - reported.replace(written));
        *shortage.borrow_mut() = FreeSpace::beside(to).and_then(|room| room.require(0, "the rest of the copy")).err();
        shortage.borrow().is_none()
    };
    let convert =
        qemu_img(TaskControl { timeout: LONGEST_COPY, ..work }).args(["convert", "-f", "qcow2", "-O", "qcow2"]);
    let result = convert.args(options).args([&image.path, to]).watched(&has_room).text(work.cancel);
    if result.is_err() && (shortage.borrow().is_some() || !has_room()) {
        return shortage.take().map_or(result.map(drop), Err);
    }
    result?;
    File::open(to).and_then(|file| file.sync_all()).map_err(|cause| Error::io("write", to, &cause))
}

pub fn compare(image: &Image, copy: &Path, work: TaskControl) -> Result<()> {
    work.events.step("Comparing", None);
    // `qemu-img compare` calls images of two sizes identical, if the difference is zeros.
    let logical_bytes = Image::inspect(copy)?.logical_bytes;
    if logical_bytes != image.logical_bytes {
        return Err(raw::differs(copy, &format!("its size is {logical_bytes}, not {}", image.logical_bytes)));
    }
    let compare =
        qemu_img(TaskControl { timeout: LONGEST_COPY, ..work }).args(["compare", "-f", "qcow2", "-F", "qcow2"]);
    let compare = compare.args([&image.path, copy]).merged();
    let line = compare.command_line();
    let output = compare.run(work.cancel)?;
    match output.status.and_then(|status| status.code()) {
        Some(0) => Ok(()),
        Some(1) => Err(raw::differs(copy, String::from_utf8_lossy(&output.tail).trim())),
        _ => Err(output.failure(&line)),
    }
}
