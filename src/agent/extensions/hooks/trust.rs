//! Records which of a project's hook files the user has trusted, each by its path and the hash of its hooks.

use std::collections::BTreeMap;

use serde_json::Value;

use super::HookFile;
use crate::{
    agent::extensions::Source,
    config::Settings,
    error::Result,
    sys::{cancel::Cancel, jsonc, paths},
};

const FILE_NAME: &str = "trusted-hooks.json";

type Hashes = BTreeMap<String, String>;

/// Returns whether a file's hooks may run. The user's own and those of their packages always may.
pub fn is_trusted(file: &HookFile, settings: &Settings) -> Result<bool> {
    if file.source != Source::Project {
        return Ok(true);
    }
    let hashes: Hashes = jsonc::read(&settings.data_path(FILE_NAME)?)?.unwrap_or_default();
    Ok(hashes.get(&paths::to_text(&file.path)) == Some(&file.hash))
}

/// Trusts these files as they are now, or takes the trust back.
pub fn set(files: &[HookFile], is_trusted: bool, settings: &Settings, cancel: &Cancel) -> Result<()> {
    jsonc::edit(&settings.data_path(FILE_NAME)?, cancel, |_: Option<Hashes>, tree| {
        let hashes = tree.object_value_or_set();
        for file in files {
            let path = paths::to_text(&file.path);
            if is_trusted {
                jsonc::set(&hashes, &path, &Value::from(file.hash.as_str()))
            } else {
                jsonc::unset(&hashes, &path)
            }
        }
        Ok(())
    })
}
