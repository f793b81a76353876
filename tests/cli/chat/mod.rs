//! Tests `chime ask`, `chime chat` and the model commands against a strict fake of each model API.

mod backends;
mod catalog;
pub mod dialects;
mod effort;
mod errors;
pub mod fake;
pub mod images;
mod interruptions;
mod login;
mod providers;
mod real_servers;
mod replies;
mod responses;
mod routing;
mod sessions;
mod spending;
mod terminal;
mod turns;
mod validation;
mod vendor_sdks;
