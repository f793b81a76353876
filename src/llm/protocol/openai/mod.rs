//! Speaks OpenAI's Chat Completions protocol, which most other providers also implement.

mod native;
mod request;
mod response;

pub use self::{
    request::{body, cannot_reason_with_tools},
    response::ReplyDecoder,
};
