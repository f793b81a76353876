//! Builds the URL prefix and the headers for requests to a backend.

use ureq::http::{HeaderName, HeaderValue};

use super::{
    Backend,
    backend::ApiKey,
    gcloud::{self, CachedToken},
    providers::Protocol,
};
use crate::{
    config::{Settings, template},
    error::{Code, Error, Result},
    sys::task_control::TaskControl,
};

const DEFAULT_ANTHROPIC_VERSION: &str = "2023-06-01";
/// The length below which a header's value is not treated as a secret, because it would match ordinary words.
const MIN_HEADER_SECRET_BYTES: usize = 8;

/// Everything that a request needs apart from its path and body.
pub(super) struct Endpoint {
    /// The URL to which a protocol appends its path. It has no trailing slash.
    pub base_url: String,
    /// The headers, with their names in lower case.
    pub headers: Vec<(String, String)>,
    /// The keys and tokens in the headers, which must be redacted from error messages.
    pub secrets: Vec<String>,
}

impl Endpoint {
    /// Adds a header, in place of any earlier one of the same name.
    pub fn set_header(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        self.headers.retain(|(existing, _)| *existing != name);
        self.headers.push((name, value.to_owned()));
    }

    /// Adds a header that the user wrote in `origin`, unless its value is empty.
    fn set_user_header(&mut self, name: &str, value: &str, origin: &str) -> Result<()> {
        let name = name.trim();
        let value = value.trim();
        if value.is_empty() {
            return Ok(());
        }
        // Either part may hold a key, so the error quotes neither.
        if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
            let message = format!("{origin} has a header with a character that HTTP does not allow");
            return Err(Error::new(Code::BadSetting, message, "correct that header"));
        }

        let last_word = value.rsplit(' ').next().unwrap_or(value);
        if last_word.len() >= MIN_HEADER_SECRET_BYTES {
            self.secrets.push(last_word.to_owned());
        }
        self.set_header(name, value);
        Ok(())
    }
}

impl Backend {
    /// Fails if no request could be sent, for example because the key is missing.
    pub fn require_ready(&self, settings: &Settings, control: TaskControl) -> Result<()> {
        self.endpoint(self.default_protocol(), settings, control)?;
        Ok(())
    }

    /// Builds the endpoint for the next request. For Vertex, this may run gcloud to get an access token.
    pub(super) fn endpoint(&self, protocol: Protocol, settings: &Settings, control: TaskControl) -> Result<Endpoint> {
        let mut endpoint = match &self.location {
            Some(location) => self.vertex_endpoint(location, settings, control)?,
            None => self.keyed_endpoint(protocol)?,
        };
        self.add_user_headers(&mut endpoint)?;
        Ok(endpoint)
    }

    fn keyed_endpoint(&self, protocol: Protocol) -> Result<Endpoint> {
        let key = self.checked_api_key()?;
        let mut endpoint = Endpoint { base_url: self.api_root(protocol)?, headers: Vec::new(), secrets: Vec::new() };
        if let Some(key) = key {
            let (name, value) = self.auth_header(&key, protocol);
            endpoint.set_header(name, &value);
            endpoint.secrets.push(key.value);
        }
        if protocol == Protocol::Anthropic {
            let version = self.provider.api_version.as_deref().unwrap_or(DEFAULT_ANTHROPIC_VERSION);
            endpoint.set_header("anthropic-version", version);
        }
        Ok(endpoint)
    }

    /// Adds the headers of the provider's entry, and then those of its headers variable.
    fn add_user_headers(&self, endpoint: &mut Endpoint) -> Result<()> {
        for (name, written) in &self.provider.headers {
            if let Ok(value) = template::expand(written, &self.keys) {
                endpoint.set_user_header(name, &value, &format!("providers.{}.headers", self.name))?;
            }
        }

        let Some(variable) = &self.provider.headers_variable else { return Ok(()) };
        let lines = self.keys.get(variable).unwrap_or_default();
        // The vendors' SDKs skip a line with no colon, and these variables are often set for them.
        for (name, value) in lines.lines().filter_map(|line| line.split_once(':')) {
            endpoint.set_user_header(name, value, variable)?;
        }
        Ok(())
    }

    /// Returns the key, or `None` if the backend needs none. Fails if the key is missing or malformed.
    fn checked_api_key(&self) -> Result<Option<ApiKey>> {
        if let Some(variable) = self.missing_key_variable() {
            let hint = format!("set {variable}, here or in ~/.chime/env; or choose another with `chime login BACKEND`");
            return Err(Error::new(Code::NoCredential, format!("the backend {} has no key", self.name), hint));
        }
        let Some(key) = self.api_key() else { return Ok(None) };
        if !key.value.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = format!("{} holds a space or a character that no key has", key.variable);
            return Err(Error::new(Code::NoCredential, message, "paste the key again"));
        }
        Ok(Some(key))
    }

    fn auth_header(&self, key: &ApiKey, protocol: Protocol) -> (&'static str, String) {
        // Anthropic takes a bearer token if the credential is an auth token, or if the API version is 2026 or later.
        let is_auth_token = key.variable.ends_with("AUTH_TOKEN");
        let is_before_2026 = self.provider.api_version.as_deref().is_none_or(|version| version < "2026");
        match protocol {
            Protocol::Anthropic if !is_auth_token && is_before_2026 => ("x-api-key", key.value.clone()),
            Protocol::Gemini => ("x-goog-api-key", key.value.clone()),
            _ => ("authorization", format!("Bearer {}", key.value)),
        }
    }

    fn vertex_endpoint(&self, location: &str, settings: &Settings, control: TaskControl) -> Result<Endpoint> {
        let Some(project) = gcloud::configured_project(settings)? else {
            let hint = "run `chime login`, or set CHIME_VERTEX_PROJECT";
            return Err(Error::new(Code::NoCredential, "Vertex has no project", hint));
        };
        gcloud::validate_project(&project)?;
        gcloud::validate_location(location)?;
        let root = self.api_root(Protocol::Vertex)?;

        let mut cached = self.token.lock();
        let token = match &*cached {
            Some(token) if token.is_fresh() => token.value.clone(),
            _ => cached.insert(CachedToken::fetch(control)?).value.clone(),
        };

        let base_url = format!("{root}/projects/{project}/locations/{location}/publishers/google");
        let mut endpoint = Endpoint { base_url, headers: Vec::new(), secrets: Vec::new() };
        endpoint.set_header("authorization", &format!("Bearer {token}"));
        endpoint.secrets.push(token);
        if let Some(quota_project) = gcloud::quota_project(settings) {
            endpoint.set_header("x-goog-user-project", &quota_project);
        }
        Ok(endpoint)
    }

    /// Discards the cached access token. Returns whether there was one, in which case a retry may succeed.
    pub(super) fn discard_token(&self) -> bool {
        self.token.lock().take().is_some()
    }
}
