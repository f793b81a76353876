//! Installs, updates and removes packages. An installed package is a copy, so it changes only when the user updates it.
//!
//! `fetch.rs` makes the copy, and `contents.rs` says what is in it. The record is in `config::extensions`.

mod contents;
mod fetch;

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub use self::contents::{Contents, Runnable, RunnableKind};
use self::fetch::Fetched;
use crate::{
    capability::{Context, json_text},
    config::extensions::{PACKAGES_FOLDER, Package, PackageRecord, RECORD_FILE},
    error::{Code, Error, Result},
    sys::{
        paths, redact,
        store::{self, LockedFile},
        text, words,
    },
};

/// The installed packages, locked against other changes.
pub struct Packages<'a> {
    pub record: PackageRecord,
    lock: LockedFile,
    folder: PathBuf,
    cx: &'a Context<'a>,
}

/// What became of a package that was to be installed.
pub struct Installation {
    pub package: Package,
    pub contents: Contents,
    /// Whether the package is installed. It is not if what it runs has yet to be confirmed.
    pub is_installed: bool,
    /// Whether what would run differs from what the user was shown before they confirmed.
    pub has_changed_since_shown: bool,
    /// The files that are new or differ from the installed version's. It is empty if none is installed.
    pub changed_files: Vec<String>,
}

impl<'a> Packages<'a> {
    pub fn lock(cx: &'a Context<'a>) -> Result<Self> {
        let lock = LockedFile::acquire(&cx.settings.data_path(RECORD_FILE)?, cx.cancel)?;
        let folder = cx.settings.data_path(PACKAGES_FOLDER)?;
        store::create_folder_for(&folder.join("package"))?;
        let folder = paths::resolve_symlinks(&folder);
        // Under the lock, any temporary folder is one that a killed chime left.
        for abandoned in paths::readable_children(&folder).filter(|path| paths::file_name(path).starts_with(".fetch-"))
        {
            store::remove_tree(&abandoned);
        }
        Ok(Self { record: PackageRecord::read(cx.settings)?, lock, folder, cx })
    }

    pub fn find(&self, name: &str) -> Result<&Package> {
        self.record.packages.iter().find(|package| package.name == name.to_lowercase()).ok_or_else(|| {
            let names = self.record.packages.iter().map(|package| package.name.as_str());
            Error::unknown(Code::UnknownPackage, "package", name, names, "see `chime extensions list`")
        })
    }

    /// Fetches `wanted` and installs it, in place of any package of its name. If it would run anything that the user
    /// has not confirmed before, that takes `is_confirmed`.
    pub fn install(&mut self, wanted: Package, is_confirmed: bool) -> Result<Installation> {
        let fetched = fetch::fetch(&wanted, &self.folder, self.cx.control(Duration::ZERO))?;
        let mut contents = Contents::read(&wanted.name, &fetched.folder, self.cx)?;
        for bad_file in &mut contents.bad_files {
            let prefix = format!("{}/", fetched.folder.display());
            bad_file.path = bad_file.path.replace(&prefix, "");
            bad_file.error.message = bad_file.error.message.replace(&prefix, "");
        }
        if contents.is_empty() {
            return Err(nothing_to_install_error(&wanted, &contents, &fetched));
        }

        let installed_folder =
            self.find(&wanted.name).ok().map(|installed| installed.folder(self.cx.settings)).transpose()?;
        let changed_files = installed_folder.map(|folder| files_changed_from(&folder, &fetched)).unwrap_or_default();
        let runs_hash = hash_of_runs(&contents, &fetched);
        let needs_consent = runs_hash.is_some() && runs_hash != wanted.confirmed_hash;
        let shown_file = self.folder.join(format!(".{}.shown", wanted.name));
        let shown_hash = text::read(&shown_file)?;
        let has_changed_since_shown = needs_consent && is_confirmed && shown_hash.is_some() && shown_hash != runs_hash;
        let is_installed = !needs_consent || (is_confirmed && !has_changed_since_shown);

        let content_hash = hash(fetched.file_hashes.iter().map(|(path, hash)| format!("{path:?} {hash}")));
        let package =
            Package { commit: fetched.commit.clone(), content_hash, confirmed_hash: runs_hash.clone(), ..wanted };
        if is_installed {
            self.put_in_place(&package, &fetched)?;
            store::remove(&shown_file)?;
        } else {
            store::write_private(&shown_file, runs_hash.unwrap_or_default().as_bytes())?;
        }
        Ok(Installation { package, contents, is_installed, has_changed_since_shown, changed_files })
    }

    /// Moves the copy to its folder and then records it, so that a crash leaves the earlier version whole and in use.
    fn put_in_place(&mut self, package: &Package, fetched: &Fetched) -> Result<()> {
        let folder = package.version_folder(self.cx.settings)?;
        let earlier =
            self.find(&package.name).ok().map(|earlier| earlier.version_folder(self.cx.settings)).transpose()?;
        if earlier.as_ref() != Some(&folder) || !package.folder(self.cx.settings)?.is_dir() {
            store::remove_tree(&folder);
            let new_folder = fetched.folder.parent().unwrap_or(&fetched.folder);
            let files = fetched.file_hashes.keys().map(|path| fetched.folder.join(path));
            store::sync_under(new_folder, &files.filter(|path| !path.is_symlink()).collect::<Vec<_>>())?;
            fs::rename(new_folder, &folder).map_err(|cause| Error::io("create", &folder, &cause))?;
            store::sync_folder_of(&folder)?;
        }

        match self.record.packages.iter_mut().find(|installed| installed.name == package.name) {
            Some(installed) => *installed = package.clone(),
            None => self.record.packages.push(package.clone()),
        }
        self.save()?;
        if let Some(earlier) = earlier.filter(|earlier| *earlier != folder) {
            store::remove_tree(&earlier);
        }
        Ok(())
    }

    /// Removes a package and its copy, and returns it.
    pub fn remove(&mut self, name: &str) -> Result<Package> {
        let package = self.find(name)?.clone();
        let folder = package.version_folder(self.cx.settings)?;
        self.record.packages.retain(|installed| installed.name != package.name);
        self.save()?;
        store::remove_tree(&folder);
        Ok(package)
    }

    fn save(&self) -> Result<()> {
        self.lock.write(json_text(&self.record).as_bytes())
    }
}

/// Returns a hash of what the package would run, or `None` if it runs nothing. A command may run any of the package's
/// files, so all of them count except for Markdown.
fn hash_of_runs(contents: &Contents, fetched: &Fetched) -> Option<String> {
    let runs = contents.runs.iter().map(|Runnable { kind, name, command }| format!("{kind} {name:?} {command:?}"));
    let is_named = |path: &Path| contents.runs.iter().any(|run| run.command.contains(&paths::file_name(path)));
    let may_run = |path: &Path| path.extension().is_none_or(|extension| extension != "md") || is_named(path);
    let files =
        fetched.file_hashes.iter().filter(|(path, _)| may_run(path)).map(|(path, hash)| format!("{path:?} {hash}"));
    (!contents.runs.is_empty()).then(|| hash(runs.chain(files)))
}

fn files_changed_from(installed_folder: &Path, fetched: &Fetched) -> Vec<String> {
    let differs =
        |path: &&PathBuf| fs::read(installed_folder.join(path)).ok() != fs::read(fetched.folder.join(path)).ok();
    fetched.file_hashes.keys().filter(differs).map(|path| paths::to_text(path)).collect()
}

fn hash(lines: impl Iterator<Item = String>) -> String {
    words::sha256_hex(lines.collect::<Vec<_>>().join("\n"))
}

fn nothing_to_install_error(package: &Package, contents: &Contents, fetched: &Fetched) -> Error {
    if let Some(bad_file) = contents.bad_files.first() {
        return bad_file.error.clone();
    }
    let source = redact::urls(&package.source);
    let place = package.path.as_ref().map_or_else(|| source.clone(), |path| format!("{path} in {source}"));
    let is_part = |folder: &&Path| ["skills", "commands", "agents"].iter().any(|part| folder.ends_with(part));
    let inner_package = fetched.file_hashes.keys().find_map(|path| path.ancestors().skip(1).find(is_part)?.parent());
    let hint = match inner_package.filter(|folder| *folder != Path::new("")) {
        Some(folder) => format!("name a folder in it with --path, such as {}", folder.display()),
        None => {
            "a package has any of skills/, commands/, agents/, themes/, hooks.json and mcp.json at its top".to_owned()
        }
    };
    Error::new(Code::BadFile, format!("{place} has no extensions"), hint)
}
