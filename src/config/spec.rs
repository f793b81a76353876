//! `SettingSpec`: a setting without the type of its value, for code that handles all settings alike.

use super::{Kind, Origin};
use crate::{
    error::{Code, Error, Result},
    sys::redact,
};

/// A setting without the type of its value, so that all settings fit in one list.
#[derive(Clone, Copy)]
pub struct SettingSpec {
    pub key: &'static str,
    pub variable: &'static str,
    pub default: Option<&'static str>,
    pub kind: Kind,
    pub about: &'static str,
}

impl SettingSpec {
    /// Returns whether the value in `config.json` may also be a JSON array.
    pub(super) fn takes_a_list(&self) -> bool {
        matches!(self.kind, Kind::Hosts | Kind::List | Kind::Models | Kind::Choices(_))
    }

    /// Returns an error if `value` is not valid for this setting.
    pub fn check(&self, value: &str) -> Result<()> {
        self.kind.validate(value).map_err(|why| {
            Error::new(Code::BadSetting, format!("`{}` is not a value for {}", redact::urls(value), self.key), why)
        })
    }

    /// Returns the error for an invalid value, which says where the value is written and how to change it.
    pub(super) fn invalid_value_error(&self, value: &str, origin: Origin, why: &str) -> Error {
        let (place, remedy) = match origin {
            Origin::Env => (self.variable.to_owned(), format!("change or unset {}", self.variable)),
            _ => (format!("{} in config.json", self.key), format!("run `chime config set {} VALUE`", self.key)),
        };
        Error::new(Code::BadSetting, format!("{place} is `{}`: {why}", redact::urls(value)), remedy)
    }
}
