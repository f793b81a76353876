//! Dependency folders through which a gate may test the person's code and not the patch. Some link back to it: Linux
//! mounts the clone over that code, and a Mac cannot. Others hold a copy of it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use url::Url;

use crate::{
    sys::{
        paths::{self, children},
        text, venv,
    },
    workspace::snapshot,
};

/// The `direct_url.json` of a Python package that was installed from a folder or a wheel.
#[derive(Deserialize)]
struct InstalledFrom {
    url: String,
    #[serde(default)]
    dir_info: FolderInstall,
}

#[derive(Default, Deserialize)]
struct FolderInstall {
    #[serde(default)]
    editable: bool,
}

/// Those of `dependencies` that give `clone` the code of `original`.
pub fn find(dependencies: &[PathBuf], clone: &Path, original: &Path) -> Vec<String> {
    let misleads = |folder: &&PathBuf| {
        let (lent, seen) = (original.join(folder), clone.join(folder));
        let is_replaced = !seen.is_symlink() && children(&seen).next().is_some();
        seen.is_symlink() && (has_editable_install(&lent, original) || has_workspace_link(&lent, original))
            || !is_replaced && has_installed_copy(&lent, original)
    };
    dependencies.iter().filter(misleads).map(|folder| paths::text(folder)).collect()
}

fn has_installed_copy(venv: &Path, original: &Path) -> bool {
    let copied_from = |package: PathBuf| {
        let from: InstalledFrom = serde_json::from_str(&text::read(&package.join("direct_url.json")).ok()??).ok()?;
        Url::parse(&from.url).ok()?.to_file_path().ok().filter(|_| !from.dir_info.editable)
    };
    let installed = venv::site_packages(venv).flat_map(|folder| children(&folder));
    let packages = installed.filter(|it| paths::name(it).ends_with(".dist-info"));
    packages.filter_map(copied_from).any(|source| paths::canonical_or_same(&source).starts_with(original))
}

fn has_editable_install(venv: &Path, original: &Path) -> bool {
    venv::added_folders(venv).iter().any(|folder| folder.starts_with(original))
}

fn has_workspace_link(modules: &Path, original: &Path) -> bool {
    let scopes = children(modules).filter(|child| paths::name(child).starts_with('@'));
    let is_own = |inner: &Path| !inner.ancestors().any(snapshot::holds_dependencies);
    let packages = children(modules).chain(scopes.flat_map(|scope| children(&scope)));
    packages
        .filter(|it| it.is_symlink())
        .any(|link| paths::canonical_or_same(&link).strip_prefix(original).is_ok_and(is_own))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn only_a_link_to_a_folder_that_leads_back_is_found() {
        let top = tempfile::tempdir().unwrap();
        let (original, clone) = (paths::canonical_or_same(top.path()).join("app"), top.path().join("clone"));
        let (site, modules) = (original.join(".venv/lib/python3.13/site-packages"), original.join("node_modules"));
        for folder in [&site, &modules.join("@app"), &modules.join(".pnpm/left"), &original.join("ui"), &clone] {
            fs::create_dir_all(folder).unwrap();
        }
        let dependencies = [".venv", "node_modules"].map(PathBuf::from);
        dependencies.iter().for_each(|folder| symlink(original.join(folder), clone.join(folder)).unwrap());
        let found = || find(&dependencies, &clone, &original).join(" ");

        fs::write(site.join("distutils-precedence.pth"), "import os\n").unwrap();
        fs::write(site.join("_sibling.pth"), paths::text(&original) + "-utils\n").unwrap();
        symlink(".pnpm/left", modules.join("left")).unwrap();
        assert_eq!(found(), "");
        fs::write(site.join("_app.pth"), paths::text(&original.join("src"))).unwrap();
        symlink("../../ui", modules.join("@app/ui")).unwrap();
        assert_eq!(found(), ".venv node_modules");
        fs::remove_file(clone.join(".venv")).and_then(|()| fs::create_dir(clone.join(".venv"))).unwrap();
        assert_eq!(found(), "node_modules");
    }
}
