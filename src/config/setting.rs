//! `Setting<T>`: the declaration of one setting, with the type of its value.

use super::{Parser, SettingSpec};

/// A setting whose value has the type `T`. Read it with `Settings::get`.
pub struct Setting<T> {
    /// The setting's key in `config.json`.
    pub key: &'static str,
    pub variable: &'static str,
    pub default: Option<&'static str>,
    pub parser: Parser<T>,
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
