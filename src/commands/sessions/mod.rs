pub mod export;
pub mod list;
pub mod remove;
pub mod show;
pub mod transcript;
