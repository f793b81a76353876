//! Speaks OpenAI's Responses protocol, in which OpenAI's models can reason and call tools at once.
//!
//! chime asks the server to store nothing, so each request sends back the earlier replies' items, with their reasoning
//! encrypted.

mod request;
mod response;

pub use self::{request::body, response::ReplyDecoder};
