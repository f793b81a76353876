//! Asks a model server on this machine which models it has.

use serde::Deserialize;

use super::{Backend, providers::Protocol};
use crate::sys::{http, task_control::TaskControl};

#[derive(Deserialize)]
struct ModelList {
    /// The models. Ollama gives null if it has none.
    data: Option<Vec<Model>>,
}

#[derive(Deserialize)]
struct Model {
    id: String,
}

impl Backend {
    /// Returns the server's models, or `None` unless it needs no key, is on loopback and answers.
    pub fn local_models(&self, control: TaskControl) -> Option<Vec<String>> {
        if !self.provider.key_variables.is_empty() || self.uses_gcloud() || !http::is_loopback(&self.base_url().ok()?) {
            return None;
        }
        let url = format!("{}/models", self.api_root(Protocol::OpenAi).ok()?);
        let mut response =
            http::send(&url, Vec::new(), None, control).ok().filter(|response| response.status == 200)?;
        let list: ModelList = serde_json::from_slice(&response.read_body(control).ok()?).ok()?;
        Some(list.data.into_iter().flatten().map(|model| model.id).collect())
    }
}
