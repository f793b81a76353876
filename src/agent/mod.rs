//! A model that calls chime's commands: the loop, its tools, and the sessions that record it.

mod calls;
pub mod chat;
pub mod coder;
mod compaction;
pub mod definition;
pub mod delegation;
mod edits;
pub mod instructions;
pub mod jobs;
mod options;
mod parent_turn;
mod prompt;
pub mod session;
mod setup;
mod slash_command;
pub mod state;
mod tools;
pub mod truncate;
mod turn;

pub use self::{
    edits::EditPolicy,
    options::{AgentOptions, SessionChoice},
    parent_turn::{CurrentTurn, ParentTurn},
    setup::{ModelFlags, ModelSetup, RunCap},
    turn::{Agent, DefaultPolicy, Next, TurnPolicy, TurnReport},
};
