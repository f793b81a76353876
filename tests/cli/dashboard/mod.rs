//! Tests `chime dashboard` and the history of scores that it shows.

mod browser;
mod server;
mod trends;
