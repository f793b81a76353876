//! Tests `chime colima` on real ext4 images, and on a real Docker engine behind a fake `colima` program.

mod clean;
mod compact;
mod failures;
mod preflight;
mod rig;
mod schedule;
mod standalone_disk;
mod status;

pub use rig::{Rig, keep_mounts_private};
