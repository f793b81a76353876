//! Says where extensions are kept, and holds the record of the installed packages.
//!
//! This is here because the sandbox, the MCP client and the agent all need these places.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::{
    error::Result,
    sys::{jsonc, paths},
};

/// The folders of a project that hold extensions. Of two extensions with one name, that in the earlier folder wins.
pub const PROJECT_FOLDERS: [&str; 3] = [".chime", ".agents", ".claude"];
/// The parts of such a folder, and of chime's own.
const PARTS: [&str; 5] = ["skills", "commands", "agents", "hooks", "rules"];
/// The most levels below a part at which links are looked for.
const MAX_LINK_DEPTH: usize = 4;
/// The variables that hold a package's folder, for its hooks, commands and servers.
pub const PACKAGE_VARIABLES: [&str; 2] = ["CHIME_PACKAGE_DIR", "CLAUDE_PLUGIN_ROOT"];
/// The folder, in chime's own, that holds the skills which `chime run` has learned.
pub const LEARNED_SKILLS_FOLDER: &str = "mind/skills";
pub const RECORD_FILE: &str = "extensions.json";
/// The folder, in chime's own, that holds a copy of each package.
pub const PACKAGES_FOLDER: &str = "extensions";

/// The content of `extensions.json`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackageRecord {
    pub packages: Vec<Package>,
}

/// An installed package.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub name: String,
    /// The git URL, or the absolute path of the folder.
    pub source: String,
    /// The package's folder within the source, if it is not the top.
    pub path: Option<String>,
    /// The branch, tag or commit that an update takes, if it is not the default branch.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    /// The commit that the copy was made from, unless the source is a plain folder.
    pub commit: Option<String>,
    /// A hash of all of the copy's files, which also names its folder.
    pub content_hash: String,
    /// A hash of what the user agreed to run, if the package runs anything.
    pub confirmed_hash: Option<String>,
}

impl PackageRecord {
    pub fn read(settings: &Settings) -> Result<Self> {
        Ok(jsonc::read(&settings.data_path(RECORD_FILE)?)?.unwrap_or_default())
    }
}

impl Package {
    /// Returns the folder of the package's copy. It has the package's name, by which some import their own modules.
    pub fn folder(&self, settings: &Settings) -> Result<PathBuf> {
        Ok(self.version_folder(settings)?.join(self.name.replace('/', "-")))
    }

    /// Returns the folder that holds this version of the package. Each has its own, so that an update replaces it
    /// whole.
    pub fn version_folder(&self, settings: &Settings) -> Result<PathBuf> {
        let packages = paths::resolve_symlinks(&settings.data_path(PACKAGES_FOLDER)?);
        // The record can be edited by hand, and removing a package must never remove another folder.
        let name = format!("{}-{}", self.name, self.content_hash.get(..12).unwrap_or_default());
        Ok(packages.join(name.replace('/', "-")))
    }
}

/// Returns the folders of the user's own extensions, the packages and the learned skills, without links. An agent may read them,
/// although the rest of chime's folder is hidden.
pub fn user_folders(settings: &Settings) -> Result<Vec<PathBuf>> {
    let own_folder = settings.data_path("")?;
    // A link to anything else could come with a skill from elsewhere, and lead to one of the user's credentials.
    let is_extension = |target: &PathBuf| {
        target.join("SKILL.md").is_file()
            || (target.is_file() && target.extension().is_some_and(|extension| extension == "md"))
    };
    let mut folders = parts_of(&own_folder);
    folders.extend(folders.iter().flat_map(|part| link_targets(part, 2)).filter(is_extension).collect::<Vec<_>>());
    for name in [PACKAGES_FOLDER, LEARNED_SKILLS_FOLDER] {
        folders.push(paths::resolve_symlinks(&settings.data_path(name)?));
    }
    folders.retain(|folder| folder.exists());
    Ok(folders)
}

/// Returns the ordinary paths in a project that an extension is read from, because a link leads there.
pub(super) fn linked_into(root: &Path, settings: &Settings) -> Result<Vec<PathBuf>> {
    let holders = PROJECT_FOLDERS.iter().map(|name| root.join(name)).chain([settings.data_path("")?]);
    let mut folders: Vec<PathBuf> = holders.flat_map(|holder| parts_of(&holder)).collect();
    folders.extend(folders.iter().flat_map(|part| link_targets(part, MAX_LINK_DEPTH)).collect::<Vec<_>>());
    folders.retain(|path| {
        path.strip_prefix(root).is_ok_and(|inner| {
            inner.iter().next().is_some_and(|first| !PROJECT_FOLDERS.iter().any(|name| first == *name))
        })
    });
    Ok(folders)
}

/// Returns where each part of `folder` really is.
fn parts_of(folder: &Path) -> Vec<PathBuf> {
    PARTS.iter().filter_map(|part| folder.join(part).canonicalize().ok()).collect()
}

/// Returns where each link in `folder` leads, down to `depth` levels.
fn link_targets(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(depth)).build();
    walk.flatten()
        .filter(|entry| entry.path_is_symlink())
        .filter_map(|entry| entry.path().canonicalize().ok())
        .collect()
}
