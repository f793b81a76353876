//! A model that calls chime's commands: the loop, its tools, and the sessions that record it.

pub mod bound;
mod calls;
mod compaction;
mod prompt;
pub mod session;
mod setup;
mod toolbox;
mod turn;

pub use self::{
    setup::{ModelFlags, RunCap, Setup},
    turn::{Agent, Guide, Next, TurnReport, Unguided},
};
