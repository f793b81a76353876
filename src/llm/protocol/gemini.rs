//! Google's `generateContent`, on the Gemini API and on Vertex AI.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Decoder, Reply, ended_early, parse};
use crate::llm::{
    Call, Exchange, Message, Request, Stop, Turn, Usage,
    failure::{Failure, Kind},
};

/// For a call that another model made. From Gemini 3 on, one without a signature is refused.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";
const BLOCKED: &[&str] = &[
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "LANGUAGE",
    "MODEL_ARMOR",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
];

pub fn path(model: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'@');
    format!(
        "/models/{}:streamGenerateContent?alt=sse",
        utf8_percent_encode(model.trim_start_matches("models/"), RESERVED)
    )
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Body<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    system_instruction: Option<Content>,
    contents: Vec<Content>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<[Tools<'a>; 1]>,
    generation_config: Generation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Generation {
    max_output_tokens: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking_config: Option<Thinking>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Thinking {
    ThinkingBudget(u64),
    ThinkingLevel(&'static str),
}

/// Left to itself, a model may think away all of a small limit.
fn thinking(model: &str, max_tokens: u64) -> Option<Thinking> {
    match model {
        _ if !(512..=8192).contains(&max_tokens) || model.contains("lite") => None,
        _ if model.contains("gemini-2.5") => Some(Thinking::ThinkingBudget(max_tokens / 2)),
        _ if model.contains("gemini-3") || model.contains("gemini-4") => Some(Thinking::ThinkingLevel("LOW")),
        _ => None,
    }
}

/// It refuses the ids that later ones give their calls, and needs no signature.
fn is_before_3(model: &str) -> bool {
    model.contains("gemini-2")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tools<'a> {
    function_declarations: Vec<Declaration<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Declaration<'a> {
    name: &'a str,
    description: &'a str,
    parameters_json_schema: &'a Value,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Content {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    parts: Vec<Part>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thought: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    function_call: Option<FunctionCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    function_response: Option<FunctionResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thought_signature: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct FunctionCall {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct FunctionResponse {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    response: Response,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Response {
    Output(String),
    Error(String),
}

impl Part {
    fn of_text(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self { text: Some(text.to_owned()), ..Self::default() })
    }

    /// Only such parts may be joined.
    fn is_plain_text(&self) -> bool {
        let is_only_text = self.text.is_some() && self.function_call.is_none() && self.unknown.is_empty();
        is_only_text && self.thought.is_none() && self.thought_signature.is_none()
    }
}

pub fn body<'a>(backend: &str, model: &str, request: Request<'a>) -> Body<'a> {
    let mut contents: Vec<Content> = Vec::new();
    let mut add = |role: &str, parts: Vec<Part>| match contents.last_mut() {
        _ if parts.is_empty() => {}
        // The answers to calls have a content to themselves.
        Some(last) if last.role.as_deref() == Some(role) && last.parts[0].function_response.is_none() => {
            last.parts.extend(parts)
        }
        _ => contents.push(Content { role: Some(role.to_owned()), parts }),
    };
    for message in request.messages {
        match message {
            Message::User(text) => add("user", Part::of_text(text).into_iter().collect()),
            Message::Model(exchange) => {
                let said = replayed(&exchange.turn, backend, model);
                let answers = answers(&said, exchange);
                add("model", said);
                add("user", answers);
            }
        }
    }
    let declare = |tool: &'a crate::llm::Tool| Declaration {
        name: &tool.name,
        description: &tool.description,
        parameters_json_schema: &tool.schema,
    };
    Body {
        system_instruction: Part::of_text(request.system).map(|part| Content { role: None, parts: vec![part] }),
        contents,
        tools: (!request.tools.is_empty())
            .then(|| [Tools { function_declarations: request.tools.iter().map(declare).collect() }]),
        generation_config: Generation {
            max_output_tokens: request.max_tokens,
            thinking_config: thinking(model, request.max_tokens),
        },
    }
}

fn replayed(turn: &Turn, backend: &str, model: &str) -> Vec<Part> {
    let rebuilt = || {
        let call = |call: &Call| FunctionCall {
            name: call.name.clone(),
            args: Some(call.parsed_arguments().unwrap_or_default().into()),
            id: None,
        };
        let calls = turn.calls.iter().map(|it| Part { function_call: Some(call(it)), ..Part::default() });
        Part::of_text(&turn.text).into_iter().chain(calls).collect()
    };
    let native = turn
        .native_for(backend)
        .filter(|_| is_before_3(&turn.model) || !is_before_3(model))
        .and_then(|parts| Vec::<Part>::deserialize(parts).ok());
    let is_its_own = native.is_some() && turn.model == model;
    let mut parts = native.unwrap_or_else(rebuilt);
    if let Some(first) = parts.iter_mut().find(|part| part.function_call.is_some())
        && !is_its_own
        && !is_before_3(model)
    {
        first.thought_signature.get_or_insert_with(|| NO_SIGNATURE.to_owned());
    }
    parts
}

/// An id goes back only where one came.
fn answers(said: &[Part], exchange: &Exchange) -> Vec<Part> {
    let calls = said.iter().filter_map(|part| part.function_call.as_ref());
    let answer = |(call, result): (&FunctionCall, &crate::llm::ToolResult)| {
        let response = if result.is_error { Response::Error } else { Response::Output }(result.content.clone());
        Part {
            function_response: Some(FunctionResponse { name: call.name.clone(), id: call.id.clone(), response }),
            ..Part::default()
        }
    };
    calls.zip(&exchange.results).map(answer).collect()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    candidates: Vec<Candidate>,
    usage_metadata: Option<Counts>,
    prompt_feedback: Option<Feedback>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate {
    content: Content,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    block_reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Counts {
    prompt_token_count: u64,
    cached_content_token_count: u64,
    tool_use_prompt_token_count: u64,
    candidates_token_count: u64,
    thoughts_token_count: u64,
}

#[derive(Default)]
pub struct Stream {
    parts: Vec<Part>,
    turn: Turn,
    finish_reason: Option<String>,
    block_reason: Option<String>,
}

impl Stream {
    fn add(&mut self, part: Part, show: &mut dyn FnMut(&str)) {
        if let Some(text) = part.text.as_ref().filter(|_| part.thought != Some(true)) {
            show(text);
            self.turn.text += text;
        }
        if let Some(call) = &part.function_call {
            let arguments = call.args.as_ref().map(Value::to_string).unwrap_or_default();
            self.turn.calls.push(Call { id: call.id.clone(), name: call.name.clone(), arguments });
        }
        let joinable = self.parts.last_mut().filter(|last| last.is_plain_text()).and_then(|last| last.text.as_mut());
        match (part.text.as_deref().filter(|_| part.is_plain_text()), joinable) {
            (Some(more), Some(text)) => text.push_str(more),
            (Some(""), None) => {}
            _ => self.parts.push(part),
        }
    }
}

impl Decoder for Stream {
    fn event(&mut self, data: &str, show: &mut dyn FnMut(&str)) -> Result<bool, Failure> {
        let chunk: Chunk = parse(data)?;
        if let Some(error) = &chunk.error {
            return Err(Failure::of_error(error, None));
        }
        let usage = chunk.usage_metadata.map(|it| Usage {
            input_tokens: it
                .prompt_token_count
                .saturating_sub(it.cached_content_token_count)
                .saturating_add(it.tool_use_prompt_token_count),
            output_tokens: it.candidates_token_count.saturating_add(it.thoughts_token_count),
            cache_read_tokens: it.cached_content_token_count,
            cache_write_tokens: 0,
        });
        self.turn.usage = usage.filter(|usage| *usage != Usage::default()).or(self.turn.usage);
        self.block_reason =
            chunk.prompt_feedback.and_then(|feedback| feedback.block_reason).or(self.block_reason.take());
        if let Some(candidate) = chunk.candidates.into_iter().next() {
            candidate.content.parts.into_iter().for_each(|part| self.add(part, show));
            self.finish_reason = candidate.finish_reason.or(self.finish_reason.take());
        }
        Ok(false)
    }

    fn finish(self) -> Result<Reply, Failure> {
        let failed = |kind, reason: &str| {
            Err(Failure::of_reply(kind, format!("the reply ended with {reason}"), self.turn.usage))
        };
        let stop = match (self.block_reason, self.finish_reason.as_deref()) {
            (Some(reason), _) => Stop::Refused(format!("the prompt was blocked: {reason}")),
            (None, None) => return Err(ended_early()),
            (None, Some("STOP" | "FUNCTION_CALL")) => Stop::Done,
            (None, Some("MAX_TOKENS" | "CONTINUATION")) => Stop::CutShort,
            (None, Some(reason)) if BLOCKED.contains(&reason) => Stop::Refused(reason.to_owned()),
            (None, Some(reason @ ("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "MALFORMED_RESPONSE"))) => {
                return failed(Kind::Useless, reason);
            }
            (None, Some(reason @ "MISSING_THOUGHT_SIGNATURE")) => return failed(Kind::StaleSignature, reason),
            (None, Some(reason)) => return failed(Kind::Final, reason),
        };
        Ok(Reply { turn: Turn { native: serde_json::to_value(&self.parts).ok(), ..self.turn }, stop, billed_usd: None })
    }
}
