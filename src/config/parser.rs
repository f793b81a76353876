//! Pairs each kind of setting with the Rust type that it is read as.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::de::DeserializeOwned;
use url::Url;

use super::{HostGrant, Kind, Origin, SettingSpec, Settings, values};
use crate::{
    error::Result,
    sys::{clock, http, lenient_json, paths, size},
};

/// Reads a setting's value as a `T`.
pub struct Parser<T> {
    pub(super) kind: Kind,
    pub(super) read: fn(&Settings, &SettingSpec) -> Result<T>,
}

impl Parser<Duration> {
    pub const DURATION: Self =
        Self { kind: Kind::Duration, read: |settings, spec| parse(settings, spec, clock::parse_duration) };
}

impl Parser<usize> {
    pub const COUNT: Self =
        Self { kind: Kind::Count, read: |settings, spec| parse(settings, spec, values::parse_count) };
    pub const NUMBER: Self =
        Self { kind: Kind::Number, read: |settings, spec| parse(settings, spec, values::parse_number) };
}

impl Parser<u64> {
    pub const TOKENS: Self =
        Self { kind: Kind::Tokens, read: |settings, spec| parse(settings, spec, values::parse_tokens) };
    pub const SIZE: Self = Self { kind: Kind::Size, read: |settings, spec| parse(settings, spec, size::parse) };
}

impl Parser<bool> {
    pub const SWITCH: Self =
        Self { kind: Kind::Switch, read: |settings, spec| parse(settings, spec, values::parse_switch) };
}

impl Parser<Option<f64>> {
    /// Reads a spending cap in US dollars. `None` means that the cap is off.
    pub const CAP: Self =
        Self { kind: Kind::Cap, read: |settings, spec| Ok(parse(settings, spec, values::parse_cap)?.0) };
}

impl Parser<Vec<HostGrant>> {
    pub const HOSTS: Self = Self { kind: Kind::Hosts, read: |settings, spec| parse(settings, spec, HostGrant::list) };
}

impl Parser<Vec<String>> {
    pub const LIST: Self = Self { kind: Kind::List, read: |settings, spec| parse(settings, spec, split_list) };
}

impl Parser<Option<Url>> {
    pub const URL: Self = Self { kind: Kind::Url, read: |settings, spec| parse(settings, spec, parse_optional_url) };
}

impl Parser<Option<String>> {
    pub const TEXT: Self = Self { kind: Kind::Text, read: read_text };
    /// Leaves a URL unparsed, so that a bad one fails only the request that uses it.
    pub const URL_TEXT: Self = Self { kind: Kind::Url, read: read_text };
    pub const VARIABLE: Self =
        Self { kind: Kind::Variable, read: |settings, spec| parse(settings, spec, values::parse_variable) };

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

fn parse<T>(settings: &Settings, spec: &SettingSpec, parser: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    settings.require_limit_is_applied(spec)?;
    let (value, origin) = settings.lookup(spec)?;
    let value = value.unwrap_or_default();
    parser(value.trim()).map_err(|why| spec.refuse(&value, origin, &why))
}

fn split_list(text: &str) -> Result<Vec<String>, String> {
    Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect())
}

fn parse_optional_url(text: &str) -> Result<Option<Url>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    http::parse_url(text).map(Some)
}

fn read_text(settings: &Settings, spec: &SettingSpec) -> Result<Option<String>> {
    settings.first_text(&[*spec])
}

fn read_choice<T: DeserializeOwned>(settings: &Settings, spec: &SettingSpec) -> Result<T> {
    parse(settings, spec, |text| {
        spec.kind.validate(text)?;
        let (choice, _) = lenient_json::from_value(&text.into())?;
        Ok(choice)
    })
}

fn read_optional_choice(settings: &Settings, spec: &SettingSpec) -> Result<Option<String>> {
    if read_text(settings, spec)?.is_none() {
        return Ok(None);
    }
    parse(settings, spec, |text| {
        spec.kind.validate(text)?;
        Ok(Some(text.to_lowercase()))
    })
}

/// Resolves a relative path from the current folder if a variable gave it, and otherwise from the home folder.
fn read_path(settings: &Settings, spec: &SettingSpec) -> Result<PathBuf> {
    let home = settings.home()?;
    let (value, origin) = settings.lookup(spec)?;
    let base = if origin == Origin::Env { &settings.start } else { home };
    Ok(paths::resolve(Path::new(&value.unwrap_or_default()), base, Some(home)))
}

fn read_optional_path(settings: &Settings, spec: &SettingSpec) -> Result<Option<PathBuf>> {
    if read_text(settings, spec)?.is_none() {
        return Ok(None);
    }
    read_path(settings, spec).map(Some)
}
