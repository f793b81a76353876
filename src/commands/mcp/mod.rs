//! The `chime mcp` commands. `serve` and `config` offer chime to MCP clients. `add`, `remove`, `list`, `trust` and
//! `journal` manage the user's servers, and `tools`, `call` and `batch` use them.

pub mod add;
pub mod batch;
pub mod call;
pub mod config;
pub mod journal;
pub mod list;
pub mod remove;
pub mod serve;
pub mod tools;
pub mod trust;
