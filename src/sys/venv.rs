//! A project's Python environment, which nobody has activated for a scheduled job or for `check --all`.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{env, paths::children, text};

const NAMES: [&str; 2] = [".venv", "venv"];

/// Those at or above `inner`, the nearest first. All are from `top`.
pub fn around(top: &Path, inner: &Path) -> impl Iterator<Item = PathBuf> {
    let candidates = inner.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)));
    candidates.filter(|venv| top.join(venv).join("pyvenv.cfg").is_file())
}

pub fn site_packages(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(&venv.join("lib")).map(|python| python.join("site-packages"))
}

/// Where its Python finds modules. A `.pth` file adds the folders that it lists, as for an editable install.
pub fn module_folders(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    site_packages(venv).flat_map(|site| {
        let lists = children(&site).filter(|file| file.extension().is_some_and(|it| it == "pth"));
        let lists = Vec::from_iter(lists.filter_map(|file| text::read(&file).ok()?));
        let listed = lists.iter().flat_map(|list| list.lines()).map(|line| site.join(line.trim_end()));
        Vec::from_iter(listed.filter(|it| it.is_dir()).chain([site.clone()]))
    })
}

/// `PATH`, with its programs last: a model can write a venv, and must not thereby replace a program of the person's.
pub fn search_path(venv: &Path) -> Option<OsString> {
    std::env::join_paths(std::env::split_paths(&env::value("PATH")?).chain([venv.join("bin")])).ok()
}
