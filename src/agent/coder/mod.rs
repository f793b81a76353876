//! Adds to an agent what `chime code` needs: undo, modes, a to-do list, and verification with the project's gate.
//!
//! Start reading at `turn.rs`.

pub mod plans;
mod policy;
pub mod slash;
pub mod todos;
mod turn;

pub use self::{
    policy::find_gate,
    turn::{Coder, Report},
};
