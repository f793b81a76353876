//! One entry of `mcpServers`, as the usual clients write it.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::mask;
use crate::{
    error::{Code, Error, Result},
    mcp::headers,
    sys::{
        http,
        lenient::{self, UnknownKey},
        names, redact, shell,
        words::{self, display_as_json},
    },
};

/// A shorter secret would blank out ordinary words of a message.
const MIN_SECRET_CHARS: usize = 6;
const TOOL_FILTER_WORDS: [&str; 7] = ["allow", "deny", "block", "include", "exclude", "enable", "disable"];
const NO_SECRETS: [&str; 6] = ["HOME", "PATH", "PWD", "TMPDIR", "USER", "LOGNAME"];

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    Stdio,
    Http,
}
display_as_json!(Transport);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object with a `command` or a `url`")]
pub struct Definition {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Word>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, Word>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(alias = "httpUrl", alias = "serverUrl", skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, Word>,
    #[serde(skip_serializing)]
    pub disabled: bool,
    /// Some clients write `"enabled": false` instead.
    #[serde(skip_serializing, alias = "active", alias = "isActive")]
    pub enabled: Option<bool>,
    #[serde(skip)]
    pub unknown_keys: Vec<UnknownKey>,
}

/// Text, which people also write as a number or a boolean.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Word(String);

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl TryFrom<Value> for Word {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(_) | Value::Bool(_) => Ok(Self(value.to_string())),
            _ => Err("it must be text"),
        }
    }
}

/// What a person needs to know of a definition.
#[derive(Default, Serialize, JsonSchema)]
pub struct Summary {
    /// Its address or command line.
    pub target: String,
    /// Its variables or headers: the names, and for a project's server the values that are no secret.
    pub given: Vec<String>,
    /// The person's own variables that it gets.
    pub reads: BTreeSet<String>,
    pub cwd: Option<String>,
}

/// A definition with its variables filled in.
pub struct Endpoint {
    pub address: Address,
    /// What no message may repeat.
    secrets: Vec<String>,
}

pub enum Address {
    Program { command: String, args: Vec<String>, env: Vec<(String, String)>, folder: PathBuf },
    Url { url: url::Url, headers: Vec<(String, String)> },
}

impl Definition {
    /// The error says what is wrong with it.
    pub fn parse(written: &Value) -> Result<Self, String> {
        let mut written = written.clone();
        written.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null() && value != ""));
        let (mut definition, unknown_keys): (Self, _) = lenient::read(&written).map_err(|why| mask::complaint(&why))?;
        if let Some(limit) = unknown_keys.iter().find(|key| is_meant_as_limit(key)) {
            return Err(format!("a limit is not applied, as {limit}"));
        }
        let lists_some_tools = lenient::get(&written, "tools").is_some_and(|tools| tools.is_array() && tools[0] != "*");
        if lists_some_tools || lenient::get(&written, "trust").is_some_and(|trust| trust == "refuse") {
            return Err(
                "a limit is not applied, as `tools` and `trust` have no effect; use `chime mcp trust`".to_owned()
            );
        }
        definition.unknown_keys = unknown_keys;
        definition.disabled |= definition.enabled == Some(false);
        definition.kind = definition.kind.map(|kind| kind.to_lowercase());
        let bad_header = definition.headers.keys().find(|name| !headers::is_name(name));
        match (&definition.command, &definition.url, definition.kind.as_deref()) {
            (None, None, _) => Err("it has neither `command` nor `url`".to_owned()),
            (Some(_), Some(_), _) => Err("it has both `command` and `url`".to_owned()),
            (.., Some(kind @ ("sse" | "ws"))) => {
                Err(format!("its type is `{kind}`, and chime speaks stdio and Streamable HTTP, usually at /mcp"))
            }
            _ if bad_header.is_some() => Err("one of its `headers` has a name that HTTP does not allow".to_owned()),
            _ => Ok(definition),
        }
    }

    /// The variables with credentials that chime itself would send to this server, even if its entry has a fault.
    pub(super) fn key_variables(written: &Value) -> Vec<String> {
        let headers = lenient::get(written, "headers").and_then(Value::as_object).into_iter().flat_map(Map::values);
        let urls = ["url", "httpUrl"].into_iter().filter_map(|key| lenient::get(written, key));
        let mut variables = Vec::new();
        for (value, is_header) in headers.map(|value| (value, true)).chain(urls.map(|value| (value, false))) {
            let _ = expand(value.as_str().unwrap_or_default(), |name, _| {
                // An address may also name a host or a port, which a gate needs as much as the server does.
                let is_place = words::split(name).any(|word| ["host", "hostname", "port"].contains(&word.as_str()));
                variables.extend((is_header || !is_place).then(|| name.to_owned()));
                Ok(String::new())
            });
        }
        variables.retain(|name| !NO_SECRETS.contains(&name.as_str()));
        variables
    }

    pub fn transport(&self) -> Transport {
        if self.url.is_some() { Transport::Http } else { Transport::Stdio }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.command.as_deref().into_iter().chain(self.args.iter().map(|Word(word)| word.as_str()))
    }

    fn pairs(&self) -> &BTreeMap<String, Word> {
        if self.url.is_some() { &self.headers } else { &self.env }
    }

    /// The person's own is shown without credentials. A project's is there to be judged, so no mask may hide a part.
    pub(super) fn summary(&self, is_of_project: bool) -> Summary {
        let words = if is_of_project { self.words().map(str::to_owned).collect() } else { mask::words(self.words()).0 };
        let given = self.pairs().iter().map(|(name, Word(value))| match is_of_project && !redact::is_secret(name) {
            true => format!("{name}={}", redact::urls(value)),
            false => name.clone(),
        });
        let mut reads = BTreeSet::new();
        let values = self.pairs().values().map(|Word(value)| value.as_str());
        for text in self.words().chain(values).chain(self.url.as_deref()).chain(self.cwd.as_deref()) {
            let _ = expand(text, |name, _| {
                reads.insert(name.to_owned());
                Ok(String::new())
            });
        }
        let target = self.url.as_deref().map_or_else(|| shell::join(words), redact::urls);
        Summary { target, given: given.collect(), reads, cwd: self.cwd.clone() }
    }

    /// `place` says where a written path points.
    pub(super) fn endpoint(
        &self,
        server: &str,
        usual_cwd: &str,
        variable: impl Fn(&str) -> Result<Option<String>>,
        place: impl Fn(&str) -> PathBuf,
    ) -> Result<Endpoint> {
        let mut secrets = Vec::new();
        let mut fill = |text: &str| {
            expand(text, |name, default| {
                let value = variable(name)?;
                secrets.extend(value.clone().filter(|_| !NO_SECRETS.contains(&name)));
                value.or(default.map(str::to_owned)).ok_or_else(|| {
                    let message = format!("the server `{server}` needs the variable {name}, which is not set");
                    Error::new(Code::NoCredential, message, format!("export {name}, or put it in ~/.chime/env"))
                })
            })
        };
        let unusable = |why: String| {
            Error::new(Code::BadFile, format!("the server `{server}` is not usable: {why}"), "correct its definition")
        };
        let pairs = self
            .pairs()
            .iter()
            .map(|(name, Word(value))| Ok((name.clone(), fill(value)?)))
            .collect::<Result<Vec<_>>>()?;
        let secret_values = pairs.iter().filter(|(name, _)| redact::is_secret(name));
        let secret_values: Vec<String> =
            secret_values.filter_map(|(_, value)| Some(value.rsplit(' ').next()?.to_owned())).collect();
        let address = if let Some(url) = &self.url {
            let url =
                http::parse_url(&fill(url)?).map_err(|why| unusable(format!("its `url` is no web address: {why}")))?;
            if let Some((name, _)) = pairs.iter().find(|(_, value)| value.contains(char::is_control)) {
                return Err(unusable(format!("its header {name} holds a control character")));
            }
            Address::Url { url, headers: pairs }
        } else {
            let command = fill(self.command.as_deref().unwrap_or_default())?;
            let folder = place(&fill(self.cwd.as_deref().unwrap_or(usual_cwd))?);
            if !folder.is_dir() {
                return Err(unusable(format!("there is no folder at {}", folder.display())));
            }
            if command.contains(' ') && !place(&command).exists() && !folder.join(&command).exists() {
                return Err(unusable(
                    "its `command` is no file, and has spaces; put the arguments in `args`".to_owned(),
                ));
            }
            let with_home = |word: String| {
                if word == "~" || word.starts_with("~/") { place(&word).display().to_string() } else { word }
            };
            let command = with_home(command);
            let args = self.args.iter().map(|Word(word)| fill(word).map(with_home)).collect::<Result<_>>()?;
            let pairs = pairs.into_iter().map(|(name, value)| (name, with_home(value))).collect();
            Address::Program { command, args, env: pairs, folder }
        };
        secrets.extend(secret_values.into_iter().chain(mask::words(self.words()).1));
        secrets.retain(|secret| secret.len() >= MIN_SECRET_CHARS);
        Ok(Endpoint { address, secrets })
    }
}

/// Whether a key would turn the server or some of its tools off, in another client or if it were spelled right.
fn is_meant_as_limit(unknown: &UnknownKey) -> bool {
    let key = names::key(&unknown.key);
    let picks_tools = key.contains("tool") && TOOL_FILTER_WORDS.iter().any(|word| key.contains(word));
    match unknown.nearest {
        Some("enabled") => true,
        Some("disabled") => !unknown.is_blank,
        _ => !unknown.is_blank && (picks_tools || key == "readonly"),
    }
}

impl Endpoint {
    pub fn without_secrets(&self, text: &str) -> String {
        redact::urls(&self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***")))
    }
}

/// Fills in `${NAME}`, `${NAME:-default}` and `${env:NAME}`. Any other `$` is text.
fn expand(mut text: &str, mut value: impl FnMut(&str, Option<&str>) -> Result<String>) -> Result<String> {
    let mut filled = String::new();
    while let Some((before, (inside, after))) =
        text.split_once("${").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    {
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        let name = name.strip_prefix("env:").unwrap_or(name);
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        filled += before;
        filled += &if is_name { value(name, default)? } else { format!("${{{inside}}}") };
        text = after;
    }
    Ok(filled + text)
}
