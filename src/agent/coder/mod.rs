//! Adds to an agent what `chime code` needs: undo, modes, a to-do list, and verification with the project's gate.
//!
//! Start reading at `turn.rs`.

mod head_clone;
mod mode;
pub mod plans;
mod policy;
pub mod slash;
mod status;
pub mod todos;
mod turn;
mod verifier;

pub use self::{
    mode::apply_chosen_mode,
    status::CoderStatus,
    turn::{Coder, RESUMED_NOTE, Report},
    verifier::Verifier,
};
