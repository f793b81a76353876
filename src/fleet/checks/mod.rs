//! Finds a project's gate and runs it. Start at `gate.rs`; `sandboxed.rs` runs a gate for a model.

pub mod dependencies;
mod gate;
mod run;
pub mod sandboxed;

pub use self::{
    gate::{Gate, GateSource, SCAN_BASIS},
    run::{GateOutcome, GateRun},
};
