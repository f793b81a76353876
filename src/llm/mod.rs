//! Calls language models and accounts for what the calls cost.
//!
//! Start with `conversation.rs`, which defines the provider-neutral messages, and `client.rs`, which makes one call.
//! `backend.rs` chooses a provider from `providers.toml`, `route.rs` and `tiers.rs` choose a model, and `protocol/`
//! speaks each provider's wire format. Only `client.rs` and `embeddings.rs` call a model, and both first reserve the
//! cost with `spend/`, so no call can bypass the spending caps.
//!
//! This area never runs tools and never sees a `Context`. It may import neither `capability` nor the higher areas,
//! such as `agent` and `search`.

mod backend;
mod client;
mod conversation;
mod embeddings;
mod endpoint;
mod failure;
pub mod gcloud;
mod models;
mod openrouter_prices;
mod price;
mod protocol;
mod providers;
pub mod route;
pub mod spend;
mod tiers;

pub use self::{
    backend::{Backend, BackendSource},
    client::{Client, Completion},
    conversation::{Exchange, FinishReason, Message, ModelReply, Request, ToolCall, ToolDefinition, ToolResult, Usage},
    embeddings::{EmbeddingPurpose, EmbeddingServer},
    models::ModelCatalog,
    price::{Price, PriceSource},
    providers::Providers,
    route::Tier,
    tiers::Tiers,
};
