//! A project's Python environment, which nobody has activated for a scheduled job or for `check --all`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{env, paths::children};

const NAMES: [&str; 2] = [".venv", "venv"];

/// Those at or above `inner`, the nearest first. All are from `top`.
pub fn around(top: &Path, inner: &Path) -> impl Iterator<Item = PathBuf> {
    let candidates = inner.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    candidates.filter(|venv| top.join(venv).join("pyvenv.cfg").is_file())
}

pub fn site_packages(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(&venv.join("lib")).map(|python| python.join("site-packages"))
}

/// `PATH`, with its programs last: a model can write a venv, and must not thereby replace a program of the person's.
pub fn search_path(venv: &Path) -> Option<OsString> {
    std::env::join_paths(std::env::split_paths(&env::value("PATH")?).chain([venv.join("bin")])).ok()
}
