//! Returns the unused space on a Colima VM's disk to the host. `docs/colima.md` lists the steps and their reasons.
//!
//! Start with `status`, which inspects a profile, and `clean`, which prunes and trims while the VM runs. `compact`
//! stops the VM and swaps in a sparse copy of the disk. It records each phase in a `journal` first, so that `recover`
//! can finish an interrupted run. The `disk` folder reads, copies and swaps image files.
//!
//! This area takes data in and returns data. It may not import `capability`, see a `Context` or print, and it never
//! removes a container or a volume.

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
mod program_output;
pub mod recover;
mod recovery_report;
mod restart;
pub mod standalone_disk;
mod status;
mod vm;
mod zero_fill;

pub use self::{
    docker::{DockerImage, DockerUsage},
    guest::GuestUsage,
    journal::Journals,
    profile::{OtherDisk, Profile},
    recovery_report::Recovery,
    status::{Disk, DiskKind, ProfileStatus, Reclaimable},
    vm::{Runtime, State, Vm},
};
