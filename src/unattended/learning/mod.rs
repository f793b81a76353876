//! Turns the record of `chime run` into suggestions: skills, tasks, notes and versions of the plan.
//!
//! `schedule.rs` decides what a cycle runs, and keeps the log. `fragmentation.rs` finds like tasks that go wrong alike,
//! `skill_draft.rs` drafts a skill for them, and `examples.rs` tries it. The three engines have a file each.
//!
//! No model here has a tool that changes anything. Its reply is parsed, bounded and queued for the user.

mod curiosity;
mod discovery;
mod examples;
pub mod fragmentation;
mod input;
mod learner;
mod reflection;
mod reply;
mod schedule;
mod skill_draft;

pub use self::{
    learner::{Learner, prompt_path},
    schedule::{Activity, Run, RunOutcome},
};
