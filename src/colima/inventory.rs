//! Records Docker's containers, images and volumes, and compares two such records to find what was lost.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::docker::{Container, Docker, DockerImage, DockerUsage, ObjectKind};
use crate::{
    error::Result,
    sys::size::{self, MIB},
};

/// Everything that Docker holds at one moment. The journal and the manifests store it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub storage_driver: String,
    pub containers: Vec<Container>,
    pub images: Vec<DockerImage>,
    pub volumes: Vec<String>,
    /// The rows of `docker system df`. Empty if Docker could not measure its disk usage.
    pub space: Vec<DockerUsage>,
}

/// How far the size of the containers or volumes may fall, since Docker rounds its sizes.
const ROUNDING_TOLERANCE_PERCENT: u64 = 2;
/// How far the size of the images may fall. With the containerd store, Docker has counted the layers of containers and
/// of the build cache in that size.
const IMAGE_TOLERANCE_PERCENT: u64 = 50;

/// The images that no container uses.
#[derive(Default)]
pub struct UnusedImages {
    pub dangling: Vec<DockerImage>,
    pub tagged: Vec<DockerImage>,
}

impl Inventory {
    pub fn read(docker: &Docker) -> Result<Self> {
        docker.control.events.start_step("Asking Docker", None);
        let storage_driver = docker.storage_driver()?;
        // With the containerd store, one damaged snapshot makes `docker system df` fail, so that is only a warning.
        let space = docker
            .disk_usage()
            .inspect_err(|error| docker.control.events.warn(&format!("Docker's sizes are not known: {error}")));
        Ok(Self {
            space: space.unwrap_or_default(),
            storage_driver,
            images: docker.images()?,
            volumes: docker.volumes()?,
            containers: docker.containers()?,
        })
    }

    pub fn active_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.is_active())
    }

    pub fn unused_images(&self) -> UnusedImages {
        let used: HashSet<&str> = self.containers.iter().map(|container| container.image_id.as_str()).collect();
        let unused = self.images.iter().filter(|image| !used.contains(image.id.as_str()));
        let (dangling, tagged) = unused.cloned().partition(|image| image.tags.is_empty());
        UnusedImages { dangling, tagged }
    }

    /// Returns one column of `docker system df` for a kind of object, or 0 if Docker did not report it.
    pub fn bytes(&self, kind: ObjectKind, column: fn(&DockerUsage) -> u64) -> u64 {
        self.space.iter().filter(|row| row.kind == kind).map(column).sum()
    }

    /// Describes what `later` lacks, compared with this inventory. Ignores anything that was added.
    pub fn losses(&self, later: &Self) -> Vec<String> {
        let mut losses = Vec::new();
        if later.storage_driver != self.storage_driver {
            losses.push(format!("the storage driver is {}, not {}", later.storage_driver, self.storage_driver));
        }

        let remaining: HashSet<_> = later.objects().map(|(kind, id, _)| (kind, id)).collect();
        for (kind, id, name) in self.objects() {
            if !remaining.contains(&(kind, id)) {
                losses.push(format!("{kind} {name} is missing"));
            }
        }

        if later.space.is_empty() {
            return losses;
        }
        // A container that starts with the engine may delete files at once, so sizes that it could change are skipped.
        let mut tolerances = vec![(ObjectKind::Images, IMAGE_TOLERANCE_PERCENT)];
        if later.active_containers().next().is_none() {
            tolerances.push((ObjectKind::Containers, ROUNDING_TOLERANCE_PERCENT));
        }
        if later.active_containers().all(|container| container.volumes.is_empty()) {
            tolerances.push((ObjectKind::Volumes, ROUNDING_TOLERANCE_PERCENT));
        }
        for (kind, percent) in tolerances {
            let before = self.bytes(kind, |row| row.size_bytes);
            let after = later.bytes(kind, |row| row.size_bytes);
            if before.saturating_sub(after) > before / 100 * percent + MIB {
                losses.push(format!("{kind} take {}, not {}", size::format(after), size::format(before)));
            }
        }
        losses
    }

    /// Returns the kind, id and name of each container, image and volume.
    fn objects(&self) -> impl Iterator<Item = (&'static str, &str, &str)> {
        let containers =
            self.containers.iter().map(|container| ("container", container.id.as_str(), container.name.as_str()));
        let images = self.images.iter().map(|image| ("image", image.id.as_str(), image.name()));
        let volumes = self.volumes.iter().map(|name| ("volume", name.as_str(), name.as_str()));
        containers.chain(images).chain(volumes)
    }
}
