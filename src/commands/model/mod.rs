//! Commands that set up models and show what they cost: `login`, `logout`, `ping`, `route`, `tiers` and `cost`.

pub mod cost;
pub mod login;
pub mod logout;
pub mod ping;
pub mod route;
pub mod tiers;
