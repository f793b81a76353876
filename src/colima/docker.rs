//! The Docker engine behind one socket. Nothing here can remove a container or a volume.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{log::Log, vm::json_lines};
use crate::{
    error::{Code, Error, Result},
    sys::{process::Process, size, task_control::TaskControl},
};

/// Each of these could aim the client at another engine, or keep it from this one.
const OTHER_ENGINES: &[&str] = &[
    "BUILDX_BUILDER",
    "DOCKER_API_VERSION",
    "DOCKER_CERT_PATH",
    "DOCKER_CONTEXT",
    "DOCKER_HOST",
    "DOCKER_TLS",
    "DOCKER_TLS_VERIFY",
];
const IDS_PER_CALL: usize = 200;
const NO_NAME: &str = "<none>";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    #[serde(alias = "Images")]
    Images,
    #[serde(alias = "Containers")]
    Containers,
    #[serde(alias = "Local Volumes")]
    Volumes,
    #[serde(alias = "Build Cache")]
    BuildCache,
    #[serde(other)]
    Other,
}

crate::sys::words::display_as_json!(Kind);

/// A row of `docker system df`, whose sizes are rounded.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Space {
    pub kind: Kind,
    pub count: u64,
    pub active_count: u64,
    pub size_bytes: u64,
    /// What no container uses. chime never removes a container or a volume.
    pub unused_bytes: u64,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DockerImage {
    pub id: String,
    /// Empty for a dangling image.
    pub tags: Vec<String>,
    /// With the layers that it shares.
    pub size_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Created,
    Running,
    Restarting,
    Paused,
    Exited,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RestartPolicy {
    Always,
    UnlessStopped,
    OnFailure,
    #[default]
    #[serde(other)]
    No,
}

/// Without its environment and command, which may hold secrets.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    pub id: String,
    pub name: String,
    pub image_id: String,
    pub state: State,
    pub started_at: String,
    pub restart_policy: RestartPolicy,
    pub auto_remove: bool,
    pub volumes: Vec<String>,
    pub tmpfs: Vec<String>,
}

impl Container {
    pub fn is_up(&self) -> bool {
        matches!(self.state, State::Running | State::Restarting | State::Paused)
    }

    pub fn is_paused(&self) -> bool {
        self.state == State::Paused
    }
}

/// What the client prints.
mod wire {
    use super::*;

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct Space {
        pub r#type: Kind,
        pub total_count: String,
        pub active: String,
        pub size: String,
        pub reclaimable: String,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct Image {
        #[serde(rename = "ID")]
        pub id: String,
        pub repository: String,
        pub tag: String,
        #[serde(default)]
        pub size: String,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct Container {
        pub id: String,
        pub name: String,
        pub image: String,
        pub state: State,
        pub host_config: HostConfig,
        pub mounts: Option<Vec<Mount>>,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct State {
        pub status: super::State,
        #[serde(default)]
        pub started_at: String,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct HostConfig {
        pub auto_remove: bool,
        pub restart_policy: Option<Policy>,
        pub tmpfs: Option<BTreeMap<String, String>>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "PascalCase")]
    pub struct Mount {
        pub r#type: String,
        pub name: String,
        pub destination: String,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct Policy {
        pub name: RestartPolicy,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct Volume {
        pub name: String,
        pub options: Option<BTreeMap<String, String>>,
    }
}

impl From<wire::Container> for Container {
    fn from(found: wire::Container) -> Self {
        let mounts = |kind: &'static str| found.mounts.iter().flatten().filter(move |mount| mount.r#type == kind);
        let by_flag = found.host_config.tmpfs.into_iter().flat_map(BTreeMap::into_keys);
        Self {
            volumes: mounts("volume").map(|mount| mount.name.clone()).collect(),
            tmpfs: by_flag.chain(mounts("tmpfs").map(|mount| mount.destination.clone())).collect(),
            name: found.name.trim_start_matches('/').to_owned(),
            id: found.id,
            image_id: found.image,
            state: found.state.status,
            started_at: found.state.started_at,
            restart_policy: found.host_config.restart_policy.map(|policy| policy.name).unwrap_or_default(),
            auto_remove: found.host_config.auto_remove,
        }
    }
}

pub struct Docker<'a> {
    pub socket: String,
    pub work: TaskControl<'a>,
}

impl Docker<'_> {
    fn client<'p>(&self) -> Process<'p> {
        self.work.program("docker").without_env(OTHER_ENGINES)
    }

    fn command<'p>(&self, words: &[&str]) -> Process<'p> {
        self.client().args(["-H", &self.socket]).args(words)
    }

    fn text(&self, command: Process) -> Result<String> {
        command.text(self.work.cancel).map_err(|error| match error.code {
            Code::MissingProgram => {
                error.with_hint("install Docker's client with `brew install docker`, or put it on PATH")
            }
            _ => error,
        })
    }

    /// The 20.10 client answers `--format json` with the word json.
    fn list<T: DeserializeOwned>(&self, words: &[&str]) -> Result<Vec<T>> {
        let said = self.text(self.command(words).args(["--format", "{{json .}}"]))?;
        json_lines(&said, &format!("docker {}", words[..2].join(" ")))
    }

    pub fn space(&self) -> Result<Vec<Space>> {
        let row = |row: wire::Space| Space {
            kind: row.r#type,
            count: row.total_count.parse().unwrap_or(0),
            active_count: row.active.parse().unwrap_or(0),
            size_bytes: bytes(&row.size),
            unused_bytes: bytes(&row.reclaimable),
        };
        Ok(self.list(&["system", "df"])?.into_iter().map(row).collect())
    }

    pub fn images(&self) -> Result<Vec<DockerImage>> {
        // From Docker 29 on, the plain list leaves dangling images out.
        let dangling = self.list(&["image", "ls", "--no-trunc", "--filter", "dangling=true"])?;
        let mut images = BTreeMap::new();
        for row in self.list::<wire::Image>(&["image", "ls", "--no-trunc"])?.into_iter().chain(dangling) {
            let untagged = DockerImage { id: row.id.clone(), tags: Vec::new(), size_bytes: bytes(&row.size) };
            let tag =
                (row.repository != NO_NAME && row.tag != NO_NAME).then(|| format!("{}:{}", row.repository, row.tag));
            let tags = &mut images.entry(row.id).or_insert(untagged).tags;
            tags.extend(tag);
            tags.sort();
            tags.dedup();
        }
        let mut images: Vec<DockerImage> = images.into_values().collect();
        images.sort_by(|one, other| one.tags.cmp(&other.tags));
        Ok(images)
    }

    /// In the order of their names.
    pub fn containers(&self) -> Result<Vec<Container>> {
        let inspect_all = || {
            let ids = self.text(self.command(&["ps", "-a", "-q", "--no-trunc"]))?;
            let mut containers: Vec<Container> = Vec::new();
            for ids in ids.split_whitespace().collect::<Vec<_>>().chunks(IDS_PER_CALL) {
                let found = self.list::<wire::Container>(&[&["container", "inspect"], ids].concat())?;
                containers.extend(found.into_iter().map(Container::from));
            }
            containers.sort_by(|one, other| one.name.cmp(&other.name));
            Ok(containers)
        };
        // One may go between the list and the inspection.
        inspect_all().or_else(|_: Error| inspect_all()).or_else(|_| inspect_all())
    }

    pub fn volumes(&self) -> Result<Vec<String>> {
        Ok(self.list::<wire::Volume>(&["volume", "ls"])?.into_iter().map(|volume| volume.name).collect())
    }

    /// Those of these volumes that live in memory.
    pub fn in_memory(&self, volumes: &[&str]) -> Vec<String> {
        let inspect =
            |some: &[&str]| self.list::<wire::Volume>(&[&["volume", "inspect"], some].concat()).unwrap_or_default();
        let is_tmpfs =
            |volume: &wire::Volume| volume.options.iter().any(|it| it.get("type").is_some_and(|kind| kind == "tmpfs"));
        volumes.chunks(IDS_PER_CALL).flat_map(inspect).filter(is_tmpfs).map(|volume| volume.name).collect()
    }

    pub fn storage_driver(&self) -> Result<String> {
        Ok(self.text(self.command(&["info", "--format", "{{.Driver}}"]))?.trim().to_owned())
    }

    pub fn prune_dangling_images(&self) -> Result<()> {
        self.text(self.command(&["image", "prune", "-f"])).map(drop)
    }

    /// Through buildx, this would prune the current builder, which may be another machine.
    pub fn prune_build_cache(&self) -> Result<()> {
        self.text(self.command(&["builder", "prune", "-f"]).env("DOCKER_BUILDKIT", "0")).map(drop)
    }

    /// Without force, so the engine keeps an image that a container has begun to use.
    pub fn remove_image(&self, image: &DockerImage) -> Result<()> {
        self.text(self.command(&["image", "rm"]).args(&image.tags)).map(drop)
    }

    pub fn stop(&self, containers: &[&Container], log: &Log) -> Result<()> {
        let stop = |some: &[&Container]| self.command(&["stop"]).args(some.iter().map(|container| &container.id));
        containers.chunks(IDS_PER_CALL).try_for_each(|some| log.run(stop(some), self.work))
    }

    pub fn start(&self, container: &Container) -> Result<()> {
        self.text(self.command(&["start", &container.id])).map(drop)
    }

    pub fn pause(&self, container: &Container) -> Result<()> {
        self.text(self.command(&["pause", &container.id])).map(drop)
    }

    /// The one that the client's configuration names.
    pub fn current_context(&self) -> Option<String> {
        let said = self.text(self.client().args(["context", "inspect", "--format", "{{.Name}}"])).ok()?;
        Some(said.trim().to_owned()).filter(|name| !name.is_empty())
    }

    pub fn use_context(&self, name: &str) -> Result<()> {
        self.text(self.client().args(["context", "use", name])).map(drop)
    }
}

/// Such as `215.7MB (98%)`. Docker prints `N/A` or a negative size for what it does not know.
fn bytes(text: &str) -> u64 {
    text.split_whitespace().next().and_then(|size| size::parse(size).ok()).unwrap_or(0)
}
