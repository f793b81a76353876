//! `Call`: one request with every choice made, from which a protocol builds its body.

use serde_json::Value;

use crate::llm::{
    Backend, Exchange, Message, ModelReply, ToolCall, ToolDefinition, ToolResult, effort::Thinking, providers::Protocol,
};

pub struct Call<'a> {
    pub backend: &'a Backend,
    pub protocol: Protocol,
    pub model: &'a str,
    pub conversation_id: &'a str,
    /// Whether to send the conversation's id as the key of its prompt cache, where the protocol has such a field.
    pub sends_cache_key: bool,
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
    pub max_tokens: u64,
    /// The reasoning setting, or `None` to leave it to the provider.
    pub thinking: Option<Thinking>,
    /// False if the model is known not to reason.
    pub may_reason: bool,
    /// Whether to ask for a readable summary of the reasoning.
    pub wants_thinking_text: bool,
}

impl Call<'_> {
    /// Returns whether the body has any field about reasoning.
    pub fn sends_reasoning_fields(&self) -> bool {
        self.thinking.is_some() || (self.protocol == Protocol::Responses && self.may_reason)
    }

    /// Returns whether `reply` came from this backend in this protocol, so that its ids and signatures are valid here.
    fn is_origin_of(&self, reply: &ModelReply) -> bool {
        let is_same_protocol = match reply.protocol {
            Some(protocol) => protocol == self.protocol,
            // The releases that stored no protocol did not speak Responses.
            None => self.protocol != Protocol::Responses,
        };
        reply.backend == self.backend.name && is_same_protocol
    }

    /// Returns the reply's signatures and reasoning, if they can be sent back with this call.
    pub(super) fn native_of<'r>(&self, reply: &'r ModelReply) -> Option<&'r Value> {
        reply.native.as_deref().filter(|_| self.is_origin_of(reply))
    }

    /// Returns each tool call of an exchange with its result and the id to send.
    ///
    /// An id from elsewhere may be too long or not unique, so it is replaced. The new id is built from `position`, the
    /// index of the exchange in the history.
    pub(super) fn calls_with_ids<'e>(
        &self,
        exchange: &'e Exchange,
        position: usize,
    ) -> impl Iterator<Item = (String, &'e ToolCall, &'e ToolResult)> + use<'e> {
        let keeps_ids = self.is_origin_of(&exchange.reply);
        exchange.reply.calls.iter().zip(&exchange.results).enumerate().map(move |(index, (call, result))| {
            let id = match &call.id {
                Some(id) if keeps_ids => id.clone(),
                // Mistral accepts only ids of exactly nine letters and digits.
                _ => format!("c{position:05}{index:03}"),
            };
            (id, call, result)
        })
    }
}
