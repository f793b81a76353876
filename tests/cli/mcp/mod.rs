//! Tests chime as an MCP server, as an MCP client, and as both ends of one connection.

mod client;
mod client_http;
pub mod fixtures;
mod official;
mod peer_decisions;
mod peers;
mod serve;
mod serve_http;
mod tool_list;
mod trust;
