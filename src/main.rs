//! chime looks after all of a developer's repositories. `docs/architecture.md` explains the layout.

mod agent;
mod capability;
mod cli;
mod colima;
mod commands;
mod config;
mod error;
mod exchange;
mod fleet;
mod llm;
mod mcp;
mod project;
mod search;
mod sys;
mod unattended;
mod workspace;

fn main() -> std::process::ExitCode {
    cli::main()
}
