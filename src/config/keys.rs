//! Reads the keys and other variables of providers and servers from the environment, or else from `~/.chime/env`.
//! A project's `.env` is never read.

use std::{collections::BTreeMap, os::unix::fs::MetadataExt};

use super::{AssignedValue, Settings, parse_assignment};
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, env, shell::quote, store::LockedFile, text},
};

/// The variables in `~/.chime/env`.
pub struct Keys(BTreeMap<String, String>);

impl Keys {
    pub fn load(settings: &Settings) -> Result<Self> {
        let path = settings.data_path("env")?;
        let Some(text) = text::read(&path)? else { return Ok(Self(BTreeMap::new())) };
        if path.metadata().is_ok_and(|file| file.mode() & 0o077 != 0) {
            let message = format!("{} holds keys, and others may read or write it", path.display());
            return Err(Error::new(Code::NoCredential, message, format!("run `chmod 600 {}`", quote(&path))));
        }
        let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        // The line may be a bare key, so the error does not quote it.
        let bad_line = |number| {
            Error::new(Code::BadFile, format!("line {number} of {} is not NAME=value", path.display()), "correct it")
        };
        lines.map(|(line, number)| assignment(line).ok_or_else(|| bad_line(number))).collect::<Result<_>>().map(Self)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// Returns the value from the environment, or else from the file. A blank value counts as unset.
    pub fn get(&self, variable: &str) -> Option<String> {
        let filled = |value: &str| Some(value.trim().to_owned()).filter(|value| !value.is_empty());
        env::text(variable).and_then(|value| filled(&value)).or_else(|| filled(self.0.get(variable)?))
    }

    /// Appends a key to the file. An earlier line for the same variable stays, and the later one wins.
    pub fn save(settings: &Settings, variable: &str, key: &str, cancel: &Cancel) -> Result<()> {
        let path = settings.data_path("env")?;
        let locked = LockedFile::acquire(&path, cancel)?;
        let old = text::read(&path)?.unwrap_or_default();
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
        locked.write(format!("{old}{gap}{variable}={key}\n").as_bytes())
    }
}

fn assignment(line: &str) -> Option<(String, String)> {
    let (name, value) = parse_assignment(line)?;
    let value = match value {
        AssignedValue::Quoted(value) => value,
        AssignedValue::Unclosed(_) => return None,
        AssignedValue::Bare(rest) => {
            rest.split_whitespace().next().filter(|word| !word.starts_with('#')).unwrap_or_default()
        }
    };
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name.to_owned(), value.to_owned()))
}
