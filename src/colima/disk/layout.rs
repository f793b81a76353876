//! Reads partition tables and superblocks, to identify an image and check the state of its file systems.
//!
//! They never decide which blocks to copy.

use std::path::Path;

use crate::{
    error::{Code, Error, Result},
    sys::words,
};

const MAX_GPT_TABLE_BYTES: u64 = 1 << 20;
const MAX_PARTITIONS: usize = 128;
const GPT_PROTECTIVE_TYPE: u8 = 0xEE;
const BTRFS_MAGIC_OFFSET: usize = 0x10040;
const EXT4_MAGIC: u64 = 0xEF53;
const EXT4_STATE_CLEAN: u64 = 0x1;
const EXT4_STATE_ERRORS: u64 = 0x2;
const EXT4_INCOMPAT_RECOVER: u64 = 0x4;

/// A function that reads from the disk at an offset, for a length. Bytes past the end read as zeros.
type Reader<'a> = &'a dyn Fn(u64, usize) -> Result<Vec<u8>>;

/// A file system that was found in an image.
#[derive(Debug, PartialEq)]
pub enum Filesystem {
    Ext4 {
        uuid: String,
        is_unmounted: bool,
        has_errors: bool,
    },
    /// XFS or btrfs, whose superblocks do not say whether they are mounted.
    Other,
}

impl Filesystem {
    /// Identifies the file system that begins at byte `start`, if there is one.
    fn at(start: u64, read: Reader) -> Result<Option<Self>> {
        let head = read(start, BTRFS_MAGIC_OFFSET + 8)?;
        let superblock = &head[1024..];
        if le_integer(superblock, 0x38, 2) != EXT4_MAGIC {
            let is_xfs_or_btrfs = head.starts_with(b"XFSB") || head.ends_with(b"_BHRfS_M");
            return Ok(is_xfs_or_btrfs.then_some(Self::Other));
        }
        let state = le_integer(superblock, 0x3A, 2);
        let needs_recovery = le_integer(superblock, 0x60, 4) & EXT4_INCOMPAT_RECOVER != 0;
        let uuid = &superblock[0x68..0x78];
        let uuid_groups = [&uuid[..4], &uuid[4..6], &uuid[6..8], &uuid[8..10], &uuid[10..]];
        Ok(Some(Self::Ext4 {
            uuid: uuid_groups.map(words::hex).join("-"),
            is_unmounted: state & EXT4_STATE_CLEAN != 0 && !needs_recovery,
            has_errors: state & EXT4_STATE_ERRORS != 0,
        }))
    }

    pub fn has_uuid(&self, wanted: &str) -> bool {
        matches!(self, Self::Ext4 { uuid, .. } if uuid.eq_ignore_ascii_case(wanted))
    }

    pub fn require_no_errors(&self, disk: &Path) -> Result<()> {
        match self {
            Self::Ext4 { has_errors: true, .. } => Err(Error::new(
                Code::UncleanFilesystem,
                format!("the file system on {} has recorded errors", disk.display()),
                "back up your volumes, then repair it with e2fsck while it is unmounted",
            )),
            _ => Ok(()),
        }
    }

    pub fn require_clean(&self, disk: &Path) -> Result<()> {
        self.require_no_errors(disk)?;
        match self {
            Self::Ext4 { is_unmounted: false, .. } => Err(Error::new(
                Code::UncleanFilesystem,
                format!("the file system on {} is mounted, or was not unmounted cleanly", disk.display()),
                "start its VM, stop it normally, and try again",
            )),
            _ => Ok(()),
        }
    }
}

/// Returns the file systems in the partitions of an MBR or GPT table, or the one that fills a disk with no table.
pub fn filesystems(read: Reader) -> Result<Vec<Filesystem>> {
    let head = read(0, 8192)?;
    let entries = || head[446..510].chunks_exact(16).filter(|entry| entry[4] != 0);
    let starts = if head[510..512] != [0x55, 0xAA] {
        vec![0]
    } else if entries().any(|entry| entry[4] == GPT_PROTECTIVE_TYPE) {
        gpt_starts(&head, read)?
    } else {
        entries().map(|entry| le_integer(entry, 8, 4) * 512).collect()
    };
    starts.into_iter().filter_map(|start| Filesystem::at(start, read).transpose()).collect()
}

/// Returns the byte offset of each partition in a GPT table. The list is empty if the header is not valid.
fn gpt_starts(head: &[u8], read: Reader) -> Result<Vec<u64>> {
    let Some(sector_bytes) = [512, 4096].into_iter().find(|size| head[*size..].starts_with(b"EFI PART")) else {
        return Ok(Vec::new());
    };
    let header = &head[sector_bytes..];
    let entry_count = le_integer(header, 80, 4);
    let entry_bytes = le_integer(header, 84, 4);
    if entry_bytes < 128 || entry_count * entry_bytes > MAX_GPT_TABLE_BYTES {
        return Ok(Vec::new());
    }

    let offset_of = |sector: u64| sector.saturating_mul(sector_bytes as u64);
    let table = read(offset_of(le_integer(header, 72, 8)), (entry_count * entry_bytes) as usize)?;
    let used = table.chunks_exact(entry_bytes as usize).filter(|entry| entry[..16] != [0; 16]);
    Ok(used.take(MAX_PARTITIONS).map(|entry| offset_of(le_integer(entry, 32, 8))).collect())
}

/// Reads a little-endian integer of `length` bytes.
fn le_integer(bytes: &[u8], offset: usize, length: usize) -> u64 {
    bytes[offset..offset + length].iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte))
}
