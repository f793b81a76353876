//! One look at a profile, which changes nothing.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Runtime, State, Usage, Vm,
    disk::{Format, FreeSpace, Image},
    docker::{DockerImage, Kind},
    guest::Guest,
    inventory::{Inventory, UnusedImages},
    vm::Listing,
};
use crate::{
    error::{Code, Error, Result},
    sys::size::MIB,
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DiskKind {
    Data,
    /// A VM made before Colima 0.9 keeps Docker's data on its root disk.
    Root,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Disk {
    pub kind: DiskKind,
    #[serde(flatten)]
    pub image: Image,
}

/// Estimates, from figures that Docker rounds and from layers that images share.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reclaimable {
    /// Deleted in the guest, and still allocated on the host.
    pub deleted_bytes: u64,
    pub dangling_images_bytes: u64,
    pub build_cache_bytes: u64,
    /// The sum of those three.
    pub total_bytes: u64,
    /// Tagged images that no container uses, which go only with `compact --unused-images`.
    pub unused_images_bytes: u64,
}

/// What a running VM has said. Each part is there only if the one before it is.
#[derive(Default)]
pub struct Inside {
    pub uuid: Option<String>,
    pub usage: Option<Usage>,
    pub inventory: Option<Inventory>,
}

pub struct ProfileStatus {
    pub listing: Listing,
    pub disk: Disk,
    pub room: FreeSpace,
    pub inside: Inside,
    /// Why a running VM did not say all.
    pub failure: Option<Error>,
}

impl ProfileStatus {
    pub fn take(vm: Vm) -> Result<Self> {
        Self::of_listed(vm, vm.listing()?)
    }

    pub fn of_listed(vm: Vm, listing: Listing) -> Result<Self> {
        let data = vm.profile.data_disk();
        let (kind, path) = match vm.profile.root_disk() {
            _ if data.symlink_metadata().is_ok() => (DiskKind::Data, data),
            Some(root) => (DiskKind::Root, root),
            None => {
                let message =
                    format!("the VM of profile {} has no disk in {}", vm.profile.name, vm.profile.lima.display());
                let hint = "set LIMA_HOME to the folder that holds the VM; before Colima 0.6 that was ~/.lima";
                return Err(Error::new(Code::UnsupportedDisk, message, hint));
            }
        };
        let disk = Disk { kind, image: Image::inspect(&path)? };
        let room = FreeSpace::beside(&disk.image.path)?;
        let mut survey = Self { listing, disk, room, inside: Inside::default(), failure: None };
        if listing.state == State::Running {
            survey.failure = survey.look_inside(vm).err();
        }
        vm.work.cancel.check().map(|()| survey)
    }

    fn look_inside(&mut self, vm: Vm) -> Result<()> {
        let guest = self.guest(vm);
        if self.disk.kind == DiskKind::Data {
            let uuid = guest.uuid()?;
            if self.disk.image.format == Format::Raw {
                require_uuid(&self.disk.image, &self.disk.image.filesystems(vm.work)?, &uuid)?;
            }
            guest.require_writable()?;
            self.inside.uuid = Some(uuid);
        }
        self.inside.usage = Some(guest.usage()?);
        if self.listing.runtime == Runtime::Docker {
            self.inside.inventory = Some(Inventory::take(&vm.docker())?);
        }
        Ok(())
    }

    pub fn guest<'a>(&self, vm: Vm<'a>) -> Guest<'a> {
        match self.disk.kind {
            DiskKind::Data => Guest::data(vm),
            DiskKind::Root => Guest { vm, mount: "/".to_owned() },
        }
    }

    /// With Kubernetes, pods use images that no container does.
    pub fn removable_images(&self) -> UnusedImages {
        let inventory = self.inside.inventory.as_ref().filter(|_| !self.listing.kubernetes);
        inventory.map(Inventory::unused_images).unwrap_or_default()
    }

    pub fn reclaimable(&self) -> Option<Reclaimable> {
        let usage = self.inside.usage.filter(|_| self.listing.runtime != Runtime::Incus)?;
        let unused = |kind| self.inside.inventory.as_ref().map_or(0, |it| it.bytes(kind, |row| row.unused_bytes));
        let sum = |images: &[DockerImage]| images.iter().map(|image| image.size_bytes).sum::<u64>();
        let UnusedImages { dangling, tagged } = self.removable_images();
        let deleted_bytes =
            self.disk.image.physical_bytes.saturating_sub(usage.used_bytes + self.overhead_bytes(usage));
        let dangling_images_bytes = sum(&dangling).min(unused(Kind::Images));
        let build_cache_bytes = unused(Kind::BuildCache);
        Some(Reclaimable {
            deleted_bytes,
            dangling_images_bytes,
            build_cache_bytes,
            total_bytes: (deleted_bytes + dangling_images_bytes + build_cache_bytes)
                .min(self.disk.image.physical_bytes),
            unused_images_bytes: sum(&tagged).min(unused(Kind::Images) - dangling_images_bytes),
        })
    }

    /// The journal and the inode tables, which `df` leaves out of both the size and the use.
    fn overhead_bytes(&self, usage: Usage) -> u64 {
        let logical_bytes = self.disk.image.logical_bytes;
        logical_bytes.saturating_sub(usage.total_bytes).min(logical_bytes / 25 + 64 * MIB)
    }

    /// The size up to which the disk counts as close to the guest's use.
    pub fn good_size_bytes(&self, usage: Usage) -> u64 {
        usage.used_bytes + self.overhead_bytes(usage) + worthwhile_bytes(usage)
    }

    /// The most that a sparse copy takes once free space is zeros.
    pub fn copy_bytes(&self, usage: Usage) -> u64 {
        self.disk.image.physical_bytes.min(usage.used_bytes + self.overhead_bytes(usage))
    }

    /// The most that the disk grows in a zero-fill.
    pub fn fill_growth_bytes(&self, usage: Usage) -> u64 {
        usage
            .total_bytes
            .saturating_sub(usage.used_bytes)
            .min(self.disk.image.logical_bytes.saturating_sub(self.disk.image.physical_bytes))
    }
}

/// The least gain that is worth any downtime.
pub fn worthwhile_bytes(usage: Usage) -> u64 {
    usage.used_bytes / 10 + 32 * MIB
}

pub fn require_uuid(image: &Image, filesystems: &[crate::colima::disk::Filesystem], uuid: &str) -> Result<()> {
    if filesystems.iter().any(|filesystem| filesystem.has_uuid(uuid)) {
        return Ok(());
    }
    Err(Error::new(
        Code::DiskNotMounted,
        format!("the VM's data is on the file system `{uuid}`, which is not in {}", image.path.display()),
        "check that COLIMA_HOME and LIMA_HOME are what they were when the VM was started",
    ))
}
