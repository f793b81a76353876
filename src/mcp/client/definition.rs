//! Parses one entry of `mcpServers`, in the format that other MCP clients use, and summarises it for the user.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{mask, variables};
use crate::{
    mcp::headers,
    sys::{
        lenient_json::{self, UnknownKey},
        names, redact, shell,
        words::{self, display_as_json},
    },
};

/// The words that, beside "tool", mark a key with which another client restricts a server's tools.
const TOOL_FILTER_WORDS: [&str; 7] = ["allow", "deny", "block", "include", "exclude", "enable", "disable"];

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    Stdio,
    Http,
}
display_as_json!(Transport);

/// A server's entry as it is written, with its variables not yet expanded.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object with a `command` or a `url`")]
pub struct Definition {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<LenientString>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, LenientString>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(alias = "httpUrl", alias = "serverUrl", skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, LenientString>,
    #[serde(skip_serializing)]
    pub disabled: bool,
    /// The opposite of `disabled`, which some clients write instead.
    #[serde(skip_serializing, alias = "active", alias = "isActive")]
    pub enabled: Option<bool>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

/// A string that may also be written as a JSON number or boolean.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct LenientString(String);

impl LenientString {
    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for LenientString {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl TryFrom<Value> for LenientString {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(_) | Value::Bool(_) => Ok(Self(value.to_string())),
            _ => Err("it must be text"),
        }
    }
}

/// The parts of a server's definition that the user needs in order to judge it.
#[derive(Default, Serialize, JsonSchema)]
pub struct Summary {
    /// The server's URL or command line.
    pub target: String,
    /// The names of the server's variables or headers. For a project's server, non-secret values are shown too.
    pub given: Vec<String>,
    /// The user's variables whose values the server receives.
    pub reads: BTreeSet<String>,
    pub cwd: Option<String>,
}

impl Definition {
    /// Parses and checks an entry. The error says what is wrong with the entry.
    pub fn parse(entry: &Value) -> Result<Self, String> {
        let mut entry = entry.clone();
        if let Some(fields) = entry.as_object_mut() {
            fields.retain(|_, value| !value.is_null() && value != "");
        }
        let (mut definition, unknown_keys): (Self, _) =
            lenient_json::from_value(&entry).map_err(|reason| mask::without_quoted_text(&reason))?;

        // Ignoring a restriction would expose more of the server than the user intends, so it is an error.
        if let Some(key) = unknown_keys.iter().find(|key| is_restriction(key)) {
            return Err(format!("a limit is not applied, as {key}"));
        }
        let restricts_tools =
            lenient_json::get(&entry, "tools").is_some_and(|tools| tools.is_array() && tools[0] != "*");
        if restricts_tools || lenient_json::get(&entry, "trust").is_some_and(|trust| trust == "refuse") {
            return Err(
                "a limit is not applied, as `tools` and `trust` have no effect; use `chime mcp trust`".to_owned()
            );
        }

        definition.unknown_keys = unknown_keys;
        definition.disabled |= definition.enabled == Some(false);
        definition.kind = definition.kind.map(|kind| kind.to_lowercase());

        let has_invalid_header = definition.headers.keys().any(|name| !headers::is_valid_name(name));
        match (&definition.command, &definition.url, definition.kind.as_deref()) {
            (None, None, _) => Err("it has neither `command` nor `url`".to_owned()),
            (Some(_), Some(_), _) => Err("it has both `command` and `url`".to_owned()),
            (.., Some(kind @ ("sse" | "ws"))) => {
                Err(format!("its type is `{kind}`, and chime speaks stdio and Streamable HTTP, usually at /mcp"))
            }
            _ if has_invalid_header => Err("one of its `headers` has a name that HTTP does not allow".to_owned()),
            _ => Ok(definition),
        }
    }

    /// Returns the variables whose values chime itself would send to the server as credentials. Takes the raw entry, so
    /// that it also works for an entry that does not parse.
    pub(super) fn credential_variables(entry: &Value) -> Vec<String> {
        let referenced_in = |value: &Value| variables::referenced_in(value.as_str().unwrap_or_default());
        let mut names = Vec::new();
        if let Some(Value::Object(headers)) = lenient_json::get(entry, "headers") {
            names.extend(headers.values().flat_map(referenced_in));
        }
        for key in ["url", "httpUrl", "serverUrl"] {
            if let Some(url) = lenient_json::get(entry, key) {
                // A URL's host and port are not credentials, and a project's gate may need those variables too.
                names.extend(referenced_in(url).into_iter().filter(|name| !names_host_or_port(name)));
            }
        }
        names.retain(|name| variables::may_be_secret(name));
        names
    }

    pub fn transport(&self) -> Transport {
        if self.url.is_some() { Transport::Http } else { Transport::Stdio }
    }

    /// Returns the command, followed by its arguments.
    pub(super) fn command_line(&self) -> impl Iterator<Item = &str> {
        self.command.as_deref().into_iter().chain(self.args.iter().map(LenientString::as_str))
    }

    /// Returns the headers of an HTTP server, or the environment of a program.
    pub(super) fn headers_or_env(&self) -> &BTreeMap<String, LenientString> {
        if self.url.is_some() { &self.headers } else { &self.env }
    }

    /// Summarises the definition. The command line of the user's own server has its credentials masked. That of a
    /// project's server is shown whole, because the user must judge it and a mask could hide the part that matters.
    pub(super) fn summary(&self, is_from_project: bool) -> Summary {
        let target = match &self.url {
            Some(url) => redact::urls(url),
            None if is_from_project => shell::join(self.command_line()),
            None => shell::join(mask::command_line(self.command_line()).words),
        };

        let mut given = Vec::new();
        for (name, value) in self.headers_or_env() {
            if is_from_project && !redact::is_secret_name(name) {
                given.push(format!("{name}={}", redact::urls(value.as_str())));
            } else {
                given.push(name.clone());
            }
        }

        let values = self.headers_or_env().values().map(LenientString::as_str);
        let texts = self.command_line().chain(values).chain(self.url.as_deref()).chain(self.cwd.as_deref());
        let reads = texts.flat_map(variables::referenced_in).filter(|name| !variables::is_built_in(name)).collect();
        Summary { target, given, reads, cwd: self.cwd.clone() }
    }
}

fn names_host_or_port(variable: &str) -> bool {
    words::split(variable).any(|word| ["host", "hostname", "port"].contains(&word.as_str()))
}

/// Returns whether a key would turn off the server or some of its tools, in another client or if it were spelt right.
fn is_restriction(unknown: &UnknownKey) -> bool {
    let key = names::normalise_key(&unknown.key);
    let filters_tools = key.contains("tool") && TOOL_FILTER_WORDS.iter().any(|word| key.contains(word));
    match unknown.suggestion {
        Some("enabled") => true,
        Some("disabled") => !unknown.is_blank,
        _ => !unknown.is_blank && (filters_tools || key == "readonly"),
    }
}
