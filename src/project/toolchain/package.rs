//! Defines a package, which is a folder with a manifest, and finds its lockfiles, its package manager and its tests.

use std::{cell::OnceCell, iter};

use super::{ManifestInfo, PackageManager, Toolchain, classify_manifest};
use crate::{
    project::files::{self, ProjectFiles},
    sys::pattern::Pattern,
};

/// The file that holds the settings of an Xcode project, which is itself a folder.
pub(super) const XCODE_PROJECT_FILE: &str = "project.pbxproj";

/// A folder of a project that has a manifest.
pub struct Package {
    pub toolchain: Toolchain,
    /// The folder relative to the project's root, which is empty for the root itself.
    pub dir: String,
    /// The manifest's path relative to the project's root.
    pub manifest: String,
    /// Whether the package is at the root or, in a project that has none there, at most two folders down.
    pub is_top: bool,
    info: OnceCell<ManifestInfo>,
    manifests_text: OnceCell<String>,
}

impl Package {
    pub(super) fn new(toolchain: Toolchain, manifest: String, is_top: bool) -> Self {
        let dir = files::split(&manifest).0.to_owned();
        Self { toolchain, dir, manifest, is_top, info: OnceCell::new(), manifests_text: OnceCell::new() }
    }

    /// Returns what the manifest says. It is read on first use, because a monorepo has hundreds.
    pub fn info(&self, files: &ProjectFiles) -> &ManifestInfo {
        self.info.get_or_init(|| ManifestInfo::read(files, self))
    }

    /// Returns the paths of all the toolchain's manifests in the package's folder.
    pub(super) fn manifest_files(&self, files: &ProjectFiles) -> Vec<String> {
        let listing = files.list(&self.dir);
        let is_own = |name: &str| classify_manifest(name).is_some_and(|kind| kind.toolchain == self.toolchain);
        let path_of = |(name, is_dir): (&String, &bool)| {
            if *is_dir { self.file(&files::join(name, XCODE_PROJECT_FILE)) } else { self.file(name) }
        };
        listing.iter().filter(|(name, _)| is_own(name)).map(path_of).collect()
    }

    /// Returns the text of all those manifests.
    pub fn manifests_text(&self, files: &ProjectFiles) -> &str {
        self.manifests_text.get_or_init(|| {
            let texts: Vec<String> = self.manifest_files(files).iter().filter_map(|path| files.read(path)).collect();
            texts.join("\n")
        })
    }

    /// Returns whether there is a `pattern`, and the manifests match it.
    pub fn manifests_match(&self, files: &ProjectFiles, pattern: Option<&Pattern>) -> bool {
        pattern.is_some_and(|pattern| pattern.regex().is_match(self.manifests_text(files).as_bytes()))
    }

    /// Returns the path, relative to the project's root, of a file beside the manifest.
    pub fn file(&self, name: &str) -> String {
        files::join(&self.dir, name)
    }

    /// Returns `path` relative to the package's folder, if it lies below that folder.
    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        if self.dir.is_empty() {
            return (!path.is_empty()).then_some(path);
        }
        path.strip_prefix(&self.dir)?.strip_prefix('/')
    }

    /// Returns the package's folder, and each folder above it up to the root of the repository.
    pub fn dir_and_ancestors<'a>(&'a self, files: &'a ProjectFiles) -> impl Iterator<Item = String> + 'a {
        let in_project =
            iter::successors(Some(self.dir.as_str()), |dir| (!dir.is_empty()).then(|| files::split(dir).0));
        in_project.map(str::to_owned).chain(files.ancestor_dirs())
    }

    /// Returns the lockfiles that cover the package: those beside it, or else those in the nearest folder above it that
    /// has any, such as a workspace's root.
    pub fn lockfiles(&self, files: &ProjectFiles) -> Vec<(&'static PackageManager, String)> {
        for dir in self.dir_and_ancestors(files) {
            let mut found = Vec::new();
            for manager in self.toolchain.managers() {
                let mut paths = manager.lockfiles.iter().map(|name| files::join(&dir, name));
                if let Some(path) = paths.find(|path| files.has(path)) {
                    found.push((manager, path));
                }
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Returns whether git tracks a lockfile that covers the package. Unlike `lockfiles`, this reads only the index.
    pub fn has_tracked_lockfile(&self, files: &ProjectFiles) -> bool {
        let has_one = |dir: String| self.lockfile_names().any(|name| files.is_tracked(files::join(&dir, name)));
        self.dir_and_ancestors(files).any(has_one)
    }

    pub fn has_tracked_lockfile_beside(&self, files: &ProjectFiles) -> bool {
        self.lockfile_names().any(|name| files.is_tracked(self.file(name)))
    }

    pub fn ignores_lockfile(&self, files: &ProjectFiles) -> bool {
        self.lockfile_names().any(|name| files.ignores(&self.file(name)))
    }

    fn lockfile_names(&self) -> impl Iterator<Item = &'static String> {
        self.toolchain.managers().flat_map(|manager| &manager.lockfiles)
    }

    /// Returns the package manager that the package names, or else the one whose lockfile it has, or else the default.
    pub fn manager(&self, files: &ProjectFiles) -> &'static PackageManager {
        let named = self.info(files).manager.as_ref();
        let by_name = self.toolchain.managers().find(|manager| Some(&manager.name) == named);
        let chosen = by_name.or_else(|| {
            let lockfiles = self.lockfiles(files);
            let tracked = lockfiles.iter().find(|(_, path)| files.is_tracked(path));
            tracked.or(lockfiles.first()).map(|(manager, _)| *manager)
        });

        let managers = &self.toolchain.row().managers;
        let variant = managers.iter().find(|variant| {
            let suits_choice = chosen.is_none_or(|chosen| chosen.lockfiles == variant.lockfiles);
            suits_choice && variant.condition.as_ref().is_some_and(|condition| condition.holds_for(self, files))
        });
        variant.or(chosen).unwrap_or(&managers[managers.len() - 1])
    }

    /// Returns the paths of the toolchain's test files in and below the package's folder.
    pub fn test_files<'a>(&'a self, files: &'a ProjectFiles) -> impl Iterator<Item = &'a str> {
        let is_test = |path: &str| self.toolchain.is_source(path) && files::is_test_code(path);
        files
            .paths()
            .filter(move |path| self.relative(path).is_some() && (is_test(path) || path.ends_with(".tftest.hcl")))
    }

    /// Returns whether the package has any test, in a file of its own or inside a source file.
    pub fn has_tests(&self, files: &ProjectFiles) -> bool {
        let row = self.toolchain.row();
        if self.test_files(files).next().is_some() || self.manifests_match(files, row.declares_tests.as_ref()) {
            return true;
        }
        let Some(marker) = &row.inline_tests else { return false };
        let mut sources = files.paths().filter(|path| self.relative(path).is_some() && self.toolchain.is_source(path));
        sources.any(|path| files.read(path).is_some_and(|text| text.contains(marker)))
    }
}
