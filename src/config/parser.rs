//! Pairs each kind of setting with the Rust type that it is read as.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::de::DeserializeOwned;
use url::Url;

use super::{HostGrant, Kind, Origin, SettingSpec, values};
use crate::{
    error::Result,
    sys::{clock, http, lenient_json, paths, size},
};

/// A setting's value as it was written, with what is needed to read it.
pub(super) struct RawValue<'a> {
    pub spec: SettingSpec,
    /// The value, or an empty text if the setting has none.
    pub text: String,
    pub origin: Origin,
    /// The folder that a relative path in a variable starts from.
    pub start: &'a Path,
    pub home: Result<&'a Path>,
}

impl RawValue<'_> {
    fn parse<T>(&self, parser: impl Fn(&str) -> Result<T, String>) -> Result<T> {
        parser(self.text.trim()).map_err(|why| self.spec.invalid_value_error(&self.text, self.origin, &why))
    }

    fn is_unset(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// Reads a setting's value as a `T`.
pub struct Parser<T> {
    pub(super) kind: Kind,
    pub(super) read: fn(&RawValue) -> Result<T>,
}

impl Parser<Duration> {
    pub const DURATION: Self = Self { kind: Kind::Duration, read: |raw| raw.parse(clock::parse_duration) };
}

impl Parser<usize> {
    pub const COUNT: Self = Self { kind: Kind::Count, read: |raw| raw.parse(values::parse_count) };
    pub const NUMBER: Self = Self { kind: Kind::Number, read: |raw| raw.parse(values::parse_number) };
}

impl Parser<u64> {
    pub const TOKENS: Self = Self { kind: Kind::Tokens, read: |raw| raw.parse(values::parse_tokens) };
    pub const SIZE: Self = Self { kind: Kind::Size, read: |raw| raw.parse(size::parse) };
}

impl Parser<bool> {
    pub const SWITCH: Self = Self { kind: Kind::Switch, read: |raw| raw.parse(values::parse_switch) };
}

impl Parser<Option<f64>> {
    /// Reads a spending cap in US dollars. `None` means that the cap is off.
    pub const CAP: Self = Self { kind: Kind::Cap, read: |raw| Ok(raw.parse(values::parse_cap)?.0) };
}

impl Parser<Vec<HostGrant>> {
    pub const HOSTS: Self = Self { kind: Kind::Hosts, read: |raw| raw.parse(HostGrant::list) };
}

impl Parser<Vec<String>> {
    pub const LIST: Self =
        Self { kind: Kind::List, read: |raw| Ok(values::split_list(&raw.text).map(Into::into).collect()) };
}

impl Parser<String> {
    pub const THEME: Self = Self { kind: Kind::Theme, read: |raw| Ok(raw.text.trim().to_owned()) };
}

impl<T: DeserializeOwned> Parser<Vec<T>> {
    /// Reads a list of `choices` as the variants of `T` that have those names.
    pub const fn choices(choices: &'static [&'static str]) -> Self {
        Self { kind: Kind::Choices(choices), read: read_choices }
    }
}

impl Parser<Option<Url>> {
    pub const URL: Self = Self { kind: Kind::Url, read: |raw| raw.parse(parse_optional_url) };
}

impl Parser<Option<String>> {
    pub const TEXT: Self = Self { kind: Kind::Text, read: read_text };
    pub const MODELS: Self = Self { kind: Kind::Models, read: read_text };
    /// Leaves a URL unparsed, so that a bad one fails only the request that uses it.
    pub const URL_TEXT: Self = Self { kind: Kind::Url, read: read_text };
    pub const VARIABLE: Self = Self { kind: Kind::Variable, read: |raw| raw.parse(values::parse_variable) };

    /// Reads one of `choices` in lower case, for a setting that has no default.
    pub const fn optional_choice(choices: &'static [&'static str]) -> Self {
        Self { kind: Kind::Choice(choices), read: read_optional_choice }
    }
}

impl Parser<PathBuf> {
    pub const PATH: Self = Self { kind: Kind::Path, read: read_path };
}

impl Parser<Option<PathBuf>> {
    pub const OPTIONAL_PATH: Self = Self { kind: Kind::Path, read: read_optional_path };
}

impl<T: DeserializeOwned> Parser<T> {
    /// Reads one of `choices` as the variant of `T` that has that name.
    pub const fn choice(choices: &'static [&'static str]) -> Self {
        Self { kind: Kind::Choice(choices), read: read_choice }
    }
}

fn parse_optional_url(text: &str) -> Result<Option<Url>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    http::parse_url(text).map(Some)
}

fn read_text(raw: &RawValue) -> Result<Option<String>> {
    Ok((!raw.is_unset()).then(|| raw.text.trim().to_owned()))
}

fn read_choice<T: DeserializeOwned>(raw: &RawValue) -> Result<T> {
    raw.parse(|text| {
        raw.spec.kind.validate(text)?;
        let (choice, _) = lenient_json::from_value(&text.into())?;
        Ok(choice)
    })
}

fn read_choices<T: DeserializeOwned>(raw: &RawValue) -> Result<Vec<T>> {
    raw.parse(|text| {
        raw.spec.kind.validate(text)?;
        values::split_list(text).map(|item| lenient_json::from_value_exact(&item.into())).collect()
    })
}

fn read_optional_choice(raw: &RawValue) -> Result<Option<String>> {
    if raw.is_unset() {
        return Ok(None);
    }
    raw.parse(|text| {
        raw.spec.kind.validate(text)?;
        Ok(Some(text.to_lowercase()))
    })
}

/// Resolves a relative path from the current folder if a variable gave it, and otherwise from the home folder.
fn read_path(raw: &RawValue) -> Result<PathBuf> {
    let home = raw.home.clone()?;
    let base = if raw.origin == Origin::Env { raw.start } else { home };
    Ok(paths::resolve(Path::new(&raw.text), base, Some(home)))
}

fn read_optional_path(raw: &RawValue) -> Result<Option<PathBuf>> {
    if raw.is_unset() {
        return Ok(None);
    }
    read_path(raw).map(Some)
}
