//! Speaks Anthropic's Messages API.

mod request;
mod response;

pub use self::{
    request::{CacheControl, body},
    response::ReplyDecoder,
};
