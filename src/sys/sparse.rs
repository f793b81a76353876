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
    pub lacks_inodes: bool,
}

pub fn volume_of(path: &Path) -> io::Result<Volume> {
    let volume = statvfs(path)?;
    let bytes = |blocks: u64| blocks.saturating_mul(volume.f_frsize);
    Ok(Volume {
        total_bytes: bytes(volume.f_blocks),
        free_bytes: bytes(volume.f_bavail),
        lacks_inodes: volume.f_files > 0 && volume.f_favail == 0,
    })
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
    let metadata = file.metadata()?;
    let explained = mapped + unwritten_bytes(file, metadata.len());
    // The map itself takes some room.
    Ok(explained + explained / 100 + (256 << 10) >= physical_bytes(&metadata))
}

/// Room that is allocated and was never written, as `mke2fs` leaves for its journal. It is rightly called a hole.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn unwritten_bytes(file: &File, length: u64) -> u64 {
    use std::os::fd::AsRawFd;
    const FS_IOC_FIEMAP: u32 = 0xC020_660B;
    const UNWRITTEN: u32 = 0x800;
    const EXTENTS: usize = 256;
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
    struct Map {
        start: u64,
        length: u64,
        flags: u32,
        mapped: u32,
        room: u32,
        reserved: u32,
        extents: [Extent; EXTENTS],
    }

    let (mut total, mut start) = (0, 0);
    while start < length {
        let extents = [Extent::default(); EXTENTS];
        let mut map =
            Map { start, length: length - start, flags: 0, mapped: 0, room: EXTENTS as u32, reserved: 0, extents };
        // SAFETY: the descriptor is open, and `map` has the layout of `struct fiemap`, with room for as many extents as it says.
        let is_known = unsafe { libc::ioctl(file.as_raw_fd(), FS_IOC_FIEMAP as _, &raw mut map) } == 0;
        let extents = &map.extents[..EXTENTS.min(map.mapped as usize)];
        let Some(last) = extents.last().filter(|last| is_known && last.logical + last.length > start) else { break };
        total += extents.iter().filter(|extent| extent.flags & UNWRITTEN != 0).map(|extent| extent.length).sum::<u64>();
        start = last.logical + last.length;
    }
    total
}

#[cfg(not(target_os = "linux"))]
fn unwritten_bytes(_: &File, _: u64) -> u64 {
    0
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
