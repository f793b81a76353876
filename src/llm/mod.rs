//! Calls language models and accounts for what the calls cost.
//!
//! Start with `conversation.rs`, which defines the provider-neutral messages, and `client/`, which makes one call.
//! `backend.rs` chooses a provider from `providers.toml`, `route.rs` and `tiers.rs` choose a model, `catalog/` knows
//! its price and limits, and `protocol/` speaks each provider's wire format. Only `client/` and `embeddings.rs` call a
//! model, and both first reserve the cost with `spend/`, so no call can bypass the spending caps.
//!
//! This area never runs tools and never sees a `Context`. It may import neither `capability` nor the higher areas,
//! such as `agent` and `search`.

mod address;
mod backend;
mod catalog;
mod client;
mod conversation;
mod effort;
mod embeddings;
mod endpoint;
mod failure;
pub mod gcloud;
pub mod images;
mod local_models;
mod protocol;
mod providers;
mod request;
pub mod route;
pub mod spend;
mod tiers;

pub use self::{
    backend::{Backend, BackendSource, vendor_of},
    catalog::{
        ModelCatalog, ModelInfo, ModelTable, Price, PriceSource, names::normalise as normalise_model_name, sync,
    },
    client::{Client, Completion},
    conversation::{
        Exchange, FinishReason, Interruption, Message, ModelReply, ToolCall, ToolDefinition, ToolResult, Usage,
        UserMessage,
    },
    effort::{Effort, EffortChoice, EffortLevel},
    embeddings::{EmbeddingPurpose, EmbeddingServer},
    providers::Providers,
    request::{OutputLimit, Request},
    route::Tier,
    tiers::Tiers,
};
