//! Tests `chime ask`, `chime chat` and the model commands against a strict fake of each model API.

pub mod dialects;
pub mod fake;
mod login;
mod providers;
mod real_servers;
mod routing;
mod sessions;
mod spending;
mod terminal;
mod turns;
mod validation;
