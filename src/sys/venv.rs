//! Finds a project's Python virtual environment. Nobody has activated it when a scheduled job or `check --all` runs.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{
    env,
    paths::{self, readable_children},
    text,
};

const VENV_NAMES: [&str; 2] = [".venv", "venv"];

/// Returns the virtual environments in `folder` and its ancestors, nearest first. `folder` and the results are relative
/// to `root`.
pub fn find_upwards(root: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let candidates = folder.ancestors().flat_map(|ancestor| VENV_NAMES.map(|name| ancestor.join(name)));
    candidates.filter(|venv| root.join(venv).join("pyvenv.cfg").is_file())
}

/// Returns the `site-packages` folder of each Python version in the environment.
pub fn site_packages(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    readable_children(&venv.join("lib")).map(|python| python.join("site-packages"))
}

/// Returns the folders in which the environment's Python finds installed modules.
pub fn module_folders(venv: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    site_packages(venv).chain(editable_install_folders(venv))
}

/// Returns the folders outside the environment that editable installs add to Python's module path.
///
/// A `.pth` file lists such folders, or has code that quotes them. A setuptools finder quotes each package in them.
pub fn editable_install_folders(venv: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for site in site_packages(venv) {
        for file in readable_children(&site) {
            let name = paths::file_name(&file);
            let is_finder = name.starts_with("__editable__") && name.ends_with(".py");
            if !is_finder && !name.ends_with(".pth") {
                continue;
            }
            let Ok(Some(content)) = text::read(&file) else { continue };

            let quoted_paths = content.split(['\'', '"']).skip(1).filter(|piece| piece.starts_with('/')).map(Path::new);
            if is_finder {
                folders.extend(quoted_paths.filter_map(Path::parent).map(paths::canonical_or_same));
            } else {
                folders.extend(content.lines().map(|line| paths::canonical_or_same(&site.join(line.trim_end()))));
                folders.extend(quoted_paths.map(paths::canonical_or_same));
            }
        }
    }

    let canonical_venv = paths::canonical_or_same(venv);
    folders.retain(|folder| !folder.starts_with(venv) && !folder.starts_with(&canonical_venv));
    folders
}

/// Returns `PATH` as it is once the environment is activated.
pub fn activated_path(venv: &Path) -> Option<OsString> {
    let path = env::value("PATH")?;
    std::env::join_paths([venv.join("bin")].into_iter().chain(std::env::split_paths(&path))).ok()
}

/// Returns `PATH` with the environment's `bin` folder appended. It comes last because a model can write to a virtual
/// environment, and must not be able to shadow one of the user's programs.
pub fn search_path(venv: &Path) -> Option<OsString> {
    let path = env::value("PATH")?;
    let folders = std::env::split_paths(&path).chain([venv.join("bin")]);
    std::env::join_paths(folders).ok()
}
