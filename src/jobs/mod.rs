//! The record of delegated work: jobs, and the missions that they are filed under.

mod id;
mod job;
mod mission;
mod records;

pub use self::{
    id::{JobId, MissionId},
    job::{Ballot, Brief, Handback, Job, PatchState, Progress, Question, QuestionKind, State},
    mission::{Closing, Decision, Link, LinkKind, Mission, MissionState},
    records::{Claim, Filter, MAX_AT_ONCE, Records},
};
