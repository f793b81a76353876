//! Reads git's settings, with git's order of precedence.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BStr, BString, ByteSlice};

use super::program::GitProgram;
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, env, paths, text},
};

/// The words that show that a config file could affect what chime reads in process.
const RELEVANT_WORDS: &[&str] =
    &["excludesfile", "attributesfile", "ignorecase", "autocrlf", "filemode", "[include", "[remote", "[branch"];

/// One key and value of git's settings.
#[derive(Clone)]
pub struct Entry {
    /// The full key. Its section and name are in lower case.
    pub key: BString,
    /// The value, or `None` for a key with no value, which means true.
    pub value: Option<BString>,
}

impl Entry {
    /// Parses one record of `git config --list -z`.
    pub fn parse(record: &[u8]) -> Self {
        match record.split_once_str("\n") {
            Some((key, value)) => Self { key: key.into(), value: Some(value.into()) },
            None => Self { key: record.into(), value: None },
        }
    }
}

/// The settings that apply to one repository.
pub struct Config {
    /// The entries, from lowest to highest precedence.
    pub entries: Vec<Entry>,
}

impl Config {
    /// Reads the repository's settings with `git config`.
    pub fn read(program: &GitProgram) -> Result<Self> {
        Ok(Self::parse(&program.run(&["config", "--list", "-z"])?))
    }

    /// Parses the output of `git config -z`.
    pub fn parse(listing: &[u8]) -> Self {
        Self { entries: listing.split_str("\0").map(Entry::parse).collect() }
    }

    /// Returns every value of `key`, from lowest to highest precedence.
    pub fn all<'a>(&'a self, key: &[u8]) -> impl DoubleEndedIterator<Item = &'a BStr> {
        let entries = self.entries.iter().filter(move |entry| entry.key == key);
        entries.map(|entry| entry.value.as_ref().map_or(b"true".as_bstr(), |value| value.as_bstr()))
    }

    /// Returns the value of `key` that takes effect.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&BStr> {
        self.all(key.as_ref()).next_back()
    }

    /// Returns the value of `key` as a boolean, or `None` if it is not set.
    pub fn flag(&self, key: &str) -> Option<bool> {
        let is_false = |value: &BStr| {
            ["", "0", "false", "no", "off"].iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
        };
        self.get(key).map(|value| !is_false(value))
    }

    pub fn hash_kind(&self) -> gix_hash::Kind {
        match self.get("extensions.objectformat") {
            Some(format) if format == "sha256" => gix_hash::Kind::Sha256,
            _ => gix_hash::Kind::Sha1,
        }
    }

    /// Returns the file that `key` names. The default is `name` in git's folder under `XDG_CONFIG_HOME`.
    pub fn user_file(&self, key: &str, name: &str, root: &Path) -> Option<PathBuf> {
        let home = env::home();
        if let Some(written) = self.get(key) {
            return Some(paths::resolve(Path::new(OsStr::from_bytes(written)), root, home.as_deref()));
        }
        let config_home = match env::value("XDG_CONFIG_HOME") {
            Some(folder) => PathBuf::from(folder),
            None => home?.join(".config"),
        };
        Some(config_home.join("git").join(name))
    }
}

/// The settings that apply to every repository.
#[derive(Default)]
pub struct GlobalConfig {
    /// The entries from the system's and the user's files, which a repository's own settings override.
    files: Vec<Entry>,
    /// The entries from environment variables, which override a repository's own settings.
    environment: Vec<Entry>,
    /// Whether an `includeIf` makes a setting that chime reads in process differ between repositories.
    pub is_conditional: bool,
}

impl GlobalConfig {
    pub fn read(cancel: &Cancel) -> Result<Self> {
        let args = ["--git-dir=/dev/null", "config", "--list", "-z", "--includes", "--show-scope", "--show-origin"];
        let listing = GitProgram::new(Path::new("/"), cancel).run(&args).map_err(|error| match error.code {
            Code::GitFailed => Error {
                message: error.message.replacen("read /:", "read your settings:", 1),
                hint: "run `git config --list` and fix the file that it names".to_owned(),
                ..error
            },
            _ => error,
        })?;

        let mut global = Self::default();
        let fields: Vec<&[u8]> = listing.split_str("\0").collect();
        for &[scope, origin, record] in fields.as_chunks().0 {
            let entry = Entry::parse(record);
            global.is_conditional |= is_relevant_include(&entry, origin);
            if scope == b"command" {
                global.environment.push(entry);
            } else {
                global.files.push(entry);
            }
        }
        Ok(global)
    }

    /// Combines the global settings with a repository's own entries.
    pub fn with_local(&self, local: Vec<Entry>) -> Config {
        let entries = self.files.iter().cloned().chain(local).chain(self.environment.iter().cloned());
        Config { entries: entries.collect() }
    }
}

/// Returns whether `entry` is an `includeIf` whose file could affect what chime reads in process. `origin` is the file
/// that holds the entry, as `--show-origin` prints it.
fn is_relevant_include(entry: &Entry, origin: &[u8]) -> bool {
    if !entry.key.starts_with(b"includeif.") {
        return false;
    }
    let Some(target) = &entry.value else { return false };
    let origin = Path::new(OsStr::from_bytes(origin.strip_prefix(b"file:").unwrap_or(origin)));
    let target = Path::new(OsStr::from_bytes(target));
    let file = paths::resolve(target, origin.parent().unwrap_or(origin), env::home().as_deref());
    let content = text::read_regular_file(&file, text::MAX_FILE_BYTES).unwrap_or_default().to_ascii_lowercase();
    RELEVANT_WORDS.iter().any(|word| content.contains_str(word))
}
