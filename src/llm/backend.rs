//! Which provider to use, where it is, and the credential for it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use super::{
    Providers, gcloud,
    providers::{Protocol, Provider, Quirk},
};
use crate::{
    config::{BACKEND, Keys, Origin, Settings, VERTEX_LOCATION},
    error::{Code, Error, Result},
    sys::{http, redact, task_control::TaskControl},
};

/// The backends that a key alone selects, in order.
const BY_KEY: [&str; 4] = ["anthropic", "gemini", "openai", "openrouter"];
/// How their models' names start.
const MAKERS: [(&str, &[&str]); 3] =
    [("claude-", &["anthropic"]), ("gemini-", &["gemini", "vertex"]), ("gpt-", &["openai"])];
/// Google's tokens last an hour.
const TOKEN_LIFE: Duration = Duration::from_secs(30 * 60);

/// What chose a backend.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Chosen")]
pub enum BackendSource {
    Flag,
    Env,
    Login,
    Key,
}

pub struct Backend {
    pub name: String,
    pub chosen: BackendSource,
    /// The variable of a key that would have chosen another backend.
    pub ignored_key: Option<String>,
    pub(super) provider: Provider,
    keys: Keys,
    token: Mutex<Option<(String, Instant)>>,
}

/// All that a request needs besides its body.
pub(super) struct Endpoint {
    /// Without a final slash.
    pub base: String,
    pub headers: Vec<(&'static str, String)>,
    pub secret: Option<String>,
}

impl Backend {
    /// The flag, else the variable, else the saved login, else a key that is present.
    pub fn choose(flag: Option<&str>, settings: &Settings) -> Result<Self> {
        let (providers, keys) = (Providers::load(settings)?, Keys::load(settings)?);
        let key_of = |name: &'static str| Some((name, key_in(&providers.named(name).ok()?.1, &keys)?.0));
        let by_key = BY_KEY.into_iter().find_map(key_of);
        let (wanted, chosen) = match (flag, settings.lookup(&BACKEND.spec())?, &by_key) {
            (Some(name), ..) => (name.to_owned(), BackendSource::Flag),
            (_, (Some(name), Origin::Env), _) => (name, BackendSource::Env),
            (_, (Some(name), _), _) => (name, BackendSource::Login),
            (.., Some((name, _))) => ((*name).to_owned(), BackendSource::Key),
            (.., None) => {
                let hint = "sign in with Google by `chime login`; or set ANTHROPIC_API_KEY, GEMINI_API_KEY, OPENAI_API_KEY or \
                            OPENROUTER_API_KEY, here or in ~/.chime/env; or name another, as in `--backend ollama --model NAME`";
                return Err(Error::new(Code::NoBackend, "no model is set up", hint));
            }
        };
        let (name, provider) = providers.named(wanted.trim())?;
        let ignored_key =
            by_key.filter(|(other, _)| chosen == BackendSource::Login && *other != name).map(|(_, variable)| variable);
        Ok(Self { name, chosen, ignored_key, provider, keys, token: Mutex::default() })
    }

    /// Reads `BACKEND`, `BACKEND:MODEL` or `MODEL`. A maker's own model goes to that maker if it has a key and
    /// `present` is another maker.
    pub fn with_model(written: &str, present: Option<&str>, settings: &Settings) -> Result<(String, Option<String>)> {
        let (providers, written) = (Providers::load(settings)?, written.trim());
        let (front, model) = written.split_once(':').unwrap_or((written, ""));
        if let Ok((backend, _)) = providers.named(front) {
            return Ok((backend, (!model.is_empty()).then(|| model.to_owned())));
        }
        let present = Self::choose(present, settings)?.name;
        let maker = MAKERS.iter().find(|(start, _)| written.starts_with(start)).map(|(_, backends)| backends);
        let is_another_maker = MAKERS.iter().any(|(_, backends)| backends.contains(&present.as_str()));
        let maker = maker.filter(|backends| is_another_maker && !backends.contains(&present.as_str()));
        let maker = maker.map(|backends| Self::choose(Some(backends[0]), settings)).transpose()?;
        Ok((maker.filter(|it| it.missing_key().is_none()).map_or(present, |it| it.name), Some(written.to_owned())))
    }

    /// Those with models of their own that have a key, or that the person has added and need none.
    pub fn configured(settings: &Settings) -> Result<Vec<String>> {
        let (providers, keys) = (Providers::load(settings)?, Keys::load(settings)?);
        let added: serde_json::Map<String, serde_json::Value> = settings.section("providers")?;
        let is_ready = |(name, provider): &(String, Provider)| {
            let needs_none = provider.key_variables.is_empty() && added.contains_key(name);
            !provider.tiers.is_empty() && (needs_none || key_in(provider, &keys).is_some())
        };
        let names = BY_KEY.into_iter().chain(providers.names().filter(|name| !BY_KEY.contains(name)));
        Ok(names.filter_map(|name| providers.named(name).ok()).filter(is_ready).map(|(name, _)| name).collect())
    }

    /// For showing what would be used.
    pub fn choose_or_first(flag: Option<&str>, settings: &Settings) -> Result<Self> {
        match Self::choose(flag, settings) {
            Err(error) if error.code == Code::NoBackend => Self::choose(Some(BY_KEY[0]), settings),
            backend => backend,
        }
    }

    pub fn is_google_sign_in(&self) -> bool {
        self.provider.protocol == Protocol::Vertex
    }

    /// Where its key goes, if it takes one and has none.
    pub fn missing_key(&self) -> Option<&str> {
        let variables = &self.provider.key_variables;
        let usual = variables.iter().find(|name| name.to_lowercase().starts_with(&self.name)).or(variables.first());
        usual.map(String::as_str).filter(|_| key_in(&self.provider, &self.keys).is_none())
    }

    pub(super) fn has(&self, quirk: Quirk) -> bool {
        self.provider.quirks.contains(&quirk)
    }

    /// What to do about a credential that was refused.
    pub(super) fn credential_hint(&self) -> String {
        match key_in(&self.provider, &self.keys) {
            Some((variable, _)) => {
                format!("check {variable}, here or in ~/.chime/env, and its account's credit and rights")
            }
            None if self.is_google_sign_in() => {
                "run `chime login`, and check that the project has Vertex AI enabled".to_owned()
            }
            None => format!("name a key under providers.{}.keyVariables in config.json", self.name),
        }
    }

    pub(super) fn base_url_variable(&self) -> String {
        let usual =
            || format!("{}_BASE_URL", self.name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        self.provider.base_url_variable.clone().unwrap_or_else(usual)
    }

    pub(super) fn base_url(&self, default: Option<&str>) -> Result<Url> {
        let variable = self.base_url_variable();
        let unusable = |why: String| {
            Error::new(
                Code::BadSetting,
                format!("the address of {} {why}", self.name),
                format!("set {variable} to its URL"),
            )
        };
        let written =
            self.keys.get(&variable).or_else(|| self.provider.base_url.as_deref().or(default).map(str::to_owned));
        let mut written = written.ok_or_else(|| unusable("is not known".to_owned()))?;
        if let Some((inner, _)) = written.split_once('{').and_then(|(_, rest)| rest.split_once('}')) {
            let missing =
                || Error::new(Code::NoCredential, format!("{} needs {inner}", self.name), format!("set {inner}"));
            written = written.replace(&format!("{{{inner}}}"), &self.keys.get(inner).ok_or_else(missing)?);
        }
        http::parse_url(&written).map_err(|why| unusable(format!("is `{}`, but {why}", redact::urls(&written))))
    }

    /// A server on this machine that takes no key costs nothing.
    pub fn is_free(&self) -> bool {
        let takes_no_key = self.provider.key_variables.is_empty() && !self.is_google_sign_in();
        takes_no_key && self.base_url(None).is_ok_and(|url| http::is_loopback(&url))
    }

    /// Fails if a call could not even be sent.
    pub fn require_ready(&self, settings: &Settings, work: TaskControl) -> Result<()> {
        self.endpoint(settings, work).map(drop)
    }

    pub(super) fn endpoint(&self, settings: &Settings, work: TaskControl) -> Result<Endpoint> {
        if self.is_google_sign_in() {
            return self.vertex_endpoint(settings, work);
        }
        if let Some(variable) = self.missing_key() {
            let hint = format!("set {variable}, here or in ~/.chime/env; or choose another with `chime login BACKEND`");
            return Err(Error::new(Code::NoCredential, format!("the backend {} has no key", self.name), hint));
        }
        let key = key_in(&self.provider, &self.keys);
        if let Some((variable, _)) = key.as_ref().filter(|(_, key)| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::new(
                Code::NoCredential,
                format!("{variable} holds a space or a character that no key has"),
                "paste the key again",
            ));
        }
        let (version, protocol) = (self.provider.api_version.as_deref(), self.provider.protocol);
        let mut headers = Vec::from_iter(key.as_ref().map(|(variable, key)| match protocol {
            Protocol::Anthropic if !variable.ends_with("AUTH_TOKEN") && version.is_none_or(|it| it < "2026") => {
                ("x-api-key", key.clone())
            }
            Protocol::Gemini => ("x-goog-api-key", key.clone()),
            _ => ("authorization", format!("Bearer {key}")),
        }));
        if protocol == Protocol::Anthropic {
            headers.push(("anthropic-version", version.unwrap_or("2023-06-01").to_owned()));
        }
        let base = self.base_url(None)?.as_str().trim_end_matches('/').to_owned();
        // People give the base with and without the version.
        let base = match protocol {
            Protocol::Anthropic => format!("{}/v1", base.trim_end_matches("/v1")),
            Protocol::Gemini if !base.ends_with("/v1") => format!("{}/v1beta", base.trim_end_matches("/v1beta")),
            _ => base,
        };
        Ok(Endpoint { base, headers, secret: key.map(|(_, key)| key) })
    }

    fn vertex_endpoint(&self, settings: &Settings, work: TaskControl) -> Result<Endpoint> {
        let no_project = || {
            Error::new(Code::NoCredential, "Vertex has no project", "run `chime login`, or set CHIME_VERTEX_PROJECT")
        };
        let project = gcloud::configured_project(settings)?.ok_or_else(no_project)?;
        let location = settings.get(&VERTEX_LOCATION)?.unwrap_or_default();
        gcloud::require_plain(&project, "project").and_then(|()| gcloud::require_plain(&location, "location"))?;
        let host = self.base_url(Some(&vertex_host(&location)))?;
        let host = host.as_str().trim_end_matches('/').trim_end_matches("/v1");
        let mut cached = self.token.lock();
        let token = match cached.as_ref().filter(|(_, since)| since.elapsed() < TOKEN_LIFE) {
            Some((token, _)) => token.clone(),
            None => cached.insert((gcloud::access_token(work)?, Instant::now())).0.clone(),
        };
        let mut headers = vec![("authorization", format!("Bearer {token}"))];
        headers.extend(gcloud::quota_project(settings).map(|project| ("x-goog-user-project", project)));
        let base = format!("{host}/v1/projects/{project}/locations/{location}/publishers/google");
        Ok(Endpoint { base, headers, secret: Some(token) })
    }

    /// Gives whether there was one, so that another try may fare better.
    pub(super) fn forget_token(&self) -> bool {
        self.token.lock().take().is_some()
    }
}

/// The variable and its value.
fn key_in(provider: &Provider, keys: &Keys) -> Option<(String, String)> {
    provider.key_variables.iter().find_map(|variable| Some((variable.clone(), keys.get(variable)?)))
}

fn vertex_host(location: &str) -> String {
    match location {
        "global" => "https://aiplatform.googleapis.com".to_owned(),
        "us" | "eu" => format!("https://aiplatform.{location}.rep.googleapis.com"),
        region => format!("https://{region}-aiplatform.googleapis.com"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_region_is_a_prefix_of_vertex_s_host() {
        let hosts = ["global", "eu", "us-central1"].map(super::vertex_host);
        let wanted = ["aiplatform", "aiplatform.eu.rep", "us-central1-aiplatform"];
        assert_eq!(hosts, wanted.map(|host| format!("https://{host}.googleapis.com")));
    }
}
