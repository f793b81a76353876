//! Dependency folders that lead back to the project's own code. Linux mounts the clone over that code. A Mac can only
//! link to the folder, so a gate that goes through it tests the person's checkout and not the patch.

use std::path::{Path, PathBuf};

use crate::{
    snapshot,
    sys::{
        paths::{self, children},
        text,
    },
};

/// Those of `dependencies` that `clone` has as links, and that lead back to `original`.
pub fn find(dependencies: &[PathBuf], clone: &Path, original: &Path) -> Vec<String> {
    let leads_back = |folder: PathBuf| has_editable_install(&folder, original) || has_workspace_link(&folder, original);
    let linked = dependencies.iter().filter(|folder| clone.join(folder).is_symlink());
    linked.filter(|folder| leads_back(original.join(folder))).map(|folder| paths::text(folder)).collect()
}

fn has_editable_install(venv: &Path, original: &Path) -> bool {
    let is_pointer = |name: String| name.ends_with(".pth") || name.starts_with("__editable__");
    let original = paths::text(original);
    let names_original = |file: PathBuf| {
        let pointers = text::read(&file).ok().flatten().unwrap_or_default();
        pointers.split(&original).skip(1).any(|rest| rest.is_empty() || rest.starts_with(['/', '\n', '\'', '"']))
    };
    let installed = children(&venv.join("lib")).flat_map(|python| children(&python.join("site-packages")));
    installed.filter(|file| is_pointer(paths::name(file))).any(names_original)
}

fn has_workspace_link(modules: &Path, original: &Path) -> bool {
    let scopes = children(modules).filter(|child| paths::name(child).starts_with('@'));
    let is_own = |inner: &Path| !inner.ancestors().any(snapshot::holds_dependencies);
    let packages = children(modules).chain(scopes.flat_map(|scope| children(&scope)));
    packages.filter(|it| it.is_symlink()).any(|link| paths::real(&link).strip_prefix(original).is_ok_and(is_own))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn only_a_link_to_a_folder_that_leads_back_is_found() {
        let top = tempfile::tempdir().unwrap();
        let (original, clone) = (paths::real(top.path()).join("app"), top.path().join("clone"));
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
