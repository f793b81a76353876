//! Git's settings, as git reads them.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use bstr::{BStr, BString, ByteSlice};

use super::program::Program;
use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, env, paths, text},
};

/// Words by which a file of settings could bear on what chime reads in process.
const RELEVANT: &[&str] =
    &["excludesfile", "attributesfile", "ignorecase", "autocrlf", "filemode", "[include", "[remote", "[branch"];

#[derive(Clone)]
pub struct Entry {
    /// Section and name are in lower case.
    pub key: BString,
    /// `None` for a key that stands alone, which means true.
    pub value: Option<BString>,
}

impl Entry {
    /// One record of `git config --list -z`.
    pub fn parse(record: &[u8]) -> Self {
        match record.split_once_str("\n") {
            Some((key, value)) => Self { key: key.into(), value: Some(value.into()) },
            None => Self { key: record.into(), value: None },
        }
    }
}

/// Entries in order of rising precedence.
pub struct Config(pub Vec<Entry>);

impl Config {
    pub fn ask(program: &Program) -> Result<Self> {
        Ok(Self(program.run(&["config", "--list", "-z"])?.split_str("\0").map(Entry::parse).collect()))
    }

    pub fn all<'a>(&'a self, key: &[u8]) -> impl DoubleEndedIterator<Item = &'a BStr> {
        let entries = self.0.iter().filter(move |entry| entry.key == key);
        entries.map(|entry| entry.value.as_ref().map_or(b"true".as_bstr(), |value| value.as_bstr()))
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&BStr> {
        self.all(key.as_ref()).next_back()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let is_false =
            |value: &BStr| ["", "0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no.as_bytes()));
        self.get(key).map(|value| !is_false(value))
    }

    pub fn hash_kind(&self) -> gix_hash::Kind {
        match self.get("extensions.objectformat") {
            Some(format) if format == "sha256" => gix_hash::Kind::Sha256,
            _ => gix_hash::Kind::Sha1,
        }
    }

    /// The file that `key` names, by default `name` in git's folder under `XDG_CONFIG_HOME`.
    pub fn personal_file(&self, key: &str, name: &str, root: &Path) -> Option<PathBuf> {
        let home = env::home();
        match self.get(key) {
            Some(written) => Some(paths::resolve(Path::new(OsStr::from_bytes(written)), root, home.as_deref())),
            None => env::value("XDG_CONFIG_HOME")
                .map(PathBuf::from)
                .or_else(|| Some(home?.join(".config")))
                .map(|folder| folder.join("git").join(name)),
        }
    }
}

/// The settings that hold in every repository.
#[derive(Default)]
pub struct GlobalConfig {
    files: Vec<Entry>,
    environment: Vec<Entry>,
    /// An `includeIf` makes them differ between repositories in a way that matters here.
    pub is_conditional: bool,
}

impl GlobalConfig {
    pub fn read(cancel: &Cancel) -> Result<Self> {
        let args = ["--git-dir=/dev/null", "config", "--list", "-z", "--includes", "--show-scope", "--show-origin"];
        let listing = Program::new(Path::new("/"), cancel).run(&args).map_err(|error| match error.code {
            Code::GitFailed => Error {
                message: error.message.replacen("read /:", "read your settings:", 1),
                hint: "run `git config --list` and mend the file that it names".to_owned(),
                ..error
            },
            _ => error,
        })?;
        let mut personal = Self::default();
        let fields: Vec<&[u8]> = listing.split_str("\0").collect();
        for &[scope, origin, record] in fields.as_chunks().0 {
            let entry = Entry::parse(record);
            personal.is_conditional |= is_relevant_include(&entry, origin);
            if scope == b"command" { &mut personal.environment } else { &mut personal.files }.push(entry);
        }
        Ok(personal)
    }

    /// The whole of a repository's settings, given its own.
    pub fn around(&self, own: Vec<Entry>) -> Config {
        Config(self.files.iter().cloned().chain(own).chain(self.environment.iter().cloned()).collect())
    }
}

fn is_relevant_include(entry: &Entry, origin: &[u8]) -> bool {
    let Some(target) = entry.value.as_ref().filter(|_| entry.key.starts_with(b"includeif.")) else {
        return false;
    };
    let origin = Path::new(OsStr::from_bytes(origin.strip_prefix(b"file:").unwrap_or(origin)));
    let target = Path::new(OsStr::from_bytes(target));
    let file = paths::resolve(target, origin.parent().unwrap_or(origin), env::home().as_deref());
    let content = text::read_regular(&file, text::MAX_FILE_BYTES).unwrap_or_default().to_ascii_lowercase();
    RELEVANT.iter().any(|word| content.contains_str(word))
}
