//! Real ext4 images, and a real Docker engine behind a stand-in `colima`.

mod clean;
mod compact;
mod faults;
mod lone_disk;
mod refusals;
mod rig;
mod schedule;
mod status;

pub use rig::{Rig, keep_mounts_private};
