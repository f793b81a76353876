//! The outside world: files, processes, HTTP, the clock and signals.

pub mod cancel;
pub mod clock;
pub mod companion;
pub mod database;
pub mod env;
pub mod events;
pub mod holders;
pub mod http;
pub mod input;
pub mod inside;
pub mod jsonc;
pub mod libgit;
pub mod login;
pub mod paths;
mod pipes;
pub mod process;
pub mod random;
pub mod redact;
pub mod shell;
pub mod size;
pub mod sparse;
pub mod stamp;
pub mod store;
mod tether;
pub mod text;
pub mod words;
pub mod work;
