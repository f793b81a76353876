//! Proposals and reviews between agents.

pub mod handoff;
pub mod ledger;
