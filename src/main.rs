//! chime looks after all of a developer's repositories. `docs/architecture.md` explains the layout.

mod agent;
mod capability;
mod checks;
mod cli;
mod colima;
mod commands;
mod config;
mod cycle;
mod disk;
mod doctor;
mod edit;
mod embed;
mod error;
mod folder;
mod fulltext;
mod git;
mod handoff;
mod health;
mod index;
mod jobs;
mod ledger;
mod llm;
mod mcp;
mod mind;
mod notes;
mod projects;
mod review;
mod risk;
mod sandbox;
mod schedule;
mod script;
mod secrets;
mod serve;
mod snapshot;
mod spend;
mod strays;
mod sys;
mod toolchain;
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
