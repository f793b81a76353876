//! Reads chime's environment: variables, the home and current folders, and the programs on `PATH`.
#![expect(clippy::disallowed_methods, reason = "the one place that reads the environment")]

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::process::policy;
use crate::error::{Code, Error, Result};

/// Returns a variable's value. An empty variable counts as unset, because CI templates often define it regardless.
pub fn value(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Returns a non-empty variable's value as text, with U+FFFD for bytes that are not UTF-8.
pub fn text(name: &str) -> Option<String> {
    value(name).map(|value| value.to_string_lossy().into_owned())
}

/// Returns the name of each variable, skipping names that are not UTF-8.
pub fn variable_names() -> impl Iterator<Item = String> {
    env::vars_os().filter_map(|(name, _)| name.into_string().ok())
}

/// Returns the user's home folder, if it is an absolute path.
pub fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

pub fn current_dir() -> Result<PathBuf> {
    env::current_dir().map_err(|cause| {
        Error::new(
            Code::MissingFolder,
            format!("cannot read the current folder: {cause}"),
            "change to a folder that exists, or give -C an absolute path",
        )
        .with_source(cause)
    })
}

/// Returns the number of CPU cores that chime may use.
pub fn cpu_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Returns a path to chime that survives an upgrade. A package manager installs into a versioned folder and links to
/// it from `PATH`, so that link is preferred.
pub fn stable_executable() -> Result<PathBuf> {
    let executable = env::current_exe()
        .and_then(|path| path.canonicalize())
        .map_err(|cause| Error::io("find", "chime".as_ref(), &cause))?;
    let link = find_on_path("chime").find(|path| path.canonicalize().is_ok_and(|target| target == executable));
    Ok(link.unwrap_or(executable))
}

/// Returns a path to the running executable. On Linux the path stays valid even after an upgrade or a model's build
/// has replaced the file.
pub fn running_executable() -> Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.is_symlink() { Ok(link.to_owned()) } else { stable_executable() }
}

/// Returns each file of this name in the absolute folders of `PATH`, skipping excluded folders.
pub fn find_on_path(program: &str) -> impl Iterator<Item = PathBuf> {
    let search_path = policy::narrowed_path().or_else(|| value("PATH")).unwrap_or_default();
    let folders: Vec<PathBuf> = env::split_paths(&search_path).collect();
    folders.into_iter().map(move |folder| folder.join(program)).filter(|path| path.is_absolute() && path.is_file())
}
