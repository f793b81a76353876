//! Runs a project's commands under limits that the operating system enforces.
//!
//! Start with `runner`, which prepares what every command needs and then calls the back end for the platform:
//! `bubblewrap` on Linux or `seatbelt` on macOS. Permission checks happen before this module is called.

mod bubblewrap;
mod caches;
mod environment;
mod job;
mod policy;
mod protected_paths;
mod proxy;
mod runner;
mod scratch;
mod seatbelt;

pub use self::{
    job::{CommandOutput, SandboxOutcome, ShellCommand},
    policy::SandboxPolicy,
    runner::Sandbox,
};
