//! Tests unattended work (`chime run` and its related commands) against scripted models and real repositories.

mod briefing;
mod cycles;
mod drift;
mod engines;
mod escalation;
pub mod fixtures;
mod kills;
mod learning;
mod mutations;
mod ontology;
mod outages;
mod pairwise;
mod proposals;
mod review;
mod schedule;
mod task_list;
mod testing;
mod trust;
mod verification;
