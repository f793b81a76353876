//! Tests subagents, jobs, missions and the review panel against scripted models.

mod agents;
mod copies;
mod jobs;
mod limits;
mod missions;
mod panel;
pub mod rig;
mod terminal;
mod transactions;
