//! The record of delegated work: jobs, and the missions that they are filed under.

mod job;
mod mission;
mod store;

pub use self::{
    job::{Ballot, Brief, Handback, Job, PatchState, Progress, Question, QuestionKind, State},
    mission::{Closed, Closing, Decision, Link, LinkKind, Mission, MissionState},
    store::{Claim, Filter, MAX_AT_ONCE, Records},
};
use crate::sys::id::Id;

pub type JobId = Id<'J'>;
pub type MissionId = Id<'M'>;
