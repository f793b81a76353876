//! Finds the shared dependency folders through which a gate may test the user's checkout in place of the patch.
//!
//! Some folders link back to the checkout. That is harmless on Linux, where the sandbox mounts the clone over the
//! checkout, but macOS cannot do so. Other folders hold an installed copy of the checkout's code.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use url::Url;

use crate::{
    sys::{
        paths::{self, readable_children},
        text, venv,
    },
    workspace::snapshot,
};

/// The `direct_url.json` of a Python package that was installed from a folder or a wheel.
#[derive(Deserialize)]
struct DirectUrl {
    url: String,
    #[serde(default)]
    dir_info: DirInfo,
}

#[derive(Default, Deserialize)]
struct DirInfo {
    #[serde(default)]
    editable: bool,
}

/// Returns those `dependencies` that expose the code of `original` to commands in `clone`.
pub fn find(dependencies: &[PathBuf], clone: &Path, original: &Path) -> Vec<String> {
    dependencies
        .iter()
        .filter(|folder| exposes_original(folder, clone, original))
        .map(|folder| paths::to_text(folder))
        .collect()
}

fn exposes_original(folder: &Path, clone: &Path, original: &Path) -> bool {
    let in_original = original.join(folder);
    let in_clone = clone.join(folder);
    if in_clone.is_symlink() {
        return has_editable_install(&in_original, original)
            || has_workspace_link(&in_original, original)
            || has_installed_copy(&in_original, original);
    }
    // An empty folder is only a mount point for the original's. One that has files belongs to the clone itself.
    let is_replaced = readable_children(&in_clone).next().is_some();
    !is_replaced && has_installed_copy(&in_original, original)
}

/// Returns whether `venv` has a package that was copied from a folder or a wheel inside `original`.
fn has_installed_copy(venv: &Path, original: &Path) -> bool {
    venv::site_packages(venv)
        .flat_map(|folder| readable_children(&folder))
        .filter(|path| paths::file_name(path).ends_with(".dist-info"))
        .filter_map(|dist_info| copied_from(&dist_info))
        .any(|source| paths::canonical_or_same(&source).starts_with(original))
}

/// Returns the local path from which a package was installed, unless the install is editable.
fn copied_from(dist_info: &Path) -> Option<PathBuf> {
    let json = text::read(&dist_info.join("direct_url.json")).ok()??;
    let direct_url: DirectUrl = serde_json::from_str(&json).ok()?;
    if direct_url.dir_info.editable {
        return None;
    }
    Url::parse(&direct_url.url).ok()?.to_file_path().ok()
}

fn has_editable_install(venv: &Path, original: &Path) -> bool {
    venv::editable_install_folders(venv).iter().any(|folder| folder.starts_with(original))
}

/// Returns whether a package in `node_modules` is a link to the source code of `original`, and not to a dependency.
fn has_workspace_link(node_modules: &Path, original: &Path) -> bool {
    let scopes = readable_children(node_modules).filter(|child| paths::file_name(child).starts_with('@'));
    let packages = readable_children(node_modules).chain(scopes.flat_map(|scope| readable_children(&scope)));
    let is_source_code = |relative: &Path| !relative.ancestors().any(snapshot::is_dependency_folder_name);
    packages
        .filter(|package| package.is_symlink())
        .any(|link| paths::canonical_or_same(&link).strip_prefix(original).is_ok_and(is_source_code))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;
    use crate::workspace::snapshot::{ProjectCopy, Sharing};

    #[test]
    fn finds_only_symlinked_folders_that_link_back_to_the_checkout() {
        let temp = tempfile::tempdir().unwrap();
        let original = paths::canonical_or_same(temp.path()).join("app");
        let [linked, mounted] =
            ["linked", "mounted"].map(|name| ProjectCopy::at(original.with_file_name(name), &original));
        let clone = linked.root.clone();
        let site_packages = original.join(".venv/lib/python3.13/site-packages");
        let modules = original.join("node_modules");
        for folder in [
            &site_packages,
            &modules.join("@app"),
            &modules.join(".pnpm/left"),
            &original.join("ui"),
            &clone,
            &mounted.root,
        ] {
            fs::create_dir_all(folder).unwrap();
        }
        let dependencies = [".venv", "node_modules"].map(PathBuf::from);
        for folder in &dependencies {
            linked.prepare_shared_folder(folder, &original, Sharing::Link);
            mounted.prepare_shared_folder(folder, &original, Sharing::Mount);
        }
        let found = || find(&dependencies, &clone, &original).join(" ");

        fs::write(site_packages.join("distutils-precedence.pth"), "import os\n").unwrap();
        fs::write(site_packages.join("_sibling.pth"), paths::to_text(&original) + "-utils\n").unwrap();
        symlink(".pnpm/left", modules.join("left")).unwrap();
        assert_eq!(found(), "");

        fs::write(site_packages.join("_app.pth"), paths::to_text(&original.join("src"))).unwrap();
        symlink("../../ui", modules.join("@app/ui")).unwrap();
        assert_eq!(found(), ".venv node_modules");
        assert!(find(&dependencies, &mounted.root, &original).is_empty());

        fs::remove_file(clone.join(".venv")).unwrap();
        fs::create_dir(clone.join(".venv")).unwrap();
        assert_eq!(found(), "node_modules");
    }
}
