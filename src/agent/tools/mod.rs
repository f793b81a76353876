//! Offers chime's commands to a model as tools, and runs the calls that it makes.
//!
//! To keep each request small, only a few tools are described up front. The model lists the others with `tool_help`,
//! and calls them through `tool_call`. `list.rs` describes the tools, `call.rs` runs one, and `result.rs` words what
//! the model reads afterwards.

mod call;
pub mod claude_names;
mod list;
mod outline;
mod result;
mod wording;

pub use self::{call::ResolvedCall, list::definitions, result::CallOutcome};

const HELP_TOOL: &str = "tool_help";
const CALL_TOOL: &str = "tool_call";
