//! A project's Python environment, which nobody has activated for a scheduled job or for `check --all`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{
    env,
    paths::{self, children},
    text,
};

const NAMES: [&str; 2] = [".venv", "venv"];

/// Those at or above `inner`, the nearest first. All are from `top`.
pub fn around(top: &Path, inner: &Path) -> impl Iterator<Item = PathBuf> {
    let candidates = inner.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    candidates.filter(|venv| top.join(venv).join("pyvenv.cfg").is_file())
}

pub fn site_packages(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(&venv.join("lib")).map(|python| python.join("site-packages"))
}

/// Where its Python finds modules.
pub fn module_folders(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    site_packages(venv).chain(added_folders(venv))
}

/// Those outside it that editable installs add. A `.pth` file lists them, or has code that quotes them, and a finder
/// of setuptools quotes each package in them.
pub fn added_folders(venv: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for site in site_packages(venv) {
        for file in children(&site) {
            let name = paths::name(&file);
            let is_finder = name.starts_with("__editable__") && name.ends_with(".py");
            let Some(Ok(Some(text))) = (is_finder || name.ends_with(".pth")).then(|| text::read(&file)) else {
                continue;
            };
            let quoted = text.split(['\'', '"']).skip(1).filter(|it| it.starts_with('/')).map(Path::new);
            if is_finder {
                folders.extend(quoted.filter_map(Path::parent).map(paths::canonical_or_same));
            } else {
                let listed = text.lines().map(|line| site.join(line.trim_end()));
                folders.extend(listed.chain(quoted.map(Path::to_owned)).map(|it| paths::canonical_or_same(&it)));
            }
        }
    }
    let real = paths::canonical_or_same(venv);
    folders.retain(|folder| !folder.starts_with(venv) && !folder.starts_with(&real));
    folders
}

/// `PATH`, with its programs last: a model can write a venv, and must not thereby replace a program of the person's.
pub fn search_path(venv: &Path) -> Option<OsString> {
    std::env::join_paths(std::env::split_paths(&env::value("PATH")?).chain([venv.join("bin")])).ok()
}
