//! The `chime schedule` commands, which manage the launchd or systemd job that starts `chime run`: `install`, `show`
//! and `remove`.

pub mod install;
pub mod job;
pub mod remove;
pub mod show;
