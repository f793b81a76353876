//! The `chime web` commands: `fetch` and `search`.

pub mod fetch;
pub mod search;
