//! `chime tool call`, which runs a command as a model would.

pub mod call;
