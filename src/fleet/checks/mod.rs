//! Finds a project's gate and runs it. Start at `gate.rs`; `sandboxed.rs` runs a gate for a model.

mod dependencies;
mod gate;
mod run;
pub mod sandboxed;
mod steps;

pub use self::{
    gate::{Gate, GateSource, SCAN_BASIS},
    run::{GateOutcome, GateRun},
    steps::StepRunner,
};
