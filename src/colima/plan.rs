//! What `clean` or `compact` would do. It only reads.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    DockerImage, Journals, ProfileStatus, Reclaimable, State, Vm, clean,
    disk::{FreeSpace, Image},
    inventory::{Inventory, UnusedImages},
    preflight, standalone_disk,
};
use crate::{
    error::{Code, Error, Result},
    sys::{size::MIB, task_control::TaskControl},
};

/// For the estimate of the downtime.
const RESTART_SECONDS: u64 = 60;
const BYTES_PER_SECOND: u64 = 400 * MIB;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Light,
    Deep,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// Null with `--disk`.
    pub profile: Option<String>,
    pub level: Level,
    pub state: Option<State>,
    pub disk: Image,
    pub host_free_bytes: u64,
    /// Why `clean` would skip.
    pub skip_reason: Option<String>,
    /// Null where there is no Docker to ask.
    pub removes: Option<Removes>,
    pub keeps: Option<Keeps>,
    pub reclaimable: Option<Reclaimable>,
    /// What follows at the deep level, if trimming is not enough.
    pub offline: Option<Offline>,
    /// Why chime would refuse to go offline, or to clean at all.
    pub blockers: Vec<Error>,
    pub warnings: Vec<String>,
    /// Why the plan is not whole.
    #[serde(skip)]
    pub failure: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Removes {
    pub dangling_images: Vec<DockerImage>,
    /// Empty without `--unused-images`.
    pub unused_images: Vec<DockerImage>,
    pub build_cache_bytes: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Keeps {
    pub containers: Vec<String>,
    pub volumes: Vec<String>,
    /// With the unused ones.
    pub image_count: usize,
    /// Tagged, and used by no container. They may exist nowhere else.
    pub unused_images: Vec<DockerImage>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Offline {
    /// The containers that are stopped and started again.
    pub restarts: Vec<String>,
    /// A rough estimate.
    pub downtime_seconds: u64,
    /// For the copy and the reserve, at most.
    pub room_needed_bytes: u64,
    /// The same if the guest has to be zero-filled first.
    pub room_needed_with_fill_bytes: Option<u64>,
}

impl Plan {
    pub fn for_vm(vm: Vm, journals: &Journals, level: Level, removes_tagged: bool) -> Result<Self> {
        let survey = ProfileStatus::take(vm)?;
        let UnusedImages { dangling: dangling_images, tagged: mut kept } = survey.removable_images();
        let unused_images = if removes_tagged { std::mem::take(&mut kept) } else { Vec::new() };
        let (inventory, reclaimable) = (survey.inside.inventory.as_ref(), survey.reclaimable());
        let build_cache_bytes = reclaimable.map_or(0, |it| it.build_cache_bytes);
        let mut plan = Self {
            profile: Some(vm.profile.name.clone()),
            state: Some(survey.listing.state),
            skip_reason: clean::reason_to_skip(survey.listing).filter(|_| level == Level::Light),
            keeps: inventory.map(|inventory| Keeps {
                containers: inventory.containers.iter().map(|container| container.name.clone()).collect(),
                volumes: inventory.volumes.clone(),
                image_count: inventory.images.len() - dangling_images.len() - unused_images.len(),
                unused_images: kept,
            }),
            removes: inventory.map(|_| Removes { dangling_images, unused_images, build_cache_bytes }),
            reclaimable,
            failure: survey.failure.clone(),
            ..Self::empty(level, &survey.disk.image, &survey.room)
        };
        if survey.listing.kubernetes {
            plan.warnings.push("Kubernetes shares Docker's images, so none is removed.".to_owned());
        }
        let is_pending = journals.of_profile(vm.profile).needs_recovery();
        if level == Level::Deep {
            plan.add_offline_part(vm, &survey);
            plan.allow_for_recovery(is_pending);
        } else if is_pending && plan.skip_reason.is_none() {
            plan.blockers.push(clean::recovery_pending(vm));
        }
        vm.work.cancel.check().map(|()| plan)
    }

    pub fn for_lone_disk(path: &Path, journals: &Journals, work: TaskControl) -> Result<Self> {
        let image = standalone_disk::inspect(path)?;
        let (room, place) = (FreeSpace::beside(&image.path)?, journals.of_lone_disk(&image.path));
        let mut plan = Self::empty(Level::Deep, &image, &room);
        plan.blockers = standalone_disk::refusals(path, &image, &place, work);
        let copy_bytes = image.nonzero_bytes(work)?.min(image.physical_bytes);
        plan.blockers.extend(room.require(copy_bytes, "the copy").err());
        let deleted_bytes = image.physical_bytes - copy_bytes;
        plan.reclaimable = Some(Reclaimable { deleted_bytes, total_bytes: deleted_bytes, ..Reclaimable::default() });
        plan.offline = Some(Offline {
            restarts: Vec::new(),
            downtime_seconds: copy_seconds(image.physical_bytes, copy_bytes),
            room_needed_bytes: room.needed_for(copy_bytes),
            room_needed_with_fill_bytes: None,
        });
        plan.allow_for_recovery(place.needs_recovery());
        Ok(plan)
    }

    fn empty(level: Level, disk: &Image, room: &FreeSpace) -> Self {
        Self {
            profile: None,
            level,
            state: None,
            disk: disk.clone(),
            host_free_bytes: room.free_bytes,
            skip_reason: None,
            removes: None,
            keeps: None,
            reclaimable: None,
            offline: None,
            blockers: Vec::new(),
            warnings: Vec::new(),
            failure: None,
        }
    }

    fn add_offline_part(&mut self, vm: Vm, survey: &ProfileStatus) {
        self.blockers = preflight::all(vm, survey);
        let Some(usage) = survey.inside.usage else { return };
        let pruned_bytes = self.reclaimable.map_or(0, |it| it.dangling_images_bytes + it.build_cache_bytes);
        let copy_bytes = survey.copy_bytes(usage).saturating_sub(pruned_bytes);
        self.blockers.extend(survey.room.require(copy_bytes, "the copy").err());
        let up = || survey.inside.inventory.iter().flat_map(Inventory::up);
        for container in up() {
            let name = &container.name;
            if !container.tmpfs.is_empty() {
                self.warnings.push(format!("{name} loses what is in its tmpfs: {}.", container.tmpfs.join(", ")));
            }
            if container.is_paused() {
                self.warnings
                    .push(format!("{name} is paused. It loses what is in memory, starts afresh and is paused again."));
            }
        }
        let mounted: Vec<&str> = up().flat_map(|container| &container.volumes).map(String::as_str).collect();
        let in_memory = vm.docker().in_memory(&mounted);
        self.warnings
            .extend(in_memory.iter().map(|name| format!("The volume {name} is a tmpfs, and loses what is in it.")));
        self.offline = Some(Offline {
            restarts: up().map(|container| container.name.clone()).collect(),
            downtime_seconds: RESTART_SECONDS + copy_seconds(survey.disk.image.physical_bytes, copy_bytes),
            room_needed_bytes: survey.room.needed_for(copy_bytes),
            room_needed_with_fill_bytes: Some(survey.room.needed_for(copy_bytes + survey.fill_growth_bytes(usage))),
        });
    }

    fn allow_for_recovery(&mut self, is_pending: bool) {
        if is_pending {
            self.blockers.retain(|blocker| !matches!(blocker.code, Code::LeftoverFile | Code::VmNotRunning));
            self.warnings.push("A run that was cut short is settled first.".to_owned());
        }
    }
}

/// The original is read twice, and the copy is written and read.
fn copy_seconds(physical_bytes: u64, copy_bytes: u64) -> u64 {
    (2 * (physical_bytes + copy_bytes)).div_ceil(BYTES_PER_SECOND)
}
