//! Finds a backend's address, and the protocol in which it serves a model.

use url::Url;

use super::{
    Backend,
    catalog::names,
    providers::{Protocol, Quirk},
};
use crate::{
    config::template,
    error::{Code, Error, Result},
    sys::{http, redact},
};

const OPENAI_HOST: &str = "api.openai.com";

impl Backend {
    /// Returns the protocol in which to call `model`.
    pub(super) fn protocol(&self, model: &str) -> Protocol {
        let depends_on_model = self.provider.protocol.is_none() && self.has_quirk(Quirk::VendorPaths);
        match names::without_vendor(model) {
            name if depends_on_model && name.starts_with("claude") => Protocol::Anthropic,
            name if depends_on_model && name.starts_with("gpt") => Protocol::Responses,
            _ => self.default_protocol(),
        }
    }

    /// Returns the protocol for a model whose vendor does not decide it.
    pub(super) fn default_protocol(&self) -> Protocol {
        if let Some(protocol) = self.provider.protocol {
            return protocol;
        }
        // Any other server that imitates OpenAI may have only chat completions.
        let is_openai_host = |host: &str| host == OPENAI_HOST || host.ends_with(&format!(".{OPENAI_HOST}"));
        let is_at_openai = self.base_url().is_ok_and(|url| url.host_str().is_some_and(is_openai_host));
        if is_at_openai { Protocol::Responses } else { Protocol::OpenAi }
    }

    /// Returns whether this is the backend `openai` on chat completions, which usually means another server stands in
    /// for OpenAI. What the catalogue says about OpenAI's models need not hold there.
    pub(super) fn is_openai_stand_in(&self) -> bool {
        self.name == "openai" && self.default_protocol() == Protocol::OpenAi
    }

    /// Returns the name of the main variable that overrides the base URL.
    pub(super) fn base_url_variable(&self) -> String {
        self.provider.base_url_variable.clone().unwrap_or_else(|| self.default_base_url_variable())
    }

    fn default_base_url_variable(&self) -> String {
        let prefix = self.name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        format!("{prefix}_BASE_URL")
    }

    /// Returns the base URL from the first of its variables that is set, or else from the provider's entry.
    pub(super) fn base_url(&self) -> Result<Url> {
        let variable = self.base_url_variable();
        let bad_url = |problem: &str| {
            let message = format!("the address of {} {problem}", self.name);
            Error::new(Code::BadSetting, message, format!("set {variable} to its URL"))
        };

        let mut variables = vec![variable.clone()];
        if self.has_quirk(Quirk::VendorPaths) {
            variables.push(self.default_base_url_variable());
        }
        variables.extend(self.provider.other_base_url_variables.clone());
        let written = variables
            .iter()
            .find_map(|variable| self.keys.get(variable))
            .or_else(|| self.provider.base_url.clone())
            .or_else(|| self.location.as_deref().map(vertex_host))
            .ok_or_else(|| bad_url("is not known"))?;

        let url = template::expand(&written, &self.keys).map_err(|missing| {
            let message = format!("the backend {} has no address", self.name);
            Error::new(Code::NoCredential, message, format!("set {missing}, or set {variable} to the whole URL"))
        })?;
        http::parse_url(&url).map_err(|reason| bad_url(&format!("is `{}`, but {reason}", redact::urls(&url))))
    }

    /// Returns the URL to which `protocol` appends its paths. It has no trailing slash.
    pub(super) fn api_root(&self, protocol: Protocol) -> Result<String> {
        let mut url = self.base_url()?;
        if self.has_quirk(Quirk::VendorPaths) {
            set_vendor_path(&mut url, protocol);
        }

        // Users write the base URL both with and without the API version.
        let url = url.as_str().trim_end_matches('/');
        Ok(match protocol {
            Protocol::Anthropic | Protocol::Vertex => format!("{}/v1", url.trim_end_matches("/v1")),
            Protocol::Gemini if !url.ends_with("/v1") => format!("{}/v1beta", url.trim_end_matches("/v1beta")),
            Protocol::Gemini | Protocol::OpenAi | Protocol::Responses => url.to_owned(),
        })
    }

    /// Returns whether the backend is a local server that needs no key, and so costs nothing.
    pub fn is_free(&self) -> bool {
        let needs_no_credential = self.provider.key_variables.is_empty() && !self.uses_gcloud();
        needs_no_credential && self.base_url().is_ok_and(|url| http::is_loopback(&url))
    }
}

/// Gives `url` the path under which a cloud serves `protocol`. The user may have written a bare host, or pasted a whole
/// request's URL from the cloud's console. Any other path belongs to a gateway, and is left alone.
fn set_vendor_path(url: &mut Url, protocol: Protocol) {
    let segments: Vec<&str> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let prefix_length = match segments.iter().rposition(|segment| matches!(*segment, "openai" | "anthropic")) {
        Some(position) => position,
        None if segments.is_empty() => 0,
        None => return,
    };
    let vendor_path = if protocol == Protocol::Anthropic { "anthropic" } else { "openai/v1" };
    let path = [&segments[..prefix_length], &[vendor_path]].concat().join("/");
    url.set_path(&path);
    url.set_query(None);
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
