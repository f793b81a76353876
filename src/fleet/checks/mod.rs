//! Finds a project's gate and runs it. Start at `gate.rs`; `sandboxed.rs` runs a gate for a model, and
//! `test_report.rs` judges a change by two runs of the tests.

mod dependencies;
mod gate;
mod run;
pub mod sandboxed;
mod steps;
mod test_output;
mod test_report;

pub use self::{
    dependencies::missing_in_output,
    gate::{Gate, GateSource, SCAN_BASIS},
    run::{GateOutcome, GateRun},
    steps::StepRunner,
    test_output::{TEST_VARIABLES, TestRun},
    test_report::{ChangedText, NO_TESTS, TestsReport, TestsResult},
};
