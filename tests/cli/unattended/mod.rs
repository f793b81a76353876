//! `chime run` and all around it, against scripted models and real repositories.

mod briefing;
mod climbing;
mod kills;
mod list;
mod mutations;
mod outages;
mod pairs;
mod proposals;
mod rig;
mod schedule;
mod verification;
