//! Files with holes, and the room on the disk that holds them.

use std::{
    fs::{File, Metadata},
    io,
    ops::Range,
    os::unix::fs::MetadataExt,
    path::Path,
};

use rustix::{
    fs::{SeekFrom, XattrFlags, fgetxattr, flistxattr, fsetxattr, seek, statvfs},
    io::Errno,
};

const MAX_ATTRIBUTE_BYTES: usize = 64 << 10;

/// The room that a file takes, which is less than its length where it has holes.
pub fn physical_bytes(file: &Metadata) -> u64 {
    file.blocks() * 512
}

pub struct Volume {
    pub total_bytes: u64,
    /// What someone other than root may still write.
    pub free_bytes: u64,
}

pub fn volume_of(path: &Path) -> io::Result<Volume> {
    let volume = statvfs(path)?;
    let bytes = |blocks: u64| blocks.saturating_mul(volume.f_frsize);
    Ok(Volume { total_bytes: bytes(volume.f_blocks), free_bytes: bytes(volume.f_bavail) })
}

/// The first stretch from `offset` on that is not a hole. Where the file system cannot tell, that is all the rest.
pub fn next_data(file: &File, offset: u64) -> io::Result<Option<Range<u64>>> {
    let length = file.metadata()?.len();
    // macOS finds no hole at the end of a file, and from inside data would skip to the next stretch.
    let end_from = |start| seek(file, SeekFrom::Hole(start)).unwrap_or(length);
    let stretch = match end_from(offset) {
        end if end > offset => offset..end,
        _ => match seek(file, SeekFrom::Data(offset)) {
            Ok(start) => start..end_from(start),
            Err(Errno::NXIO) => return Ok(None),
            Err(_) => offset..length,
        },
    };
    let is_sound = stretch.start >= offset && !stretch.is_empty();
    Ok(Some(if is_sound { stretch } else { offset..length }).filter(|stretch| !stretch.is_empty()))
}

/// Whether the stretches of data add up to the room that the file takes. APFS and ZFS have called data a hole.
pub fn has_whole_map(file: &File) -> io::Result<bool> {
    let (mut mapped, mut offset) = (0, 0);
    while let Some(data) = next_data(file, offset)? {
        (mapped, offset) = (mapped + (data.end - data.start), data.end);
    }
    // The map itself takes some room.
    Ok(mapped + mapped / 100 + (256 << 10) >= physical_bytes(&file.metadata()?))
}

/// Gives back the room of whole blocks, which then read as zeros.
#[cfg(not(target_os = "macos"))]
pub fn punch(file: &File, blocks: Range<u64>) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
    Ok(fallocate(file, flags, blocks.start, blocks.end - blocks.start)?)
}

/// Gives back the room of whole blocks, which then read as zeros.
#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
pub fn punch(file: &File, blocks: Range<u64>) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let (fp_offset, fp_length) = (blocks.start.cast_signed(), (blocks.end - blocks.start).cast_signed());
    let hole = libc::fpunchhole_t { fp_flags: 0, reserved: 0, fp_offset, fp_length };
    // SAFETY: the descriptor is open, and F_PUNCHHOLE only reads the structure, which outlives the call.
    match unsafe { libc::fcntl(file.as_raw_fd(), libc::F_PUNCHHOLE, &raw const hole) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Asks that reads and writes go to the device and not to memory. They must then be of whole, aligned blocks.
pub fn bypass_cache(file: &File) -> io::Result<()> {
    #[cfg(target_os = "macos")]
    return Ok(rustix::fs::fcntl_nocache(file, true)?);
    #[cfg(not(target_os = "macos"))]
    Ok(rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::DIRECT)?)
}

/// Such as a backup exclusion, an access list or a security label. Gives the names of those that would not copy.
pub fn copy_attributes(from: &File, to: &File) -> Vec<String> {
    let (mut names, mut value) = (vec![0_u8; MAX_ATTRIBUTE_BYTES], vec![0_u8; MAX_ATTRIBUTE_BYTES]);
    let length = flistxattr(from, &mut names[..]).unwrap_or(0);
    let mut copy = |name: &[u8]| {
        let length = fgetxattr(from, name, &mut value[..])?;
        fsetxattr(to, name, &value[..length], XattrFlags::empty())
    };
    let failed = names[..length].split(|byte| *byte == 0).filter(|name| !name.is_empty() && copy(name).is_err());
    failed.map(|name| String::from_utf8_lossy(name).into_owned()).collect()
}
