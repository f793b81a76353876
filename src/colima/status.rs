//! Inspects a profile's VM, disk and Docker engine without changing them, and estimates the space to reclaim.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    GuestUsage, Runtime, State, Vm,
    disk::{Filesystem, Format, FreeSpace, Image},
    docker::{DockerImage, ObjectKind},
    guest::Guest,
    inventory::{Inventory, UnusedImages},
    vm::Listing,
};
use crate::{
    error::{Code, Error, Result},
    sys::size::MIB,
};

/// The kind of disk on which the VM keeps its containers' data.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DiskKind {
    Data,
    /// The root disk, on which a VM made before Colima 0.9 keeps Docker's data.
    Root,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Disk {
    pub kind: DiskKind,
    #[serde(flatten)]
    pub image: Image,
}

/// Estimates of the space that could be reclaimed. Docker rounds its figures, and images share layers.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reclaimable {
    /// Data that was deleted in the guest but is still allocated on the host.
    pub deleted_bytes: u64,
    pub dangling_images_bytes: u64,
    pub build_cache_bytes: u64,
    /// The sum of the deleted data, the dangling images and the build cache, up to the disk's size on the host.
    pub total_bytes: u64,
    /// Tagged images that no container uses. Only `compact --unused-images` removes them.
    pub unused_images_bytes: u64,
}

/// The facts that only a running VM can report. They are read in this order, and a failure leaves the rest as `None`.
#[derive(Default)]
pub struct LiveStatus {
    pub uuid: Option<String>,
    pub usage: Option<GuestUsage>,
    pub inventory: Option<Inventory>,
}

/// The state of a profile at one moment.
pub struct ProfileStatus {
    pub listing: Listing,
    pub disk: Disk,
    pub free_space: FreeSpace,
    pub live: LiveStatus,
    /// The error that left `live` incomplete although the VM is running.
    pub failure: Option<Error>,
}

impl ProfileStatus {
    pub fn read(vm: Vm) -> Result<Self> {
        Self::from_listing(vm, vm.listing()?)
    }

    /// Reads the status of a VM that the caller has already listed.
    pub fn from_listing(vm: Vm, listing: Listing) -> Result<Self> {
        let data = vm.profile.data_disk();
        let (kind, path) = match vm.profile.root_disk() {
            _ if data.symlink_metadata().is_ok() => (DiskKind::Data, data),
            Some(root) => (DiskKind::Root, root),
            None => {
                let message =
                    format!("the VM of profile {} has no disk in {}", vm.profile.name, vm.profile.lima_home.display());
                let hint = "set LIMA_HOME to the folder that holds the VM; before Colima 0.6 that was ~/.lima";
                return Err(Error::new(Code::UnsupportedDisk, message, hint));
            }
        };
        let disk = Disk { kind, image: Image::inspect(&path)? };
        let free_space = FreeSpace::beside(&disk.image.path)?;
        let mut status = Self { listing, disk, free_space, live: LiveStatus::default(), failure: None };
        if listing.state == State::Running {
            status.failure = status.query_guest(vm).err();
        }
        vm.control.cancel.check()?;
        Ok(status)
    }

    fn query_guest(&mut self, vm: Vm) -> Result<()> {
        let guest = self.guest(vm);
        if self.disk.kind == DiskKind::Data {
            let uuid = guest.uuid()?;
            if self.disk.image.format == Format::Raw {
                require_uuid(&self.disk.image, &self.disk.image.filesystems(vm.control)?, &uuid)?;
            }
            guest.require_writable()?;
            self.live.uuid = Some(uuid);
        }
        self.live.usage = Some(guest.usage()?);
        if self.listing.runtime == Runtime::Docker {
            self.live.inventory = Some(Inventory::read(&vm.docker())?);
        }
        Ok(())
    }

    /// Returns the guest's file system on this disk.
    pub fn guest<'a>(&self, vm: Vm<'a>) -> Guest<'a> {
        match self.disk.kind {
            DiskKind::Data => Guest::data(vm),
            DiskKind::Root => Guest { vm, mount: "/".to_owned() },
        }
    }

    /// Returns the unused images. With Kubernetes there are none, since its pods use images that no container does.
    pub fn removable_images(&self) -> UnusedImages {
        match &self.live.inventory {
            Some(inventory) if !self.listing.kubernetes => inventory.unused_images(),
            _ => UnusedImages::default(),
        }
    }

    /// Estimates the space that could be reclaimed. Returns `None` for incus, or if the guest's usage is not known.
    pub fn reclaimable(&self) -> Option<Reclaimable> {
        if self.listing.runtime == Runtime::Incus {
            return None;
        }
        let usage = self.live.usage?;
        let unused =
            |kind| self.live.inventory.as_ref().map_or(0, |inventory| inventory.bytes(kind, |row| row.unused_bytes));
        let sum = |images: &[DockerImage]| images.iter().map(|image| image.size_bytes).sum::<u64>();
        let UnusedImages { dangling, tagged } = self.removable_images();

        let deleted_bytes =
            self.disk.image.physical_bytes.saturating_sub(usage.used_bytes + self.overhead_bytes(usage));
        let dangling_images_bytes = sum(&dangling).min(unused(ObjectKind::Images));
        let build_cache_bytes = unused(ObjectKind::BuildCache);
        Some(Reclaimable {
            deleted_bytes,
            dangling_images_bytes,
            build_cache_bytes,
            total_bytes: (deleted_bytes + dangling_images_bytes + build_cache_bytes)
                .min(self.disk.image.physical_bytes),
            unused_images_bytes: sum(&tagged).min(unused(ObjectKind::Images) - dangling_images_bytes),
        })
    }

    /// Estimates the size of the file system's journal and inode tables, which `df` counts in neither the size nor the
    /// usage.
    fn overhead_bytes(&self, usage: GuestUsage) -> u64 {
        let logical_bytes = self.disk.image.logical_bytes;
        logical_bytes.saturating_sub(usage.total_bytes).min(logical_bytes / 25 + 64 * MIB)
    }

    /// Returns the largest physical size that is close enough to the guest's usage to need no compaction.
    pub fn target_size_bytes(&self, usage: GuestUsage) -> u64 {
        usage.used_bytes + self.overhead_bytes(usage) + min_saving_bytes(usage)
    }

    /// Returns the most space that a sparse copy takes once the guest's free space holds only zeros.
    pub fn copy_bytes(&self, usage: GuestUsage) -> u64 {
        self.disk.image.physical_bytes.min(usage.used_bytes + self.overhead_bytes(usage))
    }

    /// Returns the most that a zero-fill can grow the disk on the host.
    pub fn fill_growth_bytes(&self, usage: GuestUsage) -> u64 {
        let guest_free_bytes = usage.total_bytes.saturating_sub(usage.used_bytes);
        let unallocated_bytes = self.disk.image.logical_bytes.saturating_sub(self.disk.image.physical_bytes);
        guest_free_bytes.min(unallocated_bytes)
    }
}

/// Returns the smallest saving that is worth any downtime.
pub fn min_saving_bytes(usage: GuestUsage) -> u64 {
    usage.used_bytes / 10 + 32 * MIB
}

/// Fails unless one of the image's file systems has `uuid`, which proves that the VM's data is in this image.
pub fn require_uuid(image: &Image, filesystems: &[Filesystem], uuid: &str) -> Result<()> {
    if filesystems.iter().any(|filesystem| filesystem.has_uuid(uuid)) {
        return Ok(());
    }
    Err(Error::new(
        Code::DiskNotMounted,
        format!("the VM's data is on the file system `{uuid}`, which is not in {}", image.path.display()),
        "check that COLIMA_HOME and LIMA_HOME are what they were when the VM was started",
    ))
}
