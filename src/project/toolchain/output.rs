//! Decides whether a folder is a toolchain's build output or its installed dependencies.
//!
//! A folder with a common name, such as `dist`, is output only beside the manifest of the toolchain that writes it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use serde::{Deserialize, de::IgnoredAny};

use super::{
    Toolchain, classify_manifest,
    table::{OutputFolder, name_matches},
};
use crate::{
    project::files::{self, ProjectFiles},
    sys::{jsonc, paths},
};

/// The endings of hand-written files, which no bundler leaves in its output.
#[rustfmt::skip]
const SOURCE_ENDINGS: &[&str] = &[
    ".ts", ".tsx", ".mts", ".jsx", ".vue", ".scss", ".sh", ".py", ".go", ".rs", ".rb", ".ps1", ".plist", ".icns", ".nsh",
    ".yml", ".yaml", ".toml", ".md", ".service", "Dockerfile", "Makefile", ".config.js", ".conf.js", "/build.js",
    "/build.mjs",
];
/// The further endings that people write in a folder of build scripts.
#[rustfmt::skip]
const BUILD_SCRIPT_ENDINGS: &[&str] = &[
    "CMakeLists.txt", ".cmake", ".in", ".mk", ".m4", ".gradle", ".kts", ".xml", ".properties", ".pro", ".bat", ".cmd",
    ".sln", "proj", ".c", ".cpp", ".h", ".java", ".kt", ".dart", ".obj", ".pl", ".gitkeep", ".gitignore", ".keep",
];
const BUNDLE_ENDINGS: &[&str] = &[".js", ".mjs", ".cjs", ".css", ".html", ".map"];
const BUNDLE_SEARCH_DEPTH: usize = 4;

static FOLDERS: LazyLock<Vec<(Toolchain, &OutputFolder)>> = LazyLock::new(|| {
    Toolchain::all()
        .flat_map(|toolchain| toolchain.row().output.iter().map(move |folder| (toolchain, folder)))
        .collect()
});

/// Returns the table's entry for the tracked folder at `path`, if that folder is generated and is neither test data nor
/// vendored on purpose.
pub fn classify(files: &ProjectFiles, path: &str) -> Option<&'static OutputFolder> {
    let (parent, name) = files::split(path);
    let candidate = Candidate { files, path, parent };
    let mut named = FOLDERS.iter().filter(|(_, folder)| name_matches(&folder.name, name));
    let (_, folder) = named.find(|(toolchain, folder)| candidate.is(folder, *toolchain))?;

    // Ruby's `vendor/bundle` holds installed gems, unlike the rest of `vendor`.
    let is_vendored =
        name != "bundle" && parent.split('/').any(|part| matches!(part, ".yarn" | "third_party" | "vendor"));
    (!is_vendored && !files::is_test_data(parent)).then_some(folder)
}

/// Returns whether the folder at `path`, which is a path on disk and need not be tracked, is surely generated.
pub fn is_output_on_disk(path: &Path) -> bool {
    let name = paths::file_name(path);
    let holds = |inner: &String| path.join(inner).exists();
    FOLDERS.iter().filter(|(_, folder)| name_matches(&folder.name, &name)).any(|(toolchain, folder)| {
        let is_manifest = |sibling: PathBuf| {
            classify_manifest(&paths::file_name(&sibling)).is_some_and(|kind| kind.toolchain == *toolchain)
        };
        let needs_no_proof = folder.holds.is_empty() && folder.endings.is_empty() && !folder.is_bundle;
        (folder.anywhere || paths::readable_children(&path.with_file_name("")).any(is_manifest))
            && (needs_no_proof || folder.holds.iter().any(holds))
            && !folder.lacks.iter().any(holds)
    })
}

/// How sure it is that a toolchain would make a folder again.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum DiskOutput {
    /// The folder has the name of one, but lacks the manifest, the script or the contents that would prove it.
    Unproven,
    Rebuildable,
}

/// Says whether the folder at `path`, which is a path on disk, is a toolchain's output.
pub fn classify_on_disk(path: &Path) -> Option<DiskOutput> {
    let name = path.file_name()?.to_str()?;
    let mut parent = path.parent()?;
    if name == "bundle" && parent.ends_with("vendor") {
        parent = parent.parent()?;
    }
    let holds = |start: &String| match start.strip_suffix('/') {
        Some(folder) => path.join(folder).is_dir(),
        None => paths::readable_children(path).any(|child| paths::file_name(&child).starts_with(start)),
    };
    let classify = |(toolchain, folder): &(Toolchain, &OutputFolder)| {
        let is_manifest = |sibling: PathBuf| {
            classify_manifest(&paths::file_name(&sibling)).is_some_and(|kind| kind.toolchain == *toolchain)
        };
        let has_proof = if folder.is_bundle {
            has_build_script(parent) && has_name_ending(path, BUNDLE_ENDINGS, BUNDLE_SEARCH_DEPTH)
        } else {
            let is_hand_written =
                || [SOURCE_ENDINGS, BUILD_SCRIPT_ENDINGS].iter().any(|list| has_name_ending(path, list, 1));
            (folder.holds.is_empty() && folder.endings.is_empty())
                || folder.holds.iter().any(holds)
                || has_name_ending(path, &folder.endings, 1)
                || (folder.unless_hand_written && !is_hand_written())
        };
        let has_manifest = folder.is_cache || paths::readable_children(parent).any(is_manifest);
        match (has_manifest, has_proof) {
            _ if folder.lacks.iter().any(|name| path.join(name).exists()) => None,
            _ if !folder.condition.holds_on_disk(parent) => None,
            (true, true) => Some(DiskOutput::Rebuildable),
            (true, false) if folder.is_bundle || folder.unless_hand_written => Some(DiskOutput::Unproven),
            (false, true) if folder.anywhere => Some(DiskOutput::Unproven),
            _ => None,
        }
    };
    FOLDERS.iter().filter(|(_, folder)| name_matches(&folder.name, name)).filter_map(classify).max()
}

/// Returns whether any name within `depth` levels below `folder` has one of `endings`.
fn has_name_ending(folder: &Path, endings: &[impl AsRef<str>], depth: usize) -> bool {
    paths::readable_children(folder).any(|child| {
        endings.iter().any(|ending| paths::file_name(&child).ends_with(ending.as_ref()))
            || (depth > 1 && !child.is_symlink() && has_name_ending(&child, endings, depth - 1))
    })
}

/// Returns whether the Node package in `folder` has a script that builds it.
fn has_build_script(folder: &Path) -> bool {
    #[derive(Deserialize)]
    struct Manifest {
        scripts: BTreeMap<String, IgnoredAny>,
    }
    let manifest = jsonc::read::<Manifest>(&folder.join("package.json")).ok().flatten();
    manifest.is_some_and(|manifest| manifest.scripts.keys().any(|name| name.starts_with("build") || name == "compile"))
}

/// A tracked folder that has the name of an output folder.
struct Candidate<'a> {
    files: &'a ProjectFiles<'a>,
    path: &'a str,
    parent: &'a str,
}

impl Candidate<'_> {
    fn is(&self, folder: &OutputFolder, toolchain: Toolchain) -> bool {
        if !(folder.anywhere || self.is_beside_manifest(toolchain))
            || !folder.condition.holds_in(self.parent, self.files)
        {
            return false;
        }
        if folder.is_bundle {
            return self.is_js_bundle();
        }
        let needs_no_proof = folder.holds.is_empty() && folder.endings.is_empty();
        let has_proof = self.holds_any(&folder.holds) || self.has_file_ending(&folder.endings);
        let is_all_generated = || !self.has_file_ending(SOURCE_ENDINGS) && !self.has_file_ending(BUILD_SCRIPT_ENDINGS);
        !self.holds_any(&folder.lacks)
            && (needs_no_proof || has_proof || (folder.unless_hand_written && is_all_generated()))
    }

    fn is_beside_manifest(&self, toolchain: Toolchain) -> bool {
        let is_manifest = |name: &str| classify_manifest(name).is_some_and(|kind| kind.toolchain == toolchain);
        // A sparse checkout has tracked manifests that are not on disk.
        let is_tracked = |name: &String| self.files.is_tracked(files::join(self.parent, name));
        toolchain.row().manifests.iter().any(is_tracked)
            || self.files.list(self.parent).keys().any(|name| is_manifest(name))
    }

    fn is_js_bundle(&self) -> bool {
        // An agent's plugin is installed straight from its repository, so its bundle must be tracked.
        if self.files.has(&files::join(self.parent, ".claude-plugin/plugin.json"))
            || !self.has_file_ending(BUNDLE_ENDINGS)
        {
            return false;
        }
        !self.has_file(is_source) || self.has_file_ending(&[".map", ".min.js"])
    }

    /// Returns whether a tracked path inside the folder starts with one of `prefixes`.
    fn holds_any(&self, prefixes: &[String]) -> bool {
        let holds = |prefix| {
            self.files.tracked(format!("{}/{prefix}", self.path)).is_ok_and(|mut tracked| tracked.next().is_some())
        };
        prefixes.iter().any(holds)
    }

    fn has_file_ending(&self, endings: &[impl AsRef<str>]) -> bool {
        !endings.is_empty() && self.has_file(|file| endings.iter().any(|ending| file.ends_with(ending.as_ref())))
    }

    /// Returns whether a tracked file matches. `is_match` gets the path inside the folder, with a leading slash.
    fn has_file(&self, is_match: impl Fn(&str) -> bool) -> bool {
        let Ok(mut tracked) = self.files.tracked(format!("{}/", self.path)) else { return false };
        tracked.any(|file| is_match(&format!("/{}", file.path)))
    }
}

fn is_source(file: &str) -> bool {
    let is_type_declaration = file.ends_with(".d.ts") || file.ends_with(".d.mts");
    let is_bundler_config = ["/webpack.", "/rollup.", "/gulpfile."].iter().any(|name| file.starts_with(name));
    is_bundler_config || (!is_type_declaration && SOURCE_ENDINGS.iter().any(|ending| file.ends_with(ending)))
}
