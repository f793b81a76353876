//! Keeps the disk of a Colima VM small. `docs/colima.md` gives the sequence, and why each step is there.

pub mod clean;
pub mod compact;
pub mod disk;
mod disk_lock;
mod docker;
mod guest;
mod inventory;
mod journal;
mod log;
mod offline;
pub mod plan;
mod preflight;
mod profile;
pub mod recover;
mod restart;
pub mod standalone_disk;
mod status;
mod vm;
mod zero_fill;

pub use self::{
    docker::{DockerImage, Space},
    guest::Usage,
    journal::Journals,
    profile::{OtherDisk, Profile},
    status::{Disk, DiskKind, ProfileStatus, Reclaimable},
    vm::{Runtime, State, Vm},
};
