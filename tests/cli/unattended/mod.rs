//! Tests unattended work (`chime run` and its related commands) against scripted models and real repositories.

mod briefing;
mod cycles;
mod drift;
mod escalation;
mod fixtures;
mod kills;
mod mutations;
mod outages;
mod pairwise;
mod proposals;
mod review;
mod schedule;
mod task_list;
mod testing;
mod trust;
mod verification;
