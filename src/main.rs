//! chime looks after all of a developer's repositories.
//!
//! Each module below is one area of the program. `docs/architecture.md` says what each is for and which may import
//! which, and follows one command from `cli::main` to its output.

mod agent;
mod capability;
mod cli;
mod colima;
mod commands;
mod config;
mod dashboard;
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
