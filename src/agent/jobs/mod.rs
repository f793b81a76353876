//! Stores delegated work: jobs, and the missions that they are filed under.
//!
//! `job.rs` and `mission.rs` define the records, and `store.rs` saves and locks them. Nothing here runs a job;
//! `agent/delegation` does that.

mod job;
mod mission;
mod store;

pub use self::{
    job::{Job, JobSpec, PanelVote, PatchState, PatchStatus, Progress, Question, QuestionKind, State},
    mission::{Closed, Decision, Link, LinkKind, Mission, MissionOutcome, MissionState},
    store::{JobFilter, JobLock, JobStore, MAX_AT_ONCE},
};
use crate::sys::id::Id;

pub type JobId = Id<'J'>;
pub type MissionId = Id<'M'>;
