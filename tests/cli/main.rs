//! Drives the real program, with a temporary home, an empty environment and a fixed clock.
#![expect(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests start programs, and fail by panicking")]

mod chat;
mod check;
mod code;
mod colima;
mod config;
mod contract;
mod delegation;
mod doctor;
mod doctor_ci;
mod find;
mod fixes;
mod generated;
mod git_agreement;
mod handoff;
mod health;
mod iterate;
mod layers;
mod ledger;
mod ledger_inbox;
mod mcp;
mod memory;
mod night;
mod registry;
mod screen;
mod selection;
mod server;
mod shells;
mod status;
mod tools;
mod world;
