//! The record of delegated work: jobs, and the missions that they are filed under.

mod job;
mod mission;
mod store;

pub use self::{
    job::{Job, JobSpec, PanelVote, PatchState, PatchStatus, Progress, Question, QuestionKind, State},
    mission::{Closed, Closing, Decision, Link, LinkKind, Mission, MissionState},
    store::{Filter, JobLock, JobStore, MAX_AT_ONCE},
};
use crate::sys::id::Id;

pub type JobId = Id<'J'>;
pub type MissionId = Id<'M'>;
