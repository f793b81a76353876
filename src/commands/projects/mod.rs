pub mod add;
mod card;
pub mod list;
pub mod remove;
pub mod scan;
pub mod show;
