//! Tests chime as an MCP server, as an MCP client, and as both ends of one connection.

mod client;
mod client_http;
mod official;
mod peers;
pub mod rig;
mod serve;
mod serve_http;
mod trust;
