//! Runs a program in its own process group, with a timeout and a limit on its output.
//!
//! Start with `Process` in `builder.rs`. `run.rs` starts and supervises the child, and `policy.rs` decides what the
//! child may inherit.

mod builder;
pub(super) mod group;
mod output;
mod pipes;
pub mod policy;
mod replace;
mod run;

#[cfg(test)]
pub use self::policy::MODEL_KEY_VARIABLES;
pub(super) use self::run::spawn_error;
pub use self::{
    builder::Process,
    output::Output,
    pipes::OutputCallback,
    policy::{MCP_TOKEN_VARIABLE, exclude_from_path, withhold_variables},
    replace::replace_with,
};
