//! Implements `clean`: prunes Docker's dangling images and build cache, and trims the disk, with no downtime.
//!
//! It removes only what can be rebuilt, unless `compact` asks it to remove tagged images too.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    DockerImage, Journals, ProfileStatus, Runtime, State, Vm,
    disk::{FreeSpace, Image},
    docker::{Docker, ObjectKind},
    preflight,
    vm::Listing,
};
use crate::{
    error::{Code, Error, Result},
    sys::size,
};

/// Sizes before and after a run. They are measured on the host, and never taken from Docker or `fstrim`.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sizes {
    pub physical_bytes_before: u64,
    pub physical_bytes_after: u64,
    /// The amount by which the disk shrank. Zero if it grew.
    pub freed_bytes: u64,
    /// The host's free space before the run. It rises by less than the disk shrinks if a snapshot or a clone holds the
    /// old blocks.
    pub host_free_bytes_before: u64,
    pub host_free_bytes_after: u64,
}

impl Sizes {
    /// Measures the disk and the host again, and compares them with the earlier sizes in `image` and `free_space`.
    pub fn since(image: &Image, free_space: &FreeSpace) -> Result<Self> {
        let physical_bytes_after = image.physical_bytes_now()?;
        Ok(Self {
            physical_bytes_before: image.physical_bytes,
            physical_bytes_after,
            freed_bytes: image.physical_bytes.saturating_sub(physical_bytes_after),
            host_free_bytes_before: free_space.free_bytes,
            host_free_bytes_after: FreeSpace::beside(&image.path)?.free_bytes,
        })
    }
}

/// The results of pruning and trimming.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Tidied")]
pub struct Cleanup {
    pub removed_images: Vec<DockerImage>,
    /// The size of the build cache that was removed, as Docker counts it inside the guest.
    pub removed_build_cache_bytes: u64,
    /// Whether `fstrim` ran and succeeded.
    pub trimmed: bool,
    pub notes: Vec<String>,
}

/// The result of a clean.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Cleaning")]
pub struct CleanReport {
    pub profile: String,
    pub state: State,
    pub skipped: bool,
    /// The reason that the clean was skipped.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub sizes: Sizes,
    #[serde(flatten)]
    pub cleanup: Cleanup,
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// The choice of which tagged images to remove, among those that no container uses.
pub enum TaggedImages {
    Keep,
    RemoveAll,
    /// Only these images, which were listed in the plan that the user approved.
    Remove(Vec<DockerImage>),
}

impl TaggedImages {
    fn should_remove(&self, image: &DockerImage) -> bool {
        match self {
            Self::Keep => false,
            Self::RemoveAll => true,
            Self::Remove(approved) => approved.iter().any(|listed| listed.id == image.id && listed.tags == image.tags),
        }
    }
}

/// Returns the reason that `clean` must skip this VM, if there is one.
pub fn skip_reason(listing: Listing) -> Option<String> {
    match (listing.state, listing.runtime) {
        (State::Running, Runtime::Incus) => {
            Some("incus keeps a ZFS pool on the disk, which is not to be trimmed".to_owned())
        }
        (State::Running, _) => None,
        (state, _) => Some(format!("the VM is {state}")),
    }
}

/// Prunes and trims the VM, or skips it. A failure of either step is returned inside the report.
pub fn run(vm: Vm, journals: &Journals) -> Result<CleanReport> {
    let listing = vm.listing()?;
    let reason = skip_reason(listing);
    let skipped = reason.is_some();
    // The journal stays locked until this function returns, so no compaction can start in the meantime.
    let journal = if skipped { None } else { Some(journals.for_profile(vm.profile).lock(vm.control)?) };
    if journal.as_ref().is_some_and(|journal| journal.is_pending()) {
        return Err(recovery_pending_error(vm));
    }

    let status = ProfileStatus::from_listing(vm, listing)?;
    let mut cleanup = Cleanup::default();
    let failure = if skipped { None } else { prune_and_trim(vm, &status, &TaggedImages::Keep, &mut cleanup).err() };
    let sizes = Sizes::since(&status.disk.image, &status.free_space)?;

    if cleanup.trimmed
        && let Ok(usage) = status.guest(vm).usage()
        && sizes.physical_bytes_after > status.target_size_bytes(usage)
    {
        let advice = match preflight::require_compactable(vm.profile, &status) {
            Ok(()) => format!("See `{}`.", vm.profile.command("chime colima compact")),
            Err(error) => format!("chime cannot do more: {error}."),
        };
        let used = size::format(usage.used_bytes);
        cleanup.notes.push(format!("The guest uses only {used}, so the trim did not reach the host. {advice}"));
    }
    Ok(CleanReport { profile: vm.profile.name.clone(), state: listing.state, skipped, reason, sizes, cleanup, failure })
}

pub fn recovery_pending_error(vm: Vm) -> Error {
    let message = format!("a compaction of profile {} is not settled yet", vm.profile.name);
    Error::new(Code::RecoveryPending, message, format!("run `{}`", vm.profile.command("chime colima recover")))
}

/// Prunes Docker and trims the disk, and records the results in `cleanup`. The trim runs even if Docker fails.
pub(super) fn prune_and_trim(
    vm: Vm,
    status: &ProfileStatus,
    tagged: &TaggedImages,
    cleanup: &mut Cleanup,
) -> Result<()> {
    let inspected = status.failure.clone().map_or(Ok(()), Err);
    if status.live.usage.is_none() {
        return inspected;
    }
    let pruned = inspected.and_then(|()| prune(&vm.docker(), status, tagged, cleanup));
    let trimmed = status.guest(vm).trim();
    cleanup.trimmed = trimmed.is_ok();
    pruned.and(trimmed)
}

fn prune(docker: &Docker, status: &ProfileStatus, tagged: &TaggedImages, cleanup: &mut Cleanup) -> Result<()> {
    let Some(before) = &status.live.inventory else { return Ok(()) };
    docker.control.events.start_step("Pruning", None);
    if status.listing.kubernetes {
        cleanup.notes.push("Kubernetes shares Docker's images, so none was removed.".to_owned());
    } else {
        for image in status.removable_images().tagged.iter().filter(|image| tagged.should_remove(image)) {
            if let Err(error) = docker.remove_image(image) {
                docker.control.cancel.check()?;
                cleanup.notes.push(format!("Kept {}: {error}", image.name()));
            }
        }
        docker.prune_dangling_images()?;
        let remaining_ids: HashSet<String> = docker.images()?.into_iter().map(|image| image.id).collect();
        cleanup.removed_images =
            before.images.iter().filter(|image| !remaining_ids.contains(&image.id)).cloned().collect();
    }
    docker.prune_build_cache()?;
    if let Ok(space) = docker.disk_usage() {
        let remaining_bytes: u64 =
            space.iter().filter(|row| row.kind == ObjectKind::BuildCache).map(|row| row.size_bytes).sum();
        cleanup.removed_build_cache_bytes =
            before.bytes(ObjectKind::BuildCache, |row| row.size_bytes).saturating_sub(remaining_bytes);
    }
    Ok(())
}
