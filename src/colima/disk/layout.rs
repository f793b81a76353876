//! Partition tables and superblocks. They prove what a file is, and never decide which blocks to copy.

use std::{fmt::Write, path::Path};

use crate::error::{Code, Error, Result};

const MAX_GPT_TABLE_BYTES: u64 = 1 << 20;
const MAX_PARTITIONS: usize = 128;
const GPT_PROTECTIVE_TYPE: u8 = 0xEE;
const BTRFS_MAGIC_AT: usize = 0x10040;

/// Gives so many bytes from an offset, with zeros past the end.
type Reader<'a> = &'a dyn Fn(u64, usize) -> Result<Vec<u8>>;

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
    fn at(start: u64, read: Reader) -> Result<Option<Self>> {
        let head = read(start, BTRFS_MAGIC_AT + 8)?;
        let superblock = &head[1024..];
        if number(superblock, 0x38, 2) != 0xEF53 {
            return Ok((head.starts_with(b"XFSB") || head.ends_with(b"_BHRfS_M")).then_some(Self::Other));
        }
        let (state, needs_recovery) = (number(superblock, 0x3A, 2), number(superblock, 0x60, 4) & 0x4 != 0);
        let uuid = superblock[0x68..0x78].iter().enumerate().fold(String::new(), |mut text, (at, byte)| {
            let _ = write!(text, "{}{byte:02x}", if [4, 6, 8, 10].contains(&at) { "-" } else { "" });
            text
        });
        Ok(Some(Self::Ext4 { uuid, is_unmounted: state & 0x1 != 0 && !needs_recovery, has_errors: state & 0x2 != 0 }))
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

/// Those in the partitions of an MBR or GPT table, or the one that fills a disk without a table.
pub fn filesystems(read: Reader) -> Result<Vec<Filesystem>> {
    let head = read(0, 8192)?;
    let entries = || head[446..510].chunks_exact(16).filter(|entry| entry[4] != 0);
    let starts = if head[510..512] != [0x55, 0xAA] {
        vec![0]
    } else if entries().any(|entry| entry[4] == GPT_PROTECTIVE_TYPE) {
        gpt_starts(&head, read)?
    } else {
        entries().map(|entry| number(entry, 8, 4) * 512).collect()
    };
    starts.into_iter().filter_map(|start| Filesystem::at(start, read).transpose()).collect()
}

fn gpt_starts(head: &[u8], read: Reader) -> Result<Vec<u64>> {
    let Some(sector) = [512, 4096].into_iter().find(|sector| head[*sector..].starts_with(b"EFI PART")) else {
        return Ok(Vec::new());
    };
    let (header, offset_of) = (&head[sector..], |sectors: u64| sectors.saturating_mul(sector as u64));
    let (count, entry_bytes) = (number(header, 80, 4), number(header, 84, 4));
    if entry_bytes < 128 || count * entry_bytes > MAX_GPT_TABLE_BYTES {
        return Ok(Vec::new());
    }
    let table = read(offset_of(number(header, 72, 8)), (count * entry_bytes) as usize)?;
    let used = table.chunks_exact(entry_bytes as usize).filter(|entry| entry[..16] != [0; 16]);
    Ok(used.take(MAX_PARTITIONS).map(|entry| offset_of(number(entry, 32, 8))).collect())
}

fn number(bytes: &[u8], at: usize, length: usize) -> u64 {
    bytes[at..at + length].iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}
