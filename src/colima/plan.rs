//! Works out what `clean` or `compact` would do, without changing anything.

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

/// The assumed time to stop and start a VM, for the estimate of the downtime.
const RESTART_SECONDS: u64 = 60;
/// The assumed speed of the host's disk, for the estimate of the downtime.
const BYTES_PER_SECOND: u64 = 400 * MIB;

/// The command that a plan is for: `light` for `clean`, and `deep` for `compact`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Light,
    Deep,
}

/// The changes that `clean` or `compact` would make.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// The profile's name. Null with `--disk`.
    pub profile: Option<String>,
    pub level: Level,
    pub state: Option<State>,
    pub disk: Image,
    pub host_free_bytes: u64,
    /// The reason that `clean` would skip this VM.
    pub skip_reason: Option<String>,
    /// The things that would be removed. Null if there is no Docker engine to ask.
    pub removes: Option<PlannedRemovals>,
    pub keeps: Option<KeptObjects>,
    pub reclaimable: Option<Reclaimable>,
    /// The steps that `compact` takes with the VM stopped, if trimming is not enough.
    pub offline: Option<OfflinePlan>,
    /// The reasons that chime would refuse to stop the VM and copy its disk, or to clean at all.
    pub blockers: Vec<Error>,
    pub warnings: Vec<String>,
    /// The error that left the plan incomplete.
    #[serde(skip)]
    pub failure: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Removes")]
pub struct PlannedRemovals {
    pub dangling_images: Vec<DockerImage>,
    /// The tagged images that no container uses. Empty without `--unused-images`.
    pub unused_images: Vec<DockerImage>,
    pub build_cache_bytes: u64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Keeps")]
pub struct KeptObjects {
    pub containers: Vec<String>,
    pub volumes: Vec<String>,
    /// The number of images that stay, including the unused ones.
    pub image_count: usize,
    /// The tagged images that no container uses. They may exist nowhere else.
    pub unused_images: Vec<DockerImage>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Offline")]
pub struct OfflinePlan {
    /// The containers that would be stopped and started again.
    pub restarts: Vec<String>,
    /// A rough estimate of the downtime.
    pub downtime_seconds: u64,
    /// The most free space that the host needs, for the copy and the reserve.
    pub room_needed_bytes: u64,
    /// The most free space that the host needs if the guest has to be zero-filled first.
    pub room_needed_with_fill_bytes: Option<u64>,
}

impl Plan {
    /// Plans a run on a profile's VM. `removes_tagged` stands for `--unused-images`.
    pub fn for_vm(vm: Vm, journals: &Journals, level: Level, removes_tagged: bool) -> Result<Self> {
        let status = ProfileStatus::read(vm)?;
        let UnusedImages { dangling: dangling_images, tagged: mut kept } = status.removable_images();
        let unused_images = if removes_tagged { std::mem::take(&mut kept) } else { Vec::new() };
        let inventory = status.live.inventory.as_ref();
        let reclaimable = status.reclaimable();
        let build_cache_bytes = reclaimable.map_or(0, |estimate| estimate.build_cache_bytes);

        let mut plan = Self {
            profile: Some(vm.profile.name.clone()),
            state: Some(status.listing.state),
            skip_reason: if level == Level::Light { clean::skip_reason(status.listing) } else { None },
            keeps: inventory.map(|inventory| KeptObjects {
                containers: inventory.containers.iter().map(|container| container.name.clone()).collect(),
                volumes: inventory.volumes.clone(),
                image_count: inventory.images.len() - dangling_images.len() - unused_images.len(),
                unused_images: kept,
            }),
            removes: inventory.is_some().then_some(PlannedRemovals {
                dangling_images,
                unused_images,
                build_cache_bytes,
            }),
            reclaimable,
            failure: status.failure.clone(),
            ..Self::empty(level, &status.disk.image, &status.free_space)
        };
        if status.listing.kubernetes {
            plan.warnings.push("Kubernetes shares Docker's images, so none is removed.".to_owned());
        }

        let is_pending = journals.for_profile(vm.profile).needs_recovery();
        if level == Level::Deep {
            plan.add_offline_part(vm, &status);
            plan.account_for_recovery(is_pending);
        } else if is_pending && plan.skip_reason.is_none() {
            plan.blockers.push(clean::recovery_pending_error(vm));
        }
        vm.control.cancel.check()?;
        Ok(plan)
    }

    /// Plans `compact --disk`.
    pub fn for_standalone_disk(path: &Path, journals: &Journals, control: TaskControl) -> Result<Self> {
        let image = standalone_disk::inspect(path)?;
        let free_space = FreeSpace::beside(&image.path)?;
        let journal_file = journals.for_standalone_disk(&image.path);
        let mut plan = Self::empty(Level::Deep, &image, &free_space);
        plan.blockers = standalone_disk::blockers(path, &image, &journal_file, control);

        let copy_bytes = image.nonzero_bytes(control)?.min(image.physical_bytes);
        plan.blockers.extend(free_space.require(copy_bytes, "the copy").err());
        let deleted_bytes = image.physical_bytes - copy_bytes;
        plan.reclaimable = Some(Reclaimable { deleted_bytes, total_bytes: deleted_bytes, ..Reclaimable::default() });
        plan.offline = Some(OfflinePlan {
            restarts: Vec::new(),
            downtime_seconds: copy_seconds(image.physical_bytes, copy_bytes),
            room_needed_bytes: free_space.needed_for(copy_bytes),
            room_needed_with_fill_bytes: None,
        });
        plan.account_for_recovery(journal_file.needs_recovery());
        Ok(plan)
    }

    fn empty(level: Level, disk: &Image, free_space: &FreeSpace) -> Self {
        Self {
            profile: None,
            level,
            state: None,
            disk: disk.clone(),
            host_free_bytes: free_space.free_bytes,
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

    /// Adds the blockers, warnings and estimates for stopping the VM and copying its disk.
    fn add_offline_part(&mut self, vm: Vm, status: &ProfileStatus) {
        self.blockers = preflight::blockers(vm, status);
        let Some(usage) = status.live.usage else { return };
        let pruned_bytes =
            self.reclaimable.map_or(0, |estimate| estimate.dangling_images_bytes + estimate.build_cache_bytes);
        let copy_bytes = status.copy_bytes(usage).saturating_sub(pruned_bytes);
        self.blockers.extend(status.free_space.require(copy_bytes, "the copy").err());

        let active: Vec<_> = status.live.inventory.iter().flat_map(Inventory::active_containers).collect();
        for container in &active {
            let name = &container.name;
            if !container.tmpfs.is_empty() {
                self.warnings.push(format!("{name} loses what is in its tmpfs: {}.", container.tmpfs.join(", ")));
            }
            if container.is_paused() {
                self.warnings
                    .push(format!("{name} is paused. It loses what is in memory, starts afresh and is paused again."));
            }
        }
        let mounted: Vec<&str> = active.iter().flat_map(|container| &container.volumes).map(String::as_str).collect();
        for name in vm.docker().tmpfs_volumes(&mounted) {
            self.warnings.push(format!("The volume {name} is a tmpfs, and loses what is in it."));
        }

        self.offline = Some(OfflinePlan {
            restarts: active.iter().map(|container| container.name.clone()).collect(),
            downtime_seconds: RESTART_SECONDS + copy_seconds(status.disk.image.physical_bytes, copy_bytes),
            room_needed_bytes: status.free_space.needed_for(copy_bytes),
            room_needed_with_fill_bytes: Some(
                status.free_space.needed_for(copy_bytes + status.fill_growth_bytes(usage)),
            ),
        });
    }

    /// Drops the blockers that a pending recovery would clear, since `compact` recovers before it starts.
    fn account_for_recovery(&mut self, is_pending: bool) {
        if is_pending {
            self.blockers.retain(|blocker| !matches!(blocker.code, Code::LeftoverFile | Code::VmNotRunning));
            self.warnings.push("A run that was cut short is settled first.".to_owned());
        }
    }
}

/// Estimates the time to copy and compare a disk. The original is read twice, and the copy is written and then read.
fn copy_seconds(physical_bytes: u64, copy_bytes: u64) -> u64 {
    (2 * (physical_bytes + copy_bytes)).div_ceil(BYTES_PER_SECOND)
}
