//! `chime config`: `list`, `get`, `set`, `unset` and `check`.

pub mod check;
pub mod get;
pub mod list;
pub mod set;
pub mod unset;

use clap::builder::{PossibleValue, TypedValueParser};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    config::{Origin, SETTINGS, SettingSpec, Settings},
    error::Result,
    sys::redact,
};

/// A setting and its current value.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Setting")]
pub struct SettingValue {
    /// The setting's key in `config.json`.
    key: &'static str,
    value: Option<String>,
    origin: Origin,
    variable: &'static str,
    default: Option<&'static str>,
    description: &'static str,
}

impl SettingValue {
    fn read(setting: &SettingSpec, settings: &Settings) -> Result<Self> {
        let (value, origin) = settings.lookup(setting)?;
        Ok(Self {
            key: setting.key,
            value: value.as_deref().map(redact::urls),
            origin,
            variable: setting.variable,
            default: setting.default,
            description: setting.about,
        })
    }
}

/// A clap parser that offers the keys to shell completion but accepts any text, so that `SettingSpec::named` can take
/// other spellings and suggest a close one.
#[derive(Clone)]
struct KeyParser;

impl TypedValueParser for KeyParser {
    type Value = String;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        Ok(value.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(SETTINGS.iter().map(|setting| setting.key.into())))
    }
}
