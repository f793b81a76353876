//! Examines and updates one project or many, for commands such as `status`, `doctor`, `check` and `pull`.
//!
//! Start with `selection.rs`, which chooses the projects, and `rows.rs`, which visits them in parallel and makes one
//! report row for each. `peers.rs` adds rows from other machines. The other modules each answer one question, such as
//! how healthy a project is (`doctor/`) or whether its gate passes (`checks/`).
//!
//! Only `update/`, `disk/clean.rs` and `doctor/apply.rs` change a project, and only a user may ask for that.
//!
//! This area may not import `agent`, `unattended`, `commands` or `cli`. Only
//! `selection.rs`, `rows.rs`, `peers.rs` and `checks/sandboxed.rs` may import `capability`.

pub mod checks;
pub mod disk;
pub mod doctor;
pub mod fix_script;
pub mod health;
pub mod maybe_known;
pub mod peer_report;
pub mod peers;
pub mod review;
pub mod risk;
pub mod rows;
pub mod selection;
pub mod stray_files;
pub mod update;
