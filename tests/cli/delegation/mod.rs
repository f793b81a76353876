//! Tests subagents, jobs, missions and the review panel against scripted models.

mod agents;
mod copies;
pub mod fixtures;
mod jobs;
mod limits;
mod missions;
mod panel;
mod terminal;
mod transactions;
