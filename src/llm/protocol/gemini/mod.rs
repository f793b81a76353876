//! Speaks Google's `generateContent` protocol, on both the Gemini API and Vertex AI.

mod content;
mod request;
mod response;

pub use self::{
    request::{body, path},
    response::ReplyDecoder,
};
