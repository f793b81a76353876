//! Turns a failed model call into an error that tells the user what to do.

use super::{Failure, FailureKind, MAX_RETRY_WAIT, body::WORKSPACE_HEADER};
use crate::{
    error::{Code, Error},
    llm::Backend,
};

impl Failure {
    pub fn to_error(&self, backend: &Backend, model: &str) -> Error {
        let (code, hint) = match self.kind {
            FailureKind::Credential if self.message.contains(WORKSPACE_HEADER) => (
                Code::NoCredential,
                "set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the key may use".to_owned(),
            ),
            FailureKind::Credential => (Code::NoCredential, backend.credential_hint()),
            FailureKind::NoSuchModel => {
                let general = "name another with --model; `chime tiers` shows those in use";
                (Code::NoModel, region_hint(backend).unwrap_or(general.to_owned()))
            }
            FailureKind::NoQuota => {
                let hint = "your plan has no quota for this model; turn billing on, or name another with --model";
                (Code::ProviderFailed, hint.to_owned())
            }
            FailureKind::ContextOverflow => {
                (Code::ContextFull, "send less, or choose a model with a larger context".to_owned())
            }
            FailureKind::StaleSignature => (Code::StaleSignature, "start a new session".to_owned()),
            FailureKind::Refused => (Code::ModelRefused, "put it another way".to_owned()),
            FailureKind::ImageRejected => {
                (Code::NoVision, "leave the image out, or name a model that can see it with --model".to_owned())
            }
            FailureKind::DailyQuota => {
                (Code::ProviderFailed, "the day's quota is spent; wait, or choose another model or backend".to_owned())
            }
            FailureKind::Transient(Some(wait)) if wait > MAX_RETRY_WAIT => {
                (Code::ProviderFailed, format!("it asks for a wait of {} seconds", wait.as_secs()))
            }
            FailureKind::Transient(_) | FailureKind::UnusableReply => {
                (Code::ProviderFailed, "try again later, or with another --model".to_owned())
            }
            FailureKind::Unreachable => {
                let address = match backend.base_url() {
                    Ok(url) => format!(" at {}", url.origin().ascii_serialization()),
                    Err(_) => String::new(),
                };
                let variable = backend.base_url_variable();
                let hint = format!("check that the server{address} is running and can be reached; {variable} moves it");
                (Code::ProviderFailed, hint)
            }
            FailureKind::Permanent
                if self.message.starts_with("HTTP 404")
                    && let Some(hint) = region_hint(backend) =>
            {
                (Code::ProviderFailed, hint)
            }
            FailureKind::Permanent if self.message.contains("/v1/responses") => {
                let hint = format!("set providers.{}.protocol to \"responses\" in config.json", backend.name);
                (Code::ProviderFailed, hint)
            }
            FailureKind::Permanent => {
                let variable = backend.base_url_variable();
                let hint = format!("if that does not say what is wrong, check the model's name and {variable}");
                (Code::ProviderFailed, hint)
            }
        };
        Error::new(code, format!("{} ({model}) failed: {}", backend.name, self.message), hint)
    }
}

/// Returns the advice for a model that Vertex lacks in a region. chime never changes the region by itself, because the
/// user may have chosen it to keep their data there.
pub fn region_hint(backend: &Backend) -> Option<String> {
    let region = backend.vertex_region()?;
    Some(format!(
        "Google serves its newer models only from some locations; unless your data must stay in {region}, \
         run `chime login --location global`"
    ))
}
