//! Reads, copies and compares qcow2 images with `qemu-img`.
//!
//! Every path here is absolute, so `qemu-img` cannot mistake one for an option or a protocol.

use std::{
    cell::{Cell, RefCell},
    fs::{self, File},
    path::Path,
    time::Duration,
};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;

use super::{FreeSpace, Image, raw};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, process::Process, sparse, task_control::TaskControl},
};

const SECTOR_BYTES: u64 = 512;
/// The timeout for a copy or a comparison. Their time grows with the disk, so `--timeout` does not apply.
const COPY_TIMEOUT: Duration = Duration::from_secs(24 * 3600);

/// Returns the virtual size that a qcow2 header records, or `None` if `header` is not a qcow2 header.
pub fn logical_bytes(header: &[u8]) -> Option<u64> {
    let after_magic = header.strip_prefix(b"QFI\xFB")?;
    let size_field = after_magic.get(20..)?.first_chunk()?;
    Some(u64::from_be_bytes(*size_field))
}

/// The features that `qemu-img info` reports. A copy keeps some of them, and would lose the rest.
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
    format_specific: FormatSpecific,
}

#[derive(Deserialize)]
struct FormatSpecific {
    data: Qcow2Details,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Qcow2Details {
    compat: Option<String>,
    corrupt: bool,
    data_file: Option<String>,
    bitmaps: Vec<IgnoredAny>,
}

impl Features {
    /// Reads an image's features. Fails if a copy would lose one of them. The VM may be running.
    pub fn of(path: &Path, control: TaskControl) -> Result<Self> {
        let info = qemu_img(control).args(["info", "--force-share", "--output=json", "-f", "qcow2"]).args([path]);
        let output = info.read_stdout(control.cancel).map_err(|error| match error.code {
            Code::MissingProgram => Error::new(
                error.code,
                format!("{} is a qcow2 image, which takes the program qemu-img", path.display()),
                "install it with `brew install qemu`, or as the package qemu-utils",
            ),
            _ => error,
        })?;
        let features: Self = serde_json::from_str(&output).map_err(|cause| {
            Error::new(Code::ProgramFailed, format!("cannot read what qemu-img said: {cause}"), "upgrade qemu-img")
        })?;
        let details = &features.format_specific.data;
        let has_lost_backing = features
            .full_backing_filename
            .as_ref()
            .is_some_and(|name| name.starts_with('/') && !Path::new(name).exists());
        let problems = [
            (has_lost_backing, "has lost its backing file", "put that back; `qemu-img info` names it"),
            (!features.snapshots.is_empty(), "holds snapshots", "delete them with `qemu-img snapshot -d`"),
            (!details.bitmaps.is_empty(), "holds backup bitmaps", "delete them with `qemu-img bitmap --remove`"),
            (features.encrypted, "is encrypted", "trim it from inside the VM"),
            (details.data_file.is_some(), "keeps its data in another file", "trim it from inside the VM"),
            (details.corrupt, "is marked as corrupt", "back it up, then run `qemu-img check`"),
        ];
        match problems.into_iter().find(|(applies, ..)| *applies) {
            Some((_, problem, hint)) => {
                let message = format!("{} {problem}, so a copy cannot take its place", path.display());
                Err(Error::new(Code::UnsupportedDisk, message, hint))
            }
            None => Ok(features),
        }
    }

    /// Returns the arguments that make `qemu-img convert` keep the cluster size, compatibility level and backing file.
    fn creation_options(&self) -> Vec<String> {
        let mut args = vec!["-o".to_owned(), format!("cluster_size={}", self.cluster_size)];
        if let Some(level) = &self.format_specific.data.compat {
            args.extend(["-o".to_owned(), format!("compat={level}")]);
        }
        if let Some(backing_file) = &self.backing_filename {
            args.extend(["-B".to_owned(), backing_file.clone()]);
        }
        if let Some(format) = &self.backing_filename_format {
            args.extend(["-o".to_owned(), format!("backing_fmt={format}")]);
        }
        args
    }
}

fn qemu_img<'a>(control: TaskControl) -> Process<'a> {
    control.process("qemu-img")
}

/// Reads bytes of the disk as the VM sees it. Bytes past its end read as zeros.
pub fn read(image: &Image, offset: u64, length: usize, control: TaskControl) -> Result<Vec<u8>> {
    let size = (length as u64).next_multiple_of(SECTOR_BYTES).min(image.logical_bytes.saturating_sub(offset));
    let mut bytes = Vec::new();
    if size > 0 {
        let scratch =
            tempfile::NamedTempFile::new().map_err(|cause| Error::io("create", "a scratch file".as_ref(), &cause))?;
        let qcow2 = json!({"driver": "qcow2", "file": {"driver": "file", "filename": paths::to_text(&image.path)}});
        let window = json!({"driver": "raw", "offset": offset, "size": size, "file": qcow2});
        qemu_img(control)
            .args(["convert", "-O", "raw", &format!("json:{window}")])
            .args([scratch.path()])
            .read_stdout(control.cancel)?;
        bytes = fs::read(scratch.path()).map_err(|cause| Error::io("read", scratch.path(), &cause))?;
    }
    bytes.resize(length, 0);
    Ok(bytes)
}

/// Copies the image to `to`, which must be an empty file. Stops if the host's free space falls below the reserve.
pub fn copy(image: &Image, to: &Path, control: TaskControl) -> Result<()> {
    let options = Features::of(&image.path, control)?.creation_options();
    control.events.start_step("Copying", Some(image.physical_bytes));

    let reported_bytes = Cell::new(0);
    let space_error = RefCell::new(None);
    // This is polled while `qemu-img` runs, so it also reports the progress.
    let has_space = || {
        let written = to.metadata().map_or(0, |file| sparse::physical_bytes(&file)).max(reported_bytes.get());
        control.events.add_bytes(written - reported_bytes.replace(written));
        let checked = FreeSpace::beside(to).and_then(|free_space| free_space.require(0, "the rest of the copy"));
        *space_error.borrow_mut() = checked.err();
        space_error.borrow().is_none()
    };

    let convert =
        qemu_img(TaskControl { timeout: COPY_TIMEOUT, ..control }).args(["convert", "-f", "qcow2", "-O", "qcow2"]);
    let result = convert.args(options).args([&image.path, to]).run_while(&has_space).read_stdout(control.cancel);
    if let Err(error) = result {
        // The host may have filled up since the last poll.
        if space_error.borrow().is_none() {
            has_space();
        }
        return Err(space_error.take().unwrap_or(error));
    }
    File::open(to).and_then(|file| file.sync_all()).map_err(|cause| Error::io("write", to, &cause))
}

/// Fails unless the VM would see the same bytes in `copy` as in `image`.
pub fn compare(image: &Image, copy: &Path, control: TaskControl) -> Result<()> {
    control.events.start_step("Comparing", None);
    // `qemu-img compare` calls images of two sizes identical, if the difference is zeros.
    let logical_bytes = Image::inspect(copy)?.logical_bytes;
    if logical_bytes != image.logical_bytes {
        return Err(raw::mismatch_error(copy, &format!("its size is {logical_bytes}, not {}", image.logical_bytes)));
    }
    let compare =
        qemu_img(TaskControl { timeout: COPY_TIMEOUT, ..control }).args(["compare", "-f", "qcow2", "-F", "qcow2"]);
    let compare = compare.args([&image.path, copy]).merge_output();
    let command_line = compare.command_line();
    let output = compare.run(control.cancel)?;
    match output.status.and_then(|status| status.code()) {
        Some(0) => Ok(()),
        Some(1) => Err(raw::mismatch_error(copy, String::from_utf8_lossy(&output.stderr_tail).trim())),
        _ => Err(output.to_error(&command_line)),
    }
}
