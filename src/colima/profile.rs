//! Finds a Colima profile's files, by the same rules as Colima.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, sparse},
};

const DEFAULT_NAME: &str = "default";

/// A Colima profile, and the folders that hold its files.
#[derive(Clone)]
pub struct Profile {
    /// The name that `colima list` shows.
    pub name: String,
    /// The name of the profile's Lima instance, data disk and Docker context.
    pub id: String,
    pub colima_home: PathBuf,
    pub lima_home: PathBuf,
    user_home: PathBuf,
}

/// A disk with this profile's name, in a Lima home that Colima is not using.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OtherDisk {
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub physical_bytes: u64,
}

impl Profile {
    /// Finds the profile called `wanted`, or else `$COLIMA_PROFILE`, or else the default one. A relative path in an
    /// environment variable is resolved against `current_folder`.
    pub fn locate(wanted: Option<&str>, user_home: &Path, current_folder: &Path) -> Result<Self> {
        let wanted = wanted.map(str::to_owned).or_else(|| env::text("COLIMA_PROFILE")).unwrap_or_default();
        let name = match wanted.trim() {
            "" | "colima" => DEFAULT_NAME,
            other => other.strip_prefix("colima-").unwrap_or(other),
        };
        let is_alphanumeric = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
        if !name.split(['.', '_', '-']).all(is_alphanumeric) {
            let hint = "use letters and digits, with single `.`, `_` or `-` between; `colima list` shows the names";
            return Err(Error::new(Code::Usage, format!("`{wanted}` cannot be the name of a Colima profile"), hint));
        }

        let env_path = |name| env::value(name).map(|path| current_folder.join(path));
        let if_exists = |path: PathBuf| path.exists().then_some(path);
        let dot_folder = user_home.join(".colima");
        let config_folder = user_home.join(".config/colima");
        let colima_home = env_path("COLIMA_HOME")
            .and_then(if_exists)
            .or_else(|| if_exists(dot_folder.clone()))
            .or_else(|| Some(env_path("XDG_CONFIG_HOME")?.join("colima")))
            .or_else(|| if_exists(config_folder.clone()))
            .unwrap_or(if cfg!(target_os = "macos") { dot_folder } else { config_folder });
        Ok(Self {
            id: if name == DEFAULT_NAME { "colima".to_owned() } else { format!("colima-{name}") },
            name: name.to_owned(),
            lima_home: env_path("LIMA_HOME").unwrap_or_else(|| colima_home.join("_lima")),
            colima_home,
            user_home: user_home.to_owned(),
        })
    }

    pub fn is_default(&self) -> bool {
        self.name == DEFAULT_NAME
    }

    /// Returns a command line for the user to run, such as `colima start`, with `--profile` added where it is needed.
    pub fn command(&self, command: &str) -> String {
        let is_implied = self.is_default() && env::value("COLIMA_PROFILE").is_none();
        if is_implied { command.to_owned() } else { format!("{command} --profile {}", self.name) }
    }

    pub fn instance_folder(&self) -> PathBuf {
        self.lima_home.join(&self.id)
    }

    pub fn data_disk(&self) -> PathBuf {
        self.data_disk_in(&self.lima_home)
    }

    fn data_disk_in(&self, lima_home: &Path) -> PathBuf {
        lima_home.join("_disks").join(&self.id).join("datadisk")
    }

    pub fn root_disk(&self) -> Option<PathBuf> {
        self.root_disk_in(&self.lima_home)
    }

    fn root_disk_in(&self, lima_home: &Path) -> Option<PathBuf> {
        ["disk", "diffdisk"].into_iter().map(|name| lima_home.join(&self.id).join(name)).find(|path| path.exists())
    }

    /// Returns the path of the file in which Colima records whether the data disk is formatted.
    pub fn store_file(&self) -> PathBuf {
        self.colima_home.join("_store").join(format!("{}.json", self.id))
    }

    /// Returns the folder that holds the profile's configuration and Docker socket.
    pub fn folder(&self) -> PathBuf {
        self.colima_home.join(&self.name)
    }

    /// Returns the path at which the guest mounts the data disk.
    pub fn mount_point(&self) -> String {
        format!("/mnt/lima-{}", self.id)
    }

    /// Returns this profile's disks in the usual Lima homes other than the one in use.
    pub fn other_disks(&self) -> Vec<OtherDisk> {
        let candidates = [
            self.user_home.join(".lima"),
            self.user_home.join(".colima/_lima"),
            self.user_home.join(".config/colima/_lima"),
            self.colima_home.join("_lima"),
        ];
        let mut homes: Vec<PathBuf> = candidates.iter().map(|home| paths::canonical_or_same(home)).collect();
        homes.sort();
        homes.dedup();
        homes.retain(|home| *home != paths::canonical_or_same(&self.lima_home));

        let mut disks = Vec::new();
        for home in &homes {
            for path in std::iter::once(self.data_disk_in(home)).chain(self.root_disk_in(home)) {
                if let Ok(metadata) = path.metadata() {
                    disks.push(OtherDisk { path, physical_bytes: sparse::physical_bytes(&metadata) });
                }
            }
        }
        disks
    }
}
