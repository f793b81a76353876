//! Unattended work: `chime run` works through a task list with nobody to ask, and leaves proposals for the user.
//!
//! `tasks` holds the stored data: the task list, the history of attempts and the queue of mutations. `cycle` makes one
//! pass over that list. Start reading at `cycle/run.rs`, which calls the eight phases in order. `estimate`
//! predicts what the list will cost, `signals` measures the health of the work, and `split_proposal` has a model split
//! a task.
//!
//! `review` carries out the user's decisions on proposals, `trust` says what a cycle may do, `drift` watches how the
//! model behaves, and `delivery` makes the branches and pull requests of the highest levels. `learning` turns the record
//! into suggestions, and `ontology` tries those that the user approves.
//!
//! Models work only in private clones. This area may not import `commands` or `cli`.

pub mod cycle;
pub mod daily_scores;
mod delivery;
pub mod drift;
pub mod estimate;
pub mod imports;
pub mod learning;
pub mod ontology;
pub mod review;
pub mod signals;
pub mod split_proposal;
pub mod tasks;
pub mod trust;
