//! What Docker holds, and what of that is missing later.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::docker::{Container, Docker, DockerImage, Kind, Space};
use crate::{
    error::Result,
    sys::size::{self, MIB},
};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    pub storage_driver: String,
    pub containers: Vec<Container>,
    pub images: Vec<DockerImage>,
    pub volumes: Vec<String>,
    /// Empty if Docker could not measure it.
    pub space: Vec<Space>,
}

/// Docker rounds its sizes.
const ROUNDING_PERCENT: u64 = 2;
/// With the containerd store, the size of the images has included layers of containers and of the build cache.
const IMAGES_PERCENT: u64 = 50;

/// The images of no container.
#[derive(Default)]
pub struct UnusedImages {
    pub dangling: Vec<DockerImage>,
    pub tagged: Vec<DockerImage>,
}

impl Inventory {
    pub fn take(docker: &Docker) -> Result<Self> {
        docker.work.events.step("Asking Docker", None);
        let storage_driver = docker.storage_driver()?;
        // With the containerd store, one damaged snapshot is enough for this to fail.
        let space = docker
            .space()
            .inspect_err(|error| docker.work.events.warn(&format!("Docker's sizes are not known: {error}")));
        Ok(Self {
            space: space.unwrap_or_default(),
            storage_driver,
            images: docker.images()?,
            volumes: docker.volumes()?,
            containers: docker.containers()?,
        })
    }

    pub fn up(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.is_up())
    }

    pub fn unused_images(&self) -> UnusedImages {
        let used: HashSet<&str> = self.containers.iter().map(|container| container.image_id.as_str()).collect();
        let unused = self.images.iter().filter(|image| !used.contains(image.id.as_str()));
        let (dangling, tagged) = unused.cloned().partition(|image| image.tags.is_empty());
        UnusedImages { dangling, tagged }
    }

    pub fn bytes(&self, kind: Kind, figure: fn(&Space) -> u64) -> u64 {
        self.space.iter().filter(|row| row.kind == kind).map(figure).sum()
    }

    /// What `now` lacks, in words. What it has gained is no loss.
    pub fn losses(&self, now: &Self) -> Vec<String> {
        let mut losses = Vec::new();
        if now.storage_driver != self.storage_driver {
            losses.push(format!("the storage driver is {}, not {}", now.storage_driver, self.storage_driver));
        }
        let there: HashSet<_> = now.things().map(|(kind, id, _)| (kind, id)).collect();
        let missing = self.things().filter(|(kind, id, _)| !there.contains(&(*kind, *id)));
        losses.extend(missing.map(|(kind, _, name)| format!("{kind} {name} is missing")));
        // A container that starts with the engine may tidy up its files at once.
        let tolerances = [
            Some((Kind::Images, IMAGES_PERCENT)),
            now.up().next().is_none().then_some((Kind::Containers, ROUNDING_PERCENT)),
            now.up().all(|container| container.volumes.is_empty()).then_some((Kind::Volumes, ROUNDING_PERCENT)),
        ];
        for (kind, percent) in tolerances.into_iter().flatten().filter(|_| !now.space.is_empty()) {
            let [before, after] = [self, now].map(|inventory| inventory.bytes(kind, |row| row.size_bytes));
            if before.saturating_sub(after) > before / 100 * percent + MIB {
                losses.push(format!("{kind} take {}, not {}", size::text(after), size::text(before)));
            }
        }
        losses
    }

    /// The kind, id and name of each.
    fn things(&self) -> impl Iterator<Item = (&'static str, &str, &str)> {
        let containers = self.containers.iter().map(|it| ("container", it.id.as_str(), it.name.as_str()));
        let images = self.images.iter().map(|it| ("image", it.id.as_str(), it.name()));
        containers.chain(images).chain(self.volumes.iter().map(|name| ("volume", name.as_str(), name.as_str())))
    }
}

impl DockerImage {
    /// Its first tag, or else its id as Docker shortens it.
    pub fn name(&self) -> &str {
        let id = self.id.trim_start_matches("sha256:");
        self.tags.first().map_or(id.get(..12).unwrap_or(id), String::as_str)
    }
}
