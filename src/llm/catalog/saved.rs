//! Reads and writes what chime has learnt about models since it was built.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use jiff::civil::Date;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{Price, entry::Entry};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        clock::Time,
        jsonc,
        store::{self, LockedFile},
        text,
    },
};

const MAX_CATALOG_BYTES: u64 = 16 << 20;

/// The contents of `~/.chime/models.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SavedModels {
    /// The models that each backend has reported as not existing.
    pub gone: BTreeMap<String, BTreeSet<String>>,
    /// OpenRouter's prices, by its model names.
    pub prices: BTreeMap<String, Price>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synced_at: Option<Time>,
    /// Fields that this version does not know, which are preserved when the file is rewritten.
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl SavedModels {
    pub fn path(settings: &Settings) -> Result<PathBuf> {
        settings.data_path("models.json")
    }

    pub fn read(path: &Path) -> Result<Self> {
        Ok(jsonc::read(path)?.unwrap_or_default())
    }

    /// Changes the file under its lock, and returns its new contents.
    pub fn update(path: &Path, cancel: &Cancel, change: impl FnOnce(&mut Self)) -> Result<Self> {
        let locked = LockedFile::acquire(path, cancel)?;
        let mut saved = Self::read(path)?;
        change(&mut saved);
        locked.write(&serde_json::to_vec(&saved).expect("all keys are text"))?;
        Ok(saved)
    }

    pub fn synced_on(&self) -> Option<Date> {
        self.synced_at.map(Time::utc_date)
    }
}

/// One backend's entries from models.dev. Each backend has a file of its own in `~/.chime/catalog/`, so that a turn
/// parses only the models that it can use.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SyncedCatalog {
    pub synced_at: Option<Time>,
    pub models: BTreeMap<String, Entry>,
}

impl SyncedCatalog {
    fn path(backend: &str, settings: &Settings) -> Result<PathBuf> {
        let file_name = format!("{}.json", utf8_percent_encode(backend, NON_ALPHANUMERIC));
        Ok(settings.data_path("catalog")?.join(file_name))
    }

    pub fn read(backend: &str, settings: &Settings) -> Result<Self> {
        let path = Self::path(backend, settings)?;
        let Some(bytes) = text::read_bytes(&path, MAX_CATALOG_BYTES)? else { return Ok(Self::default()) };
        serde_json::from_slice(&bytes).map_err(|cause| {
            let message = format!("{} is damaged: {cause}", path.display());
            Error::new(Code::BadFile, message, "run `chime tiers --sync`, or delete that file")
        })
    }

    pub fn write(&self, backend: &str, settings: &Settings) -> Result<()> {
        store::write_private(&Self::path(backend, settings)?, &serde_json::to_vec(self).expect("all keys are text"))
    }

    pub fn synced_on(&self) -> Option<Date> {
        self.synced_at.map(Time::utc_date)
    }
}
