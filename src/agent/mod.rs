//! A model that calls chime's commands: the loop, its tools, and the sessions that record it.

pub mod bound;
mod calls;
mod compaction;
pub mod definition;
mod edits;
pub mod instructions;
mod prompt;
pub mod session;
mod setup;
mod sponsor;
mod toolbox;
mod turn;

pub use self::{
    edits::Edits,
    setup::{ModelFlags, RunCap, Setup},
    sponsor::{Sponsor, Sponsorship},
    toolbox::ASK_PARENT,
    turn::{Agent, Guide, Next, TurnReport, Unguided},
};
