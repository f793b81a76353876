//! Keeps the lifecycle of what `chime run` works with: skills, agents, MCP tools and versions of the plan.
//!
//! Start at `entity.rs`, which has the states and the legal moves. `inventory.rs` finds what the user has written,
//! `offer.rs` gives the states their effect on a task, and `evidence.rs` weighs the uses that it records.
//! `lifecycle.rs` makes every move. The ontology stays empty, and has no effect, until the user asks for it.

pub mod audit;
mod entity;
mod evidence;
pub mod graph;
pub mod inventory;
pub mod lifecycle;
mod offer;
mod store;

pub use self::{
    entity::{Content, Entity, EntityId, Fit, Kind, Move, Origin, Script, State, Use},
    evidence::Evidence,
    offer::Offer,
};
