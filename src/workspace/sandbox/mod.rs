//! Runs a project's commands under limits that the operating system enforces.
//!
//! Start with `runner`, which prepares what every command needs and then calls the back end for the platform:
//! `bubblewrap` on Linux or `seatbelt` on macOS. Permission checks happen before this module is called.
//! `background` keeps commands running while a session goes on.

mod background;
mod bubblewrap;
mod caches;
mod environment;
mod job;
mod mount_watch;
mod mounts;
mod policy;
mod protected_paths;
mod proxy;
mod runner;
mod scratch;
mod seatbelt;
mod tool_settings;

pub use self::{
    background::{BackgroundCommands, BackgroundId, BackgroundState, BackgroundStatus},
    job::{CommandOutput, Observer, SandboxOutcome, SearchPath, ShellCommand},
    policy::SandboxPolicy,
    runner::Sandbox,
};

/// What to do if no sandbox can start.
pub const SETUP_HINT: &str = if cfg!(target_os = "macos") {
    "start chime from a terminal, as no sandbox can start inside another"
} else {
    "install bubblewrap, and let it make user namespaces, which AppArmor or a container may forbid"
};
