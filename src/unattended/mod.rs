//! Unattended work: `chime run` works through a task list with nobody to ask, and leaves proposals for the user.
//!
//! `tasks` holds the stored data: the task list, the history of attempts and the queue of mutations. `cycle` makes one
//! pass over that list. Start reading at `cycle/run.rs`, which calls the eight phases in order. `estimate`
//! predicts what the list will cost, `signals` measures the health of the work, and `split_proposal` has a model split
//! a task.
//!
//! This area never changes the user's projects, because models work only in private clones. It may not import
//! `commands` or `cli`.

pub mod cycle;
pub mod estimate;
pub mod signals;
pub mod split_proposal;
pub mod tasks;
