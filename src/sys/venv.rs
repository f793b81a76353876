//! A project's Python environment, which nobody has activated for a scheduled job or for `check --all`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{env, paths};

const NAMES: [&str; 2] = [".venv", "venv"];

/// The nearest at or above `inner`. Both are from `top`. There is none if the person has activated one in `top`.
pub fn nearest(top: &Path, inner: &Path) -> Option<PathBuf> {
    if env::value("VIRTUAL_ENV").is_some_and(|active| paths::real(active.as_ref()).starts_with(top)) {
        return None;
    }
    let mut candidates = inner.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    candidates.find(|venv| top.join(venv).join("pyvenv.cfg").is_file())
}

/// `PATH`, with its programs first.
pub fn search_path(venv: &Path) -> Option<OsString> {
    let others = env::value("PATH").unwrap_or("/usr/bin:/bin".into());
    std::env::join_paths([venv.join("bin")].into_iter().chain(std::env::split_paths(&others))).ok()
}
