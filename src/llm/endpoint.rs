//! Builds the URL prefix and the authentication headers for requests to a backend.

use super::{
    Backend,
    backend::ApiKey,
    gcloud::{self, CachedToken},
    providers::Protocol,
};
use crate::{
    config::{Settings, VERTEX_LOCATION},
    error::{Code, Error, Result},
    sys::task_control::TaskControl,
};

const DEFAULT_ANTHROPIC_VERSION: &str = "2023-06-01";

/// Everything that a request needs apart from its path and body.
pub(super) struct Endpoint {
    /// The URL to which a protocol appends its path. It has no trailing slash.
    pub base_url: String,
    pub headers: Vec<(&'static str, String)>,
    /// The key or token in the headers, which must be redacted from error messages.
    pub secret: Option<String>,
}

impl Backend {
    /// Fails if no request could be sent, for example because the key is missing.
    pub fn require_ready(&self, settings: &Settings, control: TaskControl) -> Result<()> {
        self.endpoint(settings, control)?;
        Ok(())
    }

    /// Builds the endpoint for the next request. For Vertex, this may run gcloud to get an access token.
    pub(super) fn endpoint(&self, settings: &Settings, control: TaskControl) -> Result<Endpoint> {
        if self.uses_gcloud() {
            return self.vertex_endpoint(settings, control);
        }
        let key = self.checked_api_key()?;
        let protocol = self.provider.protocol;

        let mut headers = Vec::new();
        if let Some(key) = &key {
            headers.push(self.auth_header(key));
        }
        if protocol == Protocol::Anthropic {
            let version = self.provider.api_version.as_deref().unwrap_or(DEFAULT_ANTHROPIC_VERSION);
            headers.push(("anthropic-version", version.to_owned()));
        }

        // Users write the base URL both with and without the API version.
        let url = self.base_url(None)?;
        let url = url.as_str().trim_end_matches('/');
        let base_url = match protocol {
            Protocol::Anthropic => format!("{}/v1", url.trim_end_matches("/v1")),
            Protocol::Gemini if !url.ends_with("/v1") => format!("{}/v1beta", url.trim_end_matches("/v1beta")),
            _ => url.to_owned(),
        };
        Ok(Endpoint { base_url, headers, secret: key.map(|key| key.value) })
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

    fn auth_header(&self, key: &ApiKey) -> (&'static str, String) {
        // Anthropic takes a bearer token if the credential is an auth token, or if the API version is 2026 or later.
        let is_auth_token = key.variable.ends_with("AUTH_TOKEN");
        let is_before_2026 = self.provider.api_version.as_deref().is_none_or(|version| version < "2026");
        match self.provider.protocol {
            Protocol::Anthropic if !is_auth_token && is_before_2026 => ("x-api-key", key.value.clone()),
            Protocol::Gemini => ("x-goog-api-key", key.value.clone()),
            _ => ("authorization", format!("Bearer {}", key.value)),
        }
    }

    fn vertex_endpoint(&self, settings: &Settings, control: TaskControl) -> Result<Endpoint> {
        let Some(project) = gcloud::configured_project(settings)? else {
            let hint = "run `chime login`, or set CHIME_VERTEX_PROJECT";
            return Err(Error::new(Code::NoCredential, "Vertex has no project", hint));
        };
        let location = settings.get(&VERTEX_LOCATION)?.unwrap_or_default();
        gcloud::validate_project(&project)?;
        gcloud::validate_location(&location)?;
        let host = self.base_url(Some(&vertex_host(&location)))?;
        let host = host.as_str().trim_end_matches('/').trim_end_matches("/v1");

        let mut cached = self.token.lock();
        let token = match &*cached {
            Some(token) if token.is_fresh() => token.value.clone(),
            _ => cached.insert(CachedToken::fetch(control)?).value.clone(),
        };

        let mut headers = vec![("authorization", format!("Bearer {token}"))];
        if let Some(quota_project) = gcloud::quota_project(settings) {
            headers.push(("x-goog-user-project", quota_project));
        }
        let base_url = format!("{host}/v1/projects/{project}/locations/{location}/publishers/google");
        Ok(Endpoint { base_url, headers, secret: Some(token) })
    }

    /// Discards the cached access token. Returns whether there was one, in which case a retry may succeed.
    pub(super) fn discard_token(&self) -> bool {
        self.token.lock().take().is_some()
    }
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
    use super::vertex_host;

    #[test]
    fn vertex_host_depends_on_the_kind_of_location() {
        assert_eq!(vertex_host("global"), "https://aiplatform.googleapis.com");
        assert_eq!(vertex_host("eu"), "https://aiplatform.eu.rep.googleapis.com");
        assert_eq!(vertex_host("us-central1"), "https://us-central1-aiplatform.googleapis.com");
    }
}
