//! Language models: which one, how to ask it, and what that costs.

mod backend;
mod client;
mod conversation;
mod embeddings;
mod failure;
pub mod gcloud;
mod models;
mod protocol;
mod providers;
pub mod route;
pub mod spend;
mod tiers;

pub use self::{
    backend::{Backend, BackendSource},
    client::{Answer, Client},
    conversation::{Call, Exchange, Message, Request, Stop, Tool, ToolResult, Turn, Usage},
    embeddings::{EmbeddingServer, Purpose},
    models::{Models, Price, PriceSource},
    providers::Providers,
    route::Tier,
    tiers::Tiers,
};
