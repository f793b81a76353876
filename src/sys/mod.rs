//! Wraps the operating system: files, processes, HTTP, the clock, signals and the scheduler. It also has the text, JSON
//! and path functions that every other area uses.
//!
//! Start with `process/` for running programs, `store.rs` for writing chime's own files, `text.rs` for reading the
//! user's files, and `task_control.rs` for what long-running work receives from its caller.
//!
//! This area may import only `error`. It reads no settings, checks no permissions and prints no reports.

pub mod atomic_write;
pub mod browser;
pub mod cancel;
pub mod clipboard;
pub mod clock;
pub mod database;
pub mod detached;
pub mod env;
pub mod events;
pub mod file_holders;
mod file_lock;
pub mod file_stamp;
mod folders;
pub mod http;
pub mod id;
pub mod image;
pub mod input;
mod json_deserialize;
pub mod json_store;
pub mod jsonc;
pub mod lenient_json;
pub mod libgit;
pub mod line_process;
pub mod login;
pub mod markdown;
pub mod memo;
pub mod memory;
pub mod names;
pub mod namespace;
pub mod notes_file;
pub mod open_files;
pub mod path_spelling;
pub mod paths;
pub mod pattern;
pub mod port_relay;
pub mod probe_helper;
pub mod process;
pub mod pty;
pub mod random;
pub mod raw_mode;
pub mod redact;
pub mod sandbox_init;
pub mod schedule;
pub mod shell;
pub mod size;
pub mod sparse;
pub mod store;
pub mod task_control;
pub mod text;
pub mod text_windows;
pub mod user_folders;
pub mod venv;
pub mod words;
pub mod yaml;
