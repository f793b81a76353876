//! Keeps the disk of a Colima VM small. `docs/colima.md` gives the sequence, and why each step is there.

mod claim;
pub mod clean;
pub mod compact;
mod docker;
mod fill;
mod guest;
mod inventory;
mod journal;
mod log;
pub mod lone_disk;
mod offline;
pub mod plan;
mod profile;
pub mod recover;
mod refusals;
mod restart;
mod survey;
mod vm;

pub use self::{
    docker::{DockerImage, Space},
    guest::Usage,
    journal::Journals,
    profile::{OtherDisk, Profile},
    survey::{Disk, DiskKind, Reclaimable, Survey},
    vm::{Runtime, State, Vm},
};
