//! A small blocking HTTP/1.1 server, with one thread and one request for each connection.
//!
//! Implement [`Handler`] and pass it to [`run`]. The server limits connections, sizes and times, and applies the
//! [`AccessPolicy`] before the handler sees a request. It has no TLS, and knows nothing about what it serves.

mod access;
mod deadline;
mod exchange;
mod listener;
mod request;
mod response;

pub use ureq::http::StatusCode;

pub use self::{
    access::{AccessPolicy, BearerToken, require_loopback},
    exchange::Exchange,
    listener::{Handler, run},
    request::{Head, Rejection},
    response::Response,
};
