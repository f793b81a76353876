//! Where Colima keeps a profile's files.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, sparse},
};

const DEFAULT: &str = "default";

#[derive(Clone)]
pub struct Profile {
    /// As `colima list` shows it.
    pub name: String,
    /// The name of its Lima instance, its data disk and its Docker context.
    pub id: String,
    pub base: PathBuf,
    pub lima: PathBuf,
    user_home: PathBuf,
}

/// A disk of this profile's name in a home that Colima does not use now.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OtherDisk {
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub physical_bytes: u64,
}

impl Profile {
    /// A relative path in a variable starts at `folder`.
    pub fn locate(wanted: Option<&str>, user_home: &Path, folder: &Path) -> Result<Self> {
        let wanted = wanted.map(str::to_owned).or_else(|| env::text("COLIMA_PROFILE")).unwrap_or_default();
        let name = match wanted.trim() {
            "" | "colima" => DEFAULT,
            other => other.strip_prefix("colima-").unwrap_or(other),
        };
        let is_plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
        if !name.split(['.', '_', '-']).all(is_plain) {
            let hint = "use letters and digits, with single `.`, `_` or `-` between; `colima list` shows the names";
            return Err(Error::new(Code::Usage, format!("`{wanted}` cannot be the name of a Colima profile"), hint));
        }
        let variable = |name| env::value(name).map(|path| folder.join(path));
        let existing = |path: PathBuf| path.exists().then_some(path);
        let (dotted, configured) = (user_home.join(".colima"), user_home.join(".config/colima"));
        let base = (variable("COLIMA_HOME").and_then(existing))
            .or_else(|| existing(dotted.clone()))
            .or_else(|| Some(variable("XDG_CONFIG_HOME")?.join("colima")))
            .or_else(|| existing(configured.clone()))
            .unwrap_or(if cfg!(target_os = "macos") { dotted } else { configured });
        Ok(Self {
            id: if name == DEFAULT { "colima".to_owned() } else { format!("colima-{name}") },
            name: name.to_owned(),
            lima: variable("LIMA_HOME").unwrap_or_else(|| base.join("_lima")),
            base,
            user_home: user_home.to_owned(),
        })
    }

    pub fn is_default(&self) -> bool {
        self.name == DEFAULT
    }

    /// A command for the person to run on this profile, such as `colima start`.
    pub fn command(&self, words: &str) -> String {
        let is_implied = self.is_default() && env::value("COLIMA_PROFILE").is_none();
        if is_implied { words.to_owned() } else { format!("{words} --profile {}", self.name) }
    }

    pub fn instance(&self) -> PathBuf {
        self.lima.join(&self.id)
    }

    pub fn data_disk(&self) -> PathBuf {
        self.data_disk_in(&self.lima)
    }

    fn data_disk_in(&self, lima: &Path) -> PathBuf {
        lima.join("_disks").join(&self.id).join("datadisk")
    }

    pub fn root_disk(&self) -> Option<PathBuf> {
        self.root_disk_in(&self.lima)
    }

    fn root_disk_in(&self, lima: &Path) -> Option<PathBuf> {
        ["disk", "diffdisk"].into_iter().map(|name| lima.join(&self.id).join(name)).find(|path| path.exists())
    }

    pub fn store(&self) -> PathBuf {
        self.base.join("_store").join(format!("{}.json", self.id))
    }

    /// Where the configuration and the Docker socket are.
    pub fn folder(&self) -> PathBuf {
        self.base.join(&self.name)
    }

    pub fn mount_point(&self) -> String {
        format!("/mnt/lima-{}", self.id)
    }

    pub fn other_disks(&self) -> Vec<OtherDisk> {
        let homes = [".lima", ".colima/_lima", ".config/colima/_lima"].map(|home| self.user_home.join(home));
        let mut homes: Vec<PathBuf> =
            homes.iter().chain([&self.base.join("_lima")]).map(|home| paths::canonical_or_same(home)).collect();
        homes.sort();
        homes.dedup();
        let others = homes.iter().filter(|home| **home != paths::canonical_or_same(&self.lima));
        let disks = others.flat_map(|home| [Some(self.data_disk_in(home)), self.root_disk_in(home)]).flatten();
        disks
            .filter_map(|path| Some(OtherDisk { physical_bytes: sparse::physical_bytes(&path.metadata().ok()?), path }))
            .collect()
    }
}
