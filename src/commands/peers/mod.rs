//! The `chime peers` commands, which deal with other chimes. `report` and `answer` are the serving side.

pub mod answer;
pub mod ask;
pub mod drill;
pub mod list;
pub mod report;
