//! chime as a server, as a client, and as both ends of one connection.

mod client;
mod client_http;
mod official;
mod peers;
pub mod rig;
mod serve;
mod serve_http;
mod trust;
