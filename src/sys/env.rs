//! The process's environment.
#![expect(clippy::disallowed_methods, reason = "the one place that reads the environment")]

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use crate::error::{Code, Error, Result};

/// An empty variable counts as unset, as it does in CI templates that always define it.
pub fn value(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

pub fn text(name: &str) -> Option<String> {
    value(name).map(|value| value.to_string_lossy().into_owned())
}

pub fn names() -> impl Iterator<Item = String> {
    env::vars_os().filter_map(|(name, _)| name.into_string().ok())
}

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
    })
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// This program, by a name that outlives an upgrade: a package manager links it from `PATH` into a versioned folder.
pub fn own_program() -> Result<PathBuf> {
    let real = env::current_exe().and_then(|path| path.canonicalize());
    let real = real.map_err(|cause| Error::io("find", "chime".as_ref(), &cause))?;
    Ok(on_path("chime").find(|path| path.canonicalize().is_ok_and(|it| it == real)).unwrap_or(real))
}

/// This very program. On Linux that holds even after its file was replaced, by an upgrade or by a model's build.
pub fn running_program() -> Result<PathBuf> {
    let link = Path::new("/proc/self/exe");
    if link.is_symlink() { Ok(link.to_owned()) } else { own_program() }
}

/// The files of this name in the absolute folders of `PATH`.
pub fn on_path(program: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> =
        env::split_paths(&narrowed_path().or_else(|| value("PATH")).unwrap_or_default()).collect();
    folders.into_iter().map(move |folder| folder.join(program)).filter(|path| path.is_absolute() && path.is_file())
}

static NARROWED_PATH: OnceLock<OsString> = OnceLock::new();

/// From now on chime's own helpers, such as git, are not looked for in a folder that a model can write, as they would
/// be with the project's `.venv/bin` on `PATH`.
pub fn exclude_from_path(folder: &Path) {
    let is_safe = |entry: &PathBuf| {
        entry.is_absolute() && !entry.starts_with(folder) && !super::paths::resolve_symlinks(entry).starts_with(folder)
    };
    let safe =
        env::join_paths(env::split_paths(&value("PATH").unwrap_or_default()).filter(is_safe)).unwrap_or_default();
    // An empty one would mean the current folder.
    NARROWED_PATH.get_or_init(|| if safe.is_empty() { "/usr/bin:/bin".into() } else { safe });
}

pub fn narrowed_path() -> Option<OsString> {
    NARROWED_PATH.get().cloned()
}
