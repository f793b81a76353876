//! Tests `chime colima` on real ext4 images, and on a real Docker engine behind a fake `colima` program.

mod clean;
mod compact;
mod failures;
mod fixtures;
mod preflight;
mod schedule;
mod standalone_disk;
mod status;

pub use fixtures::{ColimaFixture, keep_mounts_private};
