//! Changes a project safely: exact file edits, sandboxed commands, and undo for both.
//!
//! Start with `file_edit` and `command`. Each checks the caller's permissions, and then makes its change as a step that
//! can be undone. They are built on three engines: `edit` changes text files, `sandbox` confines commands, and
//! `snapshot` records and restores a project's files. Apart from these, `commit` runs git for `chime commit`.
//!
//! The three engines may not import `capability`. Nothing here may import a higher area, such as `llm` or `agent`.

pub mod command;
pub mod commit;
pub mod diff;
pub mod edit;
pub mod file_edit;
pub mod lines;
pub mod permissions;
pub mod sandbox;
pub mod snapshot;
pub mod undo;
