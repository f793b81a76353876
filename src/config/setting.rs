//! The types that declare a setting: `Setting<T>` for code that reads one, and `SettingSpec` for code that lists all.

use super::{Kind, Origin, Parser, SETTINGS, models::*};
use crate::{
    error::{Code, Error, Result},
    sys::{names, redact},
};

/// A setting whose value has the type `T`. Read it with `Settings::get`.
pub struct Setting<T> {
    /// The setting's key in `config.json`.
    pub key: &'static str,
    pub variable: &'static str,
    pub default: Option<&'static str>,
    pub parser: Parser<T>,
    pub about: &'static str,
}

/// A setting without the type of its value, so that all settings fit in one list.
#[derive(Clone, Copy)]
pub struct SettingSpec {
    pub key: &'static str,
    pub variable: &'static str,
    pub default: Option<&'static str>,
    pub kind: Kind,
    pub about: &'static str,
}

impl<T> Setting<T> {
    pub const fn spec(&self) -> SettingSpec {
        SettingSpec {
            key: self.key,
            variable: self.variable,
            default: self.default,
            kind: self.parser.kind,
            about: self.about,
        }
    }
}

impl SettingSpec {
    /// Finds a setting by any spelling of its key or its variable.
    pub fn named(name: &str) -> Result<&'static Self> {
        let is_named = |setting: &&Self| {
            [setting.key, setting.variable]
                .iter()
                .any(|known| names::normalise_key(known) == names::normalise_key(name))
        };
        SETTINGS.iter().find(is_named).ok_or_else(|| {
            let keys = SETTINGS.iter().map(|setting| setting.key);
            Error::unknown(Code::UnknownSetting, "setting", name, keys, "see `chime config list`")
        })
    }

    /// Returns whether the value in `config.json` may also be a JSON array.
    pub(super) fn takes_a_list(&self) -> bool {
        let models = [MODEL.key, TIER_CHEAP.key, TIER_BALANCED.key, TIER_STRONG.key];
        matches!(self.kind, Kind::Hosts | Kind::List) || models.contains(&self.key)
    }

    /// Returns an error if `value` is not valid for this setting.
    pub fn check(&self, value: &str) -> Result<()> {
        self.kind.validate(value).map_err(|why| {
            Error::new(Code::BadSetting, format!("`{}` is not a value for {}", redact::urls(value), self.key), why)
        })
    }

    /// Returns the error for an invalid value, which says where the value is written and how to change it.
    pub(super) fn refuse(&self, value: &str, origin: Origin, why: &str) -> Error {
        let (place, remedy) = match origin {
            Origin::Env => (self.variable.to_owned(), format!("change or unset {}", self.variable)),
            _ => (format!("{} in config.json", self.key), format!("run `chime config set {} VALUE`", self.key)),
        };
        Error::new(Code::BadSetting, format!("{place} is `{}`: {why}", redact::urls(value)), remedy)
    }
}
