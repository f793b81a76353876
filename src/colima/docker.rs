//! Runs the `docker` client against one engine's socket. Nothing here can remove a container or a volume.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{log::StepLog, program_output::parse_json_lines};
use crate::{
    error::{Code, Result},
    sys::{process::Process, size, task_control::TaskControl},
};

/// Environment variables that could point the client at another engine, or keep it from reaching this one.
const ENGINE_VARIABLES: &[&str] = &[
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

/// A kind of object that takes up space in Docker.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Kind")]
pub enum ObjectKind {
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

crate::sys::words::display_as_json!(ObjectKind);

/// A row of `docker system df`. Docker rounds the sizes.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Space")]
pub struct DockerUsage {
    pub kind: ObjectKind,
    pub count: u64,
    pub active_count: u64,
    pub size_bytes: u64,
    /// The space that no container uses. chime never removes a container or a volume.
    pub unused_bytes: u64,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DockerImage {
    pub id: String,
    /// The image's tags. Empty for a dangling image.
    pub tags: Vec<String>,
    /// The image's size, including the layers that it shares with other images.
    pub size_bytes: u64,
}

impl DockerImage {
    /// Returns the image's first tag, or else its id as Docker shortens it.
    pub fn name(&self) -> &str {
        let id = self.id.trim_start_matches("sha256:");
        self.tags.first().map_or(id.get(..12).unwrap_or(id), String::as_str)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContainerState {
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

/// A container, as the journal records it. Its environment and command are left out, as they may hold secrets.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    pub id: String,
    pub name: String,
    pub image_id: String,
    pub state: ContainerState,
    pub started_at: String,
    pub restart_policy: RestartPolicy,
    pub auto_remove: bool,
    pub volumes: Vec<String>,
    pub tmpfs: Vec<String>,
}

impl Container {
    /// Returns whether the container is running, restarting or paused.
    pub fn is_active(&self) -> bool {
        matches!(self.state, ContainerState::Running | ContainerState::Restarting | ContainerState::Paused)
    }

    pub fn is_paused(&self) -> bool {
        self.state == ContainerState::Paused
    }
}

/// The JSON that the `docker` client prints.
mod cli_json {
    use super::*;

    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    pub struct DockerUsage {
        pub r#type: ObjectKind,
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
        pub status: ContainerState,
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

impl From<cli_json::Container> for Container {
    fn from(inspected: cli_json::Container) -> Self {
        let mounts = |kind: &'static str| inspected.mounts.iter().flatten().filter(move |mount| mount.r#type == kind);
        let tmpfs_flags = inspected.host_config.tmpfs.into_iter().flat_map(BTreeMap::into_keys);
        Self {
            volumes: mounts("volume").map(|mount| mount.name.clone()).collect(),
            tmpfs: tmpfs_flags.chain(mounts("tmpfs").map(|mount| mount.destination.clone())).collect(),
            name: inspected.name.trim_start_matches('/').to_owned(),
            id: inspected.id,
            image_id: inspected.image,
            state: inspected.state.status,
            started_at: inspected.state.started_at,
            restart_policy: inspected.host_config.restart_policy.map(|policy| policy.name).unwrap_or_default(),
            auto_remove: inspected.host_config.auto_remove,
        }
    }
}

/// A client for the Docker engine that listens on `socket`.
pub struct Docker<'a> {
    pub socket: String,
    pub control: TaskControl<'a>,
}

impl Docker<'_> {
    fn client<'p>(&self) -> Process<'p> {
        self.control.process("docker").without_env(ENGINE_VARIABLES)
    }

    fn command<'p>(&self, args: &[&str]) -> Process<'p> {
        self.client().args(["-H", &self.socket]).args(args)
    }

    fn text(&self, command: Process) -> Result<String> {
        command.read_stdout(self.control.cancel).map_err(|error| match error.code {
            Code::MissingProgram => {
                error.with_hint("install Docker's client with `brew install docker`, or put it on PATH")
            }
            _ => error,
        })
    }

    /// Runs a command that prints a list, and parses each row.
    fn list<T: DeserializeOwned>(&self, args: &[&str]) -> Result<Vec<T>> {
        // The template is needed because the 20.10 client answers `--format json` with the word "json".
        let output = self.text(self.command(args).args(["--format", "{{json .}}"]))?;
        parse_json_lines(&output, &format!("docker {}", args[..2].join(" ")))
    }

    pub fn disk_usage(&self) -> Result<Vec<DockerUsage>> {
        let parse_row = |row: cli_json::DockerUsage| DockerUsage {
            kind: row.r#type,
            count: row.total_count.parse().unwrap_or(0),
            active_count: row.active.parse().unwrap_or(0),
            size_bytes: parse_size(&row.size),
            unused_bytes: parse_size(&row.reclaimable),
        };
        Ok(self.list(&["system", "df"])?.into_iter().map(parse_row).collect())
    }

    /// Returns every image once, sorted by tags.
    pub fn images(&self) -> Result<Vec<DockerImage>> {
        // From Docker 29 on, the plain list leaves dangling images out.
        let dangling = self.list(&["image", "ls", "--no-trunc", "--filter", "dangling=true"])?;
        let listed = self.list::<cli_json::Image>(&["image", "ls", "--no-trunc"])?;

        let mut images_by_id = BTreeMap::new();
        for row in listed.into_iter().chain(dangling) {
            let untagged = DockerImage { id: row.id.clone(), tags: Vec::new(), size_bytes: parse_size(&row.size) };
            let image = images_by_id.entry(row.id).or_insert(untagged);
            if row.repository != NO_NAME && row.tag != NO_NAME {
                image.tags.push(format!("{}:{}", row.repository, row.tag));
            }
            image.tags.sort();
            image.tags.dedup();
        }

        let mut images: Vec<DockerImage> = images_by_id.into_values().collect();
        images.sort_by(|left, right| left.tags.cmp(&right.tags));
        Ok(images)
    }

    /// Returns every container, sorted by name.
    pub fn containers(&self) -> Result<Vec<Container>> {
        // A container may be removed between the listing and the inspection, so this tries three times.
        self.inspect_containers().or_else(|_| self.inspect_containers()).or_else(|_| self.inspect_containers())
    }

    fn inspect_containers(&self) -> Result<Vec<Container>> {
        let output = self.text(self.command(&["ps", "-a", "-q", "--no-trunc"]))?;
        let ids: Vec<&str> = output.split_whitespace().collect();
        let mut containers = Vec::new();
        for batch in ids.chunks(IDS_PER_CALL) {
            let inspected = self.list::<cli_json::Container>(&[&["container", "inspect"], batch].concat())?;
            containers.extend(inspected.into_iter().map(Container::from));
        }
        containers.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(containers)
    }

    pub fn volumes(&self) -> Result<Vec<String>> {
        Ok(self.list::<cli_json::Volume>(&["volume", "ls"])?.into_iter().map(|volume| volume.name).collect())
    }

    /// Returns the names of the `volumes` that live in memory. Skips any batch that Docker cannot inspect.
    pub fn tmpfs_volumes(&self, volumes: &[&str]) -> Vec<String> {
        let mut names = Vec::new();
        for batch in volumes.chunks(IDS_PER_CALL) {
            let inspected = self.list::<cli_json::Volume>(&[&["volume", "inspect"], batch].concat());
            for volume in inspected.unwrap_or_default() {
                let options = volume.options.unwrap_or_default();
                if options.get("type").is_some_and(|kind| kind == "tmpfs") {
                    names.push(volume.name);
                }
            }
        }
        names
    }

    pub fn storage_driver(&self) -> Result<String> {
        Ok(self.text(self.command(&["info", "--format", "{{.Driver}}"]))?.trim().to_owned())
    }

    pub fn prune_dangling_images(&self) -> Result<()> {
        self.text(self.command(&["image", "prune", "-f"])).map(drop)
    }

    /// Prunes this engine's build cache. `DOCKER_BUILDKIT=0` avoids buildx, which would prune the current builder, and
    /// that may be another machine.
    pub fn prune_build_cache(&self) -> Result<()> {
        self.text(self.command(&["builder", "prune", "-f"]).env("DOCKER_BUILDKIT", "0")).map(drop)
    }

    /// Removes an image by its tags. It does not force, so the engine keeps an image that a container has begun to use.
    pub fn remove_image(&self, image: &DockerImage) -> Result<()> {
        self.text(self.command(&["image", "rm"]).args(&image.tags)).map(drop)
    }

    pub fn stop(&self, containers: &[&Container], log: &StepLog) -> Result<()> {
        for batch in containers.chunks(IDS_PER_CALL) {
            let ids = batch.iter().map(|container| &container.id);
            log.run(self.command(&["stop"]).args(ids), self.control)?;
        }
        Ok(())
    }

    pub fn start(&self, container: &Container) -> Result<()> {
        self.text(self.command(&["start", &container.id])).map(drop)
    }

    pub fn pause(&self, container: &Container) -> Result<()> {
        self.text(self.command(&["pause", &container.id])).map(drop)
    }

    /// Returns the Docker context that the client's configuration selects.
    pub fn current_context(&self) -> Option<String> {
        let output = self.text(self.client().args(["context", "inspect", "--format", "{{.Name}}"])).ok()?;
        Some(output.trim().to_owned()).filter(|name| !name.is_empty())
    }

    pub fn use_context(&self, name: &str) -> Result<()> {
        self.text(self.client().args(["context", "use", name])).map(drop)
    }
}

/// Parses a size such as `215.7MB (98%)`. Returns 0 for `N/A` or a negative size, which Docker prints if it is unsure.
fn parse_size(text: &str) -> u64 {
    text.split_whitespace().next().and_then(|size| size::parse(size).ok()).unwrap_or(0)
}
