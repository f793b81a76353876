//! Setting up models, and seeing what they cost.

pub mod cost;
pub mod login;
pub mod logout;
pub mod ping;
pub mod route;
pub mod tiers;
