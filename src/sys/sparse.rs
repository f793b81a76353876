//! Inspects sparse files, punches holes in them, and measures the free space of their volume.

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

/// Returns the space that a file takes on disk, which is less than its length if it has holes.
pub fn physical_bytes(metadata: &Metadata) -> u64 {
    metadata.blocks() * 512
}

/// The size and free space of a file system.
pub struct Volume {
    pub total_bytes: u64,
    /// The space that is available to users other than root.
    pub free_bytes: u64,
    pub is_out_of_inodes: bool,
}

/// Measures the file system that holds `path`.
pub fn volume_of(path: &Path) -> io::Result<Volume> {
    let volume = statvfs(path)?;
    let bytes = |blocks: u64| blocks.saturating_mul(volume.f_frsize);
    Ok(Volume {
        total_bytes: bytes(volume.f_blocks),
        free_bytes: bytes(volume.f_bavail),
        is_out_of_inodes: volume.f_files > 0 && volume.f_favail == 0,
    })
}

/// Returns the first range at or after `offset` that is not a hole. If the file system cannot tell, returns the rest of
/// the file.
pub fn next_data_range(file: &File, offset: u64) -> io::Result<Option<Range<u64>>> {
    let length = file.metadata()?.len();
    // macOS finds no hole at the end of a file. It also skips to the next range if asked for data from inside one, so
    // the hole is looked for first.
    let next_hole = |start| seek(file, SeekFrom::Hole(start)).unwrap_or(length);
    let first_hole = next_hole(offset);
    let reported = if first_hole > offset {
        offset..first_hole
    } else {
        match seek(file, SeekFrom::Data(offset)) {
            Ok(start) => start..next_hole(start),
            Err(Errno::NXIO) => return Ok(None),
            Err(_) => offset..length,
        }
    };

    let is_plausible = reported.start >= offset && !reported.is_empty();
    let range = if is_plausible { reported } else { offset..length };
    Ok(if range.is_empty() { None } else { Some(range) })
}

/// Returns whether the file's data ranges add up to its size on disk. APFS and ZFS have reported data as holes.
pub fn has_reliable_hole_map(file: &File) -> io::Result<bool> {
    let mut data_bytes = 0;
    let mut offset = 0;
    while let Some(range) = next_data_range(file, offset)? {
        data_bytes += range.end - range.start;
        offset = range.end;
    }

    let metadata = file.metadata()?;
    let explained_bytes = data_bytes + unwritten_bytes(file, metadata.len());
    // The file system's own map of the extents takes some space too.
    let allowance = explained_bytes / 100 + (256 << 10);
    Ok(explained_bytes + allowance >= physical_bytes(&metadata))
}

/// Returns the space that is allocated but was never written, such as the journal that `mke2fs` leaves. The file system
/// is right to report that space as a hole.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn unwritten_bytes(file: &File, length: u64) -> u64 {
    use std::os::fd::AsRawFd;
    const FS_IOC_FIEMAP: u32 = 0xC020_660B;
    const FIEMAP_EXTENT_UNWRITTEN: u32 = 0x800;
    const MAX_EXTENTS: usize = 256;

    #[derive(Clone, Copy, Default)]
    #[repr(C)]
    struct Extent {
        logical: u64,
        physical: u64,
        length: u64,
        reserved64: [u64; 2],
        flags: u32,
        reserved: [u32; 3],
    }

    #[repr(C)]
    struct Fiemap {
        start: u64,
        length: u64,
        flags: u32,
        mapped_extents: u32,
        extent_count: u32,
        reserved: u32,
        extents: [Extent; MAX_EXTENTS],
    }

    let mut total = 0;
    let mut start = 0;
    while start < length {
        let mut map = Fiemap {
            start,
            length: length - start,
            flags: 0,
            mapped_extents: 0,
            extent_count: MAX_EXTENTS as u32,
            reserved: 0,
            extents: [Extent::default(); MAX_EXTENTS],
        };
        // SAFETY: the descriptor is open, and `map` has the layout of `struct fiemap`, with space for `extent_count`
        // extents.
        if unsafe { libc::ioctl(file.as_raw_fd(), FS_IOC_FIEMAP as _, &raw mut map) } != 0 {
            break;
        }

        let extents = &map.extents[..MAX_EXTENTS.min(map.mapped_extents as usize)];
        let Some(last) = extents.last() else { break };
        let end = last.logical + last.length;
        if end <= start {
            break;
        }
        let unwritten = extents.iter().filter(|extent| extent.flags & FIEMAP_EXTENT_UNWRITTEN != 0);
        total += unwritten.map(|extent| extent.length).sum::<u64>();
        start = end;
    }
    total
}

#[cfg(not(target_os = "linux"))]
fn unwritten_bytes(_: &File, _: u64) -> u64 {
    0
}

/// Deallocates a byte range of whole blocks, which then reads as zeros.
#[cfg(not(target_os = "macos"))]
pub fn punch_hole(file: &File, blocks: Range<u64>) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
    Ok(fallocate(file, flags, blocks.start, blocks.end - blocks.start)?)
}

/// Deallocates a byte range of whole blocks, which then reads as zeros.
#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
pub fn punch_hole(file: &File, blocks: Range<u64>) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let fp_offset = blocks.start.cast_signed();
    let fp_length = (blocks.end - blocks.start).cast_signed();
    let hole = libc::fpunchhole_t { fp_flags: 0, reserved: 0, fp_offset, fp_length };
    // SAFETY: the descriptor is open, and F_PUNCHHOLE only reads the structure, which outlives the call.
    match unsafe { libc::fcntl(file.as_raw_fd(), libc::F_PUNCHHOLE, &raw const hole) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Makes reads and writes bypass the page cache. They must then cover whole, aligned blocks.
pub fn bypass_cache(file: &File) -> io::Result<()> {
    #[cfg(target_os = "macos")]
    return Ok(rustix::fs::fcntl_nocache(file, true)?);
    #[cfg(not(target_os = "macos"))]
    Ok(rustix::fs::fcntl_setfl(file, rustix::fs::OFlags::DIRECT)?)
}

/// Copies extended attributes, such as a backup exclusion, an access list or a security label. Returns the names of
/// those that could not be copied.
pub fn copy_extended_attributes(from: &File, to: &File) -> Vec<String> {
    let mut names = vec![0_u8; MAX_ATTRIBUTE_BYTES];
    let names_length = flistxattr(from, &mut names[..]).unwrap_or(0);

    let mut value = vec![0_u8; MAX_ATTRIBUTE_BYTES];
    let mut copy = |name: &[u8]| {
        let length = fgetxattr(from, name, &mut value[..])?;
        fsetxattr(to, name, &value[..length], XattrFlags::empty())
    };
    let mut failed = Vec::new();
    for name in names[..names_length].split(|byte| *byte == 0) {
        if !name.is_empty() && copy(name).is_err() {
            failed.push(String::from_utf8_lossy(name).into_owned());
        }
    }
    failed
}
