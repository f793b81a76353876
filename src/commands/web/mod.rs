pub mod fetch;
mod guard;
pub mod search;
