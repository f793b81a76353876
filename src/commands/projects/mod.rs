pub mod add;
pub mod list;
pub mod remove;
pub mod scan;
pub mod show;
mod summary;
