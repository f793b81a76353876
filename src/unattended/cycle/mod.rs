//! Runs one cycle of unattended work. Start reading at `run.rs`, which calls the phases in order.
//! `series.rs` holds the run lock and the loop that repeats cycles.
//!
//! A cycle may be killed at any point. Each result is stored before its task is ticked or its output is published,
//! and both of those steps are safe to repeat.

mod act;
mod author;
mod check_coverage;
mod check_startup;
mod checked_patch;
mod clones;
mod disk_full;
mod first_read;
mod housekeeping;
mod linked_dependencies;
mod missing_dependency;
mod patch_account;
mod phase;
mod plan;
mod proposal;
mod publish;
mod report;
pub(super) mod research;
mod retry_backend;
mod run;
mod series;
mod state;
mod task_run;
mod testing;
mod verify;
mod witness;
mod witness_choice;

pub(super) use self::{
    author::{AgentEnvironment, AttemptError, MODEL_CACHES},
    clones::TaskClones,
    verify::{require_sandbox, run_sandboxed},
    witness_choice::other_model,
};
pub use self::{
    check_coverage::gate_warnings,
    clones::repository_of,
    phase::TimedPhase,
    plan::{PlannedTask, escalation_policy},
    report::{CycleMetrics, CycleReport, count_outcomes, summarise_outcomes},
    run::preview,
    series::{acquire_run_lock, run_series},
    state::CycleOptions,
};
