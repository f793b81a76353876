//! Chat completions, as OpenAI defined them and many others speak them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Decoder, Reply, anthropic::CacheControl, ended_early, parse};
use crate::llm::{Backend, Call, Message, Request, Stop, Turn, Usage, failure::Failure, providers::Quirk};

/// These refuse tools on this endpoint, unless they are told not to reason.
const TOOLS_NEED_NO_REASONING: &[&str] = &["gpt-5.6", "gpt-6-sol", "gpt-6-luna", "gpt-6.1-terra"];

#[derive(Serialize)]
pub struct Body<'a> {
    model: &'a str,
    stream: bool,
    stream_options: StreamOptions,
    #[serde(flatten)]
    limit: Limit,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<CacheControl>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool<'a>>,
    messages: Vec<Sent<'a>>,
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Limit {
    MaxTokens(u64),
    MaxCompletionTokens(u64),
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function", rename_all = "snake_case")]
enum Tool<'a> {
    Function { name: &'a str, description: &'a str, parameters: &'a Value },
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Sent<'a> {
    System {
        content: &'a str,
    },
    User {
        content: String,
    },
    Assistant {
        content: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<SentCall<'a>>,
        #[serde(flatten)]
        reasoning: Reasoning,
    },
    Tool {
        tool_call_id: String,
        content: &'a str,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct SentCall<'a> {
    id: String,
    function: SentFunction<'a>,
    #[serde(skip_serializing_if = "Value::is_null")]
    extra_content: Value,
}

#[derive(Serialize)]
struct SentFunction<'a> {
    name: &'a str,
    arguments: &'a str,
}

/// What a server sent beside the answer, and wants back.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Native {
    reasoning: Reasoning,
    /// For each call. Google keeps its signatures here.
    extra_contents: Vec<Value>,
}

#[derive(Default, Serialize, Deserialize)]
struct Reasoning {
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<Vec<Map<String, Value>>>,
}

pub fn body<'a>(backend: &Backend, model: &'a str, request: Request<'a>) -> Body<'a> {
    let mut messages = Vec::from_iter((!request.system.is_empty()).then_some(Sent::System { content: request.system }));
    for (position, message) in request.messages.iter().enumerate() {
        let exchange = match (message, messages.last_mut()) {
            (Message::Model(exchange), _) => exchange,
            // Many chat templates refuse two in a row.
            (Message::User(more), Some(Sent::User { content })) => {
                content.extend(["\n\n", more]);
                continue;
            }
            (Message::User(text), last) => {
                // Mistral refuses the person's word straight after a tool's.
                if matches!(last, Some(Sent::Tool { .. })) {
                    let reasoning_content = backend.has(Quirk::ReasoningContent).then(String::new);
                    let reasoning = Reasoning { reasoning_content, ..Reasoning::default() };
                    messages.push(Sent::Assistant {
                        content: "(The turn ended here.)",
                        tool_calls: Vec::new(),
                        reasoning,
                    });
                }
                messages.push(Sent::User { content: text.clone() });
                continue;
            }
        };
        let native = exchange.turn.native_for(&backend.name).and_then(|native| Native::deserialize(native).ok());
        let Native { mut reasoning, extra_contents } = native.unwrap_or_default();
        if backend.has(Quirk::ReasoningContent) {
            reasoning.reasoning_content.get_or_insert_default();
        }
        let (calls, mut extra_contents) = (|| exchange.calls(&backend.name, position), extra_contents.into_iter());
        let tool_calls = Vec::from_iter(calls().map(|(id, call, _)| {
            let is_usable = call.parsed_arguments().is_ok_and(|arguments| !arguments.is_empty());
            let function = SentFunction { name: &call.name, arguments: if is_usable { &call.arguments } else { "{}" } };
            SentCall { id, function, extra_content: extra_contents.next().unwrap_or_default() }
        }));
        if !(tool_calls.is_empty() && exchange.turn.text.is_empty()) {
            messages.push(Sent::Assistant { content: &exchange.turn.text, tool_calls, reasoning });
        }
        messages.extend(calls().map(|(tool_call_id, _, result)| Sent::Tool { tool_call_id, content: &result.content }));
    }
    let has_tools = !request.tools.is_empty();
    Body {
        model,
        stream: true,
        stream_options: StreamOptions { include_usage: true },
        limit: if backend.has(Quirk::MaxCompletionTokens) { Limit::MaxCompletionTokens } else { Limit::MaxTokens }(
            request.max_tokens,
        ),
        reasoning_effort: (has_tools && TOOLS_NEED_NO_REASONING.iter().any(|name| model.starts_with(name)))
            .then_some("none"),
        cache_control: (has_tools && backend.has(Quirk::CacheControl) && model.starts_with("anthropic/"))
            .then_some(CacheControl::Ephemeral),
        tools: request
            .tools
            .iter()
            .map(|it| Tool::Function { name: &it.name, description: &it.description, parameters: &it.schema })
            .collect(),
        messages,
    }
}

#[derive(Deserialize)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Option<Counts>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Delta>,
    finish_reason: Option<String>,
    usage: Option<Counts>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Delta {
    content: Option<Content>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallDelta>>,
    #[serde(flatten)]
    reasoning: Reasoning,
}

/// Mistral's reasoning models send parts.
#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Deserialize)]
struct CallDelta {
    index: Option<u64>,
    id: Option<String>,
    function: Option<FunctionDelta>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
struct FunctionDelta {
    name: Option<String>,
    /// A piece of JSON text, or from some servers the whole object.
    arguments: Option<Value>,
}

#[derive(Deserialize)]
struct Counts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<PromptDetails>,
    prompt_cache_hit_tokens: Option<u64>,
    cost: Option<Value>,
    /// With the person's own key for the model, `cost` is only OpenRouter's fee.
    is_byok: Option<bool>,
}

#[derive(Deserialize)]
struct PromptDetails {
    cached_tokens: Option<u64>,
}

#[derive(Default)]
pub struct Stream {
    turn: Turn,
    /// For each call.
    indexes: Vec<Option<u64>>,
    native: Native,
    refusal: String,
    billed_usd: Option<f64>,
    finish_reason: Option<String>,
    is_done: bool,
}

impl Stream {
    /// Servers leave out the index or the id, or give every call the index 0.
    fn add_to_call(&mut self, delta: CallDelta) {
        let (id, function) = (delta.id.filter(|id| !id.is_empty()), delta.function.unwrap_or_default());
        let name = function.name.filter(|name| !name.is_empty());
        let piece =
            function.arguments.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned)).unwrap_or_default();
        let calls = &mut self.turn.calls;
        let is_at_index = |at: &usize| delta.index.is_none() || self.indexes[*at] == delta.index;
        let known = (0..calls.len()).rev().filter(is_at_index).find(|at| id.is_none() || calls[*at].id == id);
        let starts_another = |call: &Call| {
            name.is_some() && !piece.is_empty() && serde_json::from_str::<Map<String, Value>>(&call.arguments).is_ok()
        };
        let at = known.filter(|at| !starts_another(&calls[*at])).unwrap_or_else(|| {
            let id = id.filter(|id| calls.iter().all(|call| call.id.as_ref() != Some(id)));
            calls.push(Call { id, name: String::new(), arguments: String::new() });
            self.indexes.push(delta.index);
            self.native.extra_contents.push(Value::Null);
            calls.len() - 1
        });
        if let Some(name) = name {
            calls[at].name = name;
        }
        calls[at].arguments += &piece;
        if let Some(extra) = delta.extra_content {
            self.native.extra_contents[at] = extra;
        }
    }

    fn add_reasoning(&mut self, more: Reasoning) {
        let all = &mut self.native.reasoning;
        for (all, more) in [(&mut all.reasoning_content, more.reasoning_content), (&mut all.reasoning, more.reasoning)]
        {
            if let Some(more) = more {
                all.get_or_insert_default().push_str(&more);
            }
        }
        for detail in more.reasoning_details.into_iter().flatten() {
            let details = all.reasoning_details.get_or_insert_default();
            let goes_on = |last: &&mut Map<String, Value>| {
                !detail.contains_key("data") && ["type", "index"].iter().all(|key| last.get(*key) == detail.get(*key))
            };
            let Some(last) = details.last_mut().filter(goes_on) else {
                details.push(detail);
                continue;
            };
            for (key, value) in detail.into_iter().filter(|(_, value)| !value.is_null()) {
                match (last.get_mut(&key), &value) {
                    (Some(Value::String(text)), Value::String(more))
                        if key == "text" || key == "summary" || more.is_empty() =>
                    {
                        text.push_str(more)
                    }
                    _ => drop(last.insert(key, value)),
                }
            }
        }
    }

    fn count(&mut self, counts: Counts) {
        let prompt = counts.prompt_tokens.unwrap_or(0);
        let cached = counts
            .prompt_tokens_details
            .and_then(|it| it.cached_tokens)
            .or(counts.prompt_cache_hit_tokens)
            .unwrap_or(0)
            .min(prompt);
        // Some count reasoning in the total only.
        let output_tokens =
            counts.completion_tokens.unwrap_or(0).max(counts.total_tokens.unwrap_or(0).saturating_sub(prompt));
        self.turn.usage = Some(Usage {
            input_tokens: prompt - cached,
            output_tokens,
            cache_read_tokens: cached,
            cache_write_tokens: 0,
        });
        self.billed_usd =
            counts.cost.and_then(|cost| cost.as_f64()).filter(|cost| *cost > 0.0 && counts.is_byok != Some(true));
    }
}

impl Decoder for Stream {
    fn event(&mut self, data: &str, show: &mut dyn FnMut(&str)) -> Result<bool, Failure> {
        self.is_done = data == "[DONE]";
        if self.is_done {
            return Ok(true);
        }
        let chunk: Chunk = parse(data)?;
        let mut choice = chunk.choices.into_iter().flatten().next();
        if let Some(error) = chunk.error.or_else(|| choice.as_mut()?.error.take()) {
            return Err(Failure::of_error(&error, None));
        }
        if let Some(counts) = chunk.usage.or_else(|| choice.as_mut()?.usage.take()) {
            self.count(counts);
        }
        let Some(choice) = choice else { return Ok(false) };
        self.finish_reason = choice.finish_reason.filter(|reason| !reason.is_empty()).or(self.finish_reason.take());
        if let Some(delta) = choice.delta {
            let text = match delta.content {
                Some(Content::Text(text)) => text,
                Some(Content::Parts(parts)) => parts.into_iter().filter_map(|part| part.text).collect(),
                None => String::new(),
            };
            show(&text);
            self.turn.text += &text;
            self.refusal.extend(delta.refusal);
            self.add_reasoning(delta.reasoning);
            delta.tool_calls.into_iter().flatten().for_each(|call| self.add_to_call(call));
        }
        Ok(false)
    }

    fn finish(self) -> Result<Reply, Failure> {
        let stop = match self.finish_reason.as_deref() {
            _ if !self.is_done => return Err(ended_early()),
            _ if !self.refusal.is_empty() => Stop::Refused(self.refusal),
            Some("length") => Stop::CutShort,
            Some(reason @ "content_filter") => Stop::Refused(reason.to_owned()),
            Some(reason @ ("error" | "insufficient_system_resource")) => {
                return Err(Failure::cut(format!("the reply ended with {reason}")));
            }
            _ => Stop::Done,
        };
        Ok(Reply {
            turn: Turn { native: serde_json::to_value(&self.native).ok(), ..self.turn },
            stop,
            billed_usd: self.billed_usd,
        })
    }
}
