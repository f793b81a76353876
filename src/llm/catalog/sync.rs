//! Downloads and saves the public catalogues of models, for `chime tiers --sync`.

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    models_dev, openrouter,
    saved::{SavedModels, SyncedCatalog},
};
use crate::{
    config::{CATALOG_URL, Settings},
    error::{Code, Error, Result},
    llm::{Backend, Providers},
    sys::{clock::Time, http, task_control::TaskControl},
};

/// The result of reading one catalogue.
#[derive(Serialize, JsonSchema)]
pub struct SyncedSource {
    pub name: &'static str,
    /// The number of models whose price was saved.
    pub models: usize,
    /// Why the catalogue could not be read. Its entries from the last sync stay in use.
    pub error: Option<Error>,
}

/// Reads both catalogues, and clears the record of missing models so that they are tried again. Fails only if neither
/// catalogue can be read.
pub fn run(settings: &Settings, control: TaskControl) -> Result<Vec<SyncedSource>> {
    let sources = vec![
        SyncedSource::new("models.dev", sync_models_dev(settings, control))?,
        SyncedSource::new("OpenRouter", sync_openrouter(settings, control))?,
    ];
    let reasons: Vec<&str> =
        sources.iter().filter_map(|source| Some(source.error.as_ref()?.message.as_str())).collect();
    if reasons.len() == sources.len() {
        return Err(download_error(reasons.join("; ")));
    }
    SavedModels::update(&SavedModels::path(settings)?, control.cancel, |saved| saved.gone.clear())?;
    Ok(sources)
}

impl SyncedSource {
    /// Records a failed download, and passes any other error on.
    fn new(name: &'static str, result: Result<usize>) -> Result<Self> {
        match result {
            Ok(models) => Ok(Self { name, models, error: None }),
            Err(error) if error.code == Code::ProviderFailed => {
                let error = download_error(format!("cannot get the prices from {name}: {}", error.message));
                Ok(Self { name, models: 0, error: Some(error) })
            }
            Err(error) => Err(error),
        }
    }
}

fn sync_models_dev(settings: &Settings, control: TaskControl) -> Result<usize> {
    let url = settings.get(&CATALOG_URL)?.map(String::from).unwrap_or_default();
    let listing: models_dev::Listing = download(&url, control)?;
    let providers = Providers::load(settings)?;

    let mut count = 0;
    for name in providers.names() {
        let Ok((backend, provider)) = providers.find(name) else { continue };
        let models = listing.entries(provider.catalog_name.as_deref().unwrap_or(&backend));
        if !models.is_empty() {
            count += models.values().filter(|entry| entry.input_usd.is_some()).count();
            SyncedCatalog { synced_at: Some(Time::now()?), models }.write(&backend, settings)?;
        }
    }
    if count == 0 { Err(download_error("the list has no price for a known backend")) } else { Ok(count) }
}

fn sync_openrouter(settings: &Settings, control: TaskControl) -> Result<usize> {
    let base_url = Backend::choose(Some("openrouter"), settings)?.base_url()?;
    let listing: openrouter::Listing =
        download(&format!("{}/models", base_url.as_str().trim_end_matches('/')), control)?;
    let prices = listing.into_prices();
    let count = prices.len();
    if count == 0 {
        return Err(download_error("the list is empty"));
    }

    let now = Time::now()?;
    SavedModels::update(&SavedModels::path(settings)?, control.cancel, |saved| {
        saved.prices = prices;
        saved.synced_at = Some(now);
    })?;
    Ok(count)
}

fn download<T: DeserializeOwned>(url: &str, control: TaskControl) -> Result<T> {
    let result = http::send(url, Vec::new(), None, control)
        .and_then(|mut response| Ok((response.status, response.read_body(control)?)));
    control.cancel.check()?;
    let (status, body) = result.map_err(|failure| download_error(failure.detail))?;
    if status != 200 {
        return Err(download_error(format!("the response was HTTP {status}")));
    }
    serde_json::from_slice(&body)
        .map_err(|cause| download_error("the response has no list of models").with_source(cause))
}

fn download_error(message: impl Into<String>) -> Error {
    Error::new(Code::ProviderFailed, message.into(), "try again later; the old prices stay")
}
