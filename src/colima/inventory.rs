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
    pub space: Vec<Space>,
}

impl Inventory {
    pub fn take(docker: &Docker) -> Result<Self> {
        docker.work.events.step("Asking Docker", None);
        Ok(Self {
            space: docker.space()?,
            storage_driver: docker.storage_driver()?,
            images: docker.images()?,
            volumes: docker.volumes()?,
            containers: docker.containers()?,
        })
    }

    pub fn up(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.is_up())
    }

    /// The images of no container: the dangling ones, and the tagged ones.
    pub fn unused_images(&self) -> (Vec<DockerImage>, Vec<DockerImage>) {
        let used: HashSet<&str> = self.containers.iter().map(|container| container.image_id.as_str()).collect();
        let unused = self.images.iter().filter(|image| !used.contains(image.id.as_str()));
        unused.cloned().partition(|image| image.tags.is_empty())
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
        let divisor = if now.up().next().is_some() { 2 } else { 50 };
        for (kind, divisor) in [(Kind::Images, 50), (Kind::Containers, divisor), (Kind::Volumes, divisor)] {
            let [before, after] = [self, now].map(|inventory| inventory.bytes(kind, |row| row.size_bytes));
            if before.saturating_sub(after) > before / divisor + MIB {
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
