//! The light level, which has no downtime and removes only what can be made again, unless told otherwise.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    DockerImage, Journals, ProfileStatus, Runtime, State, Vm,
    disk::FreeSpace,
    docker::{Docker, Kind},
    preflight,
    vm::Listing,
};
use crate::{
    error::{Code, Error, Result},
    sys::size,
};

/// Measured on the host, never taken from Docker's or fstrim's figures.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Sizes {
    pub physical_bytes_before: u64,
    pub physical_bytes_after: u64,
    /// Zero if the disk grew.
    pub freed_bytes: u64,
    /// This rises by less where a snapshot or a clone holds the old blocks.
    pub host_free_bytes_before: u64,
    pub host_free_bytes_after: u64,
}

impl Sizes {
    /// From the size that `image` and `room` had to their size now.
    pub fn since(image: &crate::colima::disk::Image, room: &FreeSpace) -> Result<Self> {
        let physical_bytes_after = image.physical_bytes_now()?;
        Ok(Self {
            physical_bytes_before: image.physical_bytes,
            physical_bytes_after,
            freed_bytes: image.physical_bytes.saturating_sub(physical_bytes_after),
            host_free_bytes_before: room.free_bytes,
            host_free_bytes_after: FreeSpace::beside(&image.path)?.free_bytes,
        })
    }
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tidied {
    pub removed_images: Vec<DockerImage>,
    /// By Docker's count, inside the guest.
    pub removed_build_cache_bytes: u64,
    /// Whether `fstrim` ran and succeeded.
    pub trimmed: bool,
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cleaning {
    pub profile: String,
    pub state: State,
    pub skipped: bool,
    /// Why it was skipped.
    pub reason: Option<String>,
    #[serde(flatten)]
    pub sizes: Sizes,
    #[serde(flatten)]
    pub tidied: Tidied,
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// What becomes of the tagged images that no container uses.
pub enum Tagged {
    Keep,
    RemoveAll,
    /// Those that a person has just been shown.
    Remove(Vec<DockerImage>),
}

impl Tagged {
    fn allows(&self, image: &DockerImage) -> bool {
        match self {
            Self::Keep => false,
            Self::RemoveAll => true,
            Self::Remove(shown) => shown.iter().any(|it| it.id == image.id && it.tags == image.tags),
        }
    }
}

/// Why there is nothing for `clean` to do.
pub fn reason_to_skip(listing: Listing) -> Option<String> {
    match (listing.state, listing.runtime) {
        (State::Running, Runtime::Incus) => {
            Some("incus keeps a ZFS pool on the disk, which is not to be trimmed".to_owned())
        }
        (State::Running, _) => None,
        (state, _) => Some(format!("the VM is {state}")),
    }
}

pub fn run(vm: Vm, journals: &Journals) -> Result<Cleaning> {
    let listing = vm.listing()?;
    let reason = reason_to_skip(listing);
    let lock = reason.is_none().then(|| journals.of_profile(vm.profile).lock(vm.work)).transpose()?;
    if lock.as_ref().is_some_and(|lock| lock.is_pending()) {
        return Err(recovery_pending(vm));
    }
    let survey = ProfileStatus::of_listed(vm, listing)?;
    let mut tidied = Tidied::default();
    let failure = reason.is_none().then(|| tidy(vm, &survey, &Tagged::Keep, &mut tidied).err()).flatten();
    let sizes = Sizes::since(&survey.disk.image, &survey.room)?;
    let usage = survey.inside.usage.filter(|_| tidied.trimmed).and_then(|_| survey.guest(vm).usage().ok());
    if let Some(usage) = usage.filter(|usage| sizes.physical_bytes_after > survey.good_size_bytes(*usage)) {
        let next = match preflight::is_compactable(vm.profile, &survey) {
            Ok(()) => format!("See `{}`.", vm.profile.command("chime colima compact")),
            Err(error) => format!("chime cannot do more: {error}."),
        };
        tidied.notes.push(format!(
            "The guest uses only {}, so the trim did not reach the host. {next}",
            size::text(usage.used_bytes)
        ));
    }
    let (profile, state) = (vm.profile.name.clone(), listing.state);
    Ok(Cleaning { profile, state, skipped: reason.is_some(), reason, sizes, tidied, failure })
}

pub fn recovery_pending(vm: Vm) -> Error {
    let message = format!("a compaction of profile {} is not settled yet", vm.profile.name);
    Error::new(Code::RecoveryPending, message, format!("run `{}`", vm.profile.command("chime colima recover")))
}

/// A failure of Docker's does not keep the trim from running.
pub(super) fn tidy(vm: Vm, survey: &ProfileStatus, tagged: &Tagged, tidied: &mut Tidied) -> Result<()> {
    let surveyed = survey.failure.clone().map_or(Ok(()), Err);
    if survey.inside.usage.is_none() {
        return surveyed;
    }
    let pruned = surveyed.and_then(|()| prune(&vm.docker(), survey, tagged, tidied));
    let trimmed = survey.guest(vm).trim();
    tidied.trimmed = trimmed.is_ok();
    pruned.and(trimmed)
}

fn prune(docker: &Docker, survey: &ProfileStatus, tagged: &Tagged, tidied: &mut Tidied) -> Result<()> {
    let Some(before) = &survey.inside.inventory else { return Ok(()) };
    docker.work.events.step("Pruning", None);
    if survey.listing.kubernetes {
        tidied.notes.push("Kubernetes shares Docker's images, so none was removed.".to_owned());
    } else {
        for image in survey.removable_images().tagged.iter().filter(|image| tagged.allows(image)) {
            if let Err(error) = docker.remove_image(image) {
                docker.work.cancel.check()?;
                tidied.notes.push(format!("Kept {}: {error}", image.name()));
            }
        }
        docker.prune_dangling_images()?;
        let left: std::collections::HashSet<String> = docker.images()?.into_iter().map(|image| image.id).collect();
        tidied.removed_images = before.images.iter().filter(|image| !left.contains(&image.id)).cloned().collect();
    }
    docker.prune_build_cache()?;
    if let Ok(space) = docker.space() {
        let left: u64 = space.iter().filter(|row| row.kind == Kind::BuildCache).map(|row| row.size_bytes).sum();
        tidied.removed_build_cache_bytes = before.bytes(Kind::BuildCache, |row| row.size_bytes).saturating_sub(left);
    }
    Ok(())
}
