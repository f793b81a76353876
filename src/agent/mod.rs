//! Runs agents: models that work by calling chime's commands as tools.
//!
//! Start reading at `turn.rs`, which has the agent and the report of a turn. `tool_loop.rs` calls the model and runs
//! its tool calls until it answers, `tools/` turns commands into tools, and `session/` saves the conversation.
//! `chat/` is the interactive prompt, and `coder/` adds what `chime code` needs. `definition/`, `delegation/` and
//! `jobs/` define, run and record subagents. `instructions/` and `extensions/` load what users write for an agent.
//!
//! This area may not import `cli`, `commands` or `unattended`. It finds commands in the catalog, and leaves each
//! provider's protocol to `llm`.

mod calls;
pub mod chat;
pub mod coder;
mod compaction;
pub mod definition;
pub mod delegation;
mod environment;
pub mod extensions;
mod go_on;
mod input;
pub mod instructions;
pub mod jobs;
mod mentions;
mod options;
mod parent_turn;
mod policy;
mod prompt;
pub mod session;
mod setup;
mod slash_command;
pub mod state;
mod tool_loop;
mod tools;
pub mod truncate;
mod turn;
pub mod verdict;

pub use self::{
    calls::CallReport,
    compaction::excerpt,
    input::TurnInput,
    options::{AgentOptions, SessionChoice},
    parent_turn::{CurrentTurn, ParentTurn},
    policy::{DefaultPolicy, EditPolicy, Next, TurnPolicy},
    setup::{ModelFlags, ModelSetup, RunCap},
    slash_command::run_chime,
    turn::{Agent, Round, TurnReport},
};
