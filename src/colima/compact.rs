//! Implements `compact`: cleans the VM and, if the disk is still too large, replaces it with a sparse copy.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    GuestUsage, Journals, ProfileStatus, State, Vm,
    clean::{self, Cleanup, Sizes, TaggedImages},
    disk::{FreeSpace, Image},
    guest::Guest,
    inventory::Inventory,
    journal::{Journal, JournalEntry, Phase, VmRecord},
    log::StepLog,
    offline, preflight, recover,
    recovery_report::Recovery,
    status::min_saving_bytes,
    zero_fill::ZeroFill,
};
use crate::{
    error::{Code, Error, Result},
    sys::{clock, paths, size},
};

/// The way in which a compaction ended.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Cleaning was enough, and the VM kept running.
    Trimmed,
    Compacted,
    /// A copy would be no smaller, so the original disk was kept.
    AlreadyCompact,
    /// The run failed. The error says why, and in what state it left the disk and the VM.
    Incomplete,
}

/// The result of a compaction.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Compaction")]
pub struct CompactReport {
    /// The profile's name. Null with `--disk`.
    pub profile: Option<String>,
    #[serde(serialize_with = "paths::serialize")]
    pub disk: PathBuf,
    pub outcome: Outcome,
    pub logical_bytes: u64,
    #[serde(flatten)]
    pub sizes: Sizes,
    #[serde(flatten)]
    pub cleanup: Cleanup,
    pub zero_filled: bool,
    /// The time taken to copy and compare the disk. Null if no copy was finished.
    pub copy_and_compare_ms: Option<u64>,
    /// The time from stopping the containers until they were running again. Null if they kept running.
    pub downtime_ms: Option<u64>,
    pub restarted_containers: Vec<String>,
    /// The folder that holds the record of Docker's contents and the log of the steps.
    pub manifests: Option<String>,
    /// The recovery of an interrupted earlier run, which was done first.
    pub recovery: Option<Recovery>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl CompactReport {
    /// Starts a report, whose outcome is `Incomplete` until `end` is called.
    pub(super) fn begin(image: &Image, free_space: &FreeSpace, recovery: Option<Recovery>) -> Result<Self> {
        Ok(Self {
            profile: None,
            disk: image.path.clone(),
            outcome: Outcome::Incomplete,
            logical_bytes: image.logical_bytes,
            sizes: Sizes::since(image, free_space)?,
            cleanup: Cleanup::default(),
            zero_filled: false,
            copy_and_compare_ms: None,
            downtime_ms: None,
            restarted_containers: Vec::new(),
            manifests: None,
            recovery,
            failure: None,
        })
    }

    /// Records the result and measures the disk again. `image` and `free_space` hold the sizes from before the run.
    pub(super) fn end(mut self, result: Result<Outcome>, image: &Image, free_space: &FreeSpace) -> Self {
        self.sizes = Sizes::since(image, free_space).unwrap_or(self.sizes);
        self.outcome = *result.as_ref().unwrap_or(&Outcome::Incomplete);
        Self { failure: result.err(), ..self }
    }
}

/// Compacts the profile's disk, after recovering any interrupted run. Once cleaning has begun, a failure is returned
/// inside the report.
pub fn run(vm: Vm, journals: &Journals, tagged: &TaggedImages) -> Result<CompactReport> {
    let journal_file = journals.for_profile(vm.profile);
    if !journal_file.needs_recovery() {
        // Listing the VM first keeps a mistyped profile from leaving a lock file behind.
        vm.listing()?;
    }
    let journal = journal_file.lock(vm.control)?;
    let recovery = recover::pending(&journal, vm)?;
    if let Some(recovery) = &recovery
        && let Some(error) = recovery.pending_error.clone().or_else(|| recovery.mismatch_error())
    {
        return Err(error);
    }

    let status = ProfileStatus::read(vm)?;
    if clean::skip_reason(status.listing).is_some() || status.failure.is_some() {
        preflight::require_no_blockers(preflight::blockers(vm, &status))?;
    }

    let manifests = journals.new_manifest_folder()?;
    let mut report = CompactReport::begin(&status.disk.image, &status.free_space, recovery)?;
    report.profile = Some(vm.profile.name.clone());
    report.manifests = Some(paths::to_text(&manifests));
    let mut compaction = Compaction { vm, journal: &journal, manifests: &manifests, report: &mut report };
    let result = compaction.run(&status, tagged);
    Ok(report.end(result, &status.disk.image, &status.free_space))
}

/// A compaction in progress.
struct Compaction<'a> {
    vm: Vm<'a>,
    journal: &'a Journal,
    manifests: &'a Path,
    report: &'a mut CompactReport,
}

impl Compaction<'_> {
    /// Cleans the VM, and then replaces its disk unless cleaning was enough.
    fn run(&mut self, initial: &ProfileStatus, tagged: &TaggedImages) -> Result<Outcome> {
        let vm = self.vm;
        if let Some(record) = self.vm_record(initial) {
            self.journal.save(&self.manifests.join("manifest.json"), &record)?;
        }

        // A failure to clean does not end the run, because a VM that cannot trim is the one that most needs a copy.
        let cleaned = clean::prune_and_trim(vm, initial, tagged, &mut self.report.cleanup);
        let status = ProfileStatus::read(vm)?;
        if status.live.usage.is_some_and(|usage| status.disk.image.physical_bytes <= status.target_size_bytes(usage)) {
            cleaned?;
            return Ok(Outcome::Trimmed);
        }
        if let Err(error) = cleaned {
            self.report.cleanup.notes.push(format!("Cleaning was incomplete: {error}"));
        }
        self.replace_disk(&status)
    }

    /// Zero-fills the guest if that is needed, stops the VM, swaps in a copy of the disk and restarts the VM.
    fn replace_disk(&mut self, status: &ProfileStatus) -> Result<Outcome> {
        let vm = self.vm;
        preflight::require_no_blockers(preflight::blockers(vm, status)).map_err(vm_not_stopped)?;
        let Some((record, usage)) = self.vm_record(status).zip(status.live.usage) else {
            return Err(vm.not_running_error(status.listing.state));
        };
        let needs_fill = self.choose_fill(status, usage).map_err(vm_not_stopped)?;
        let store_file = vm.profile.store_file();
        let store_bytes = std::fs::read(&store_file).map_err(|cause| Error::io("read", &store_file, &cause))?;
        self.journal.save_bytes(&self.manifests.join("store.json"), &store_bytes)?;

        // From here on, a failure must not skip recovery, which removes the zeros and restarts the VM.
        let mut entry = JournalEntry::new(Phase::Filling, &vm.profile.data_disk(), Some(record.clone()))?;
        let mut fill = needs_fill.then(|| ZeroFill::new(Guest::data(vm), entry.disk.clone(), status.copy_bytes(usage)));
        let log = StepLog::in_folder(self.manifests);
        let filled = match &mut fill {
            Some(fill) => self.journal.write(&mut entry, Phase::Filling).and_then(|()| fill.fill_while_running(&log)),
            None => Ok(()),
        };
        let stopped_at = Instant::now();
        let replaced = filled
            .and_then(|()| self.stop(&mut entry, fill, &log))
            .and_then(|()| offline::replace(self.journal, &mut entry, vm.control));
        self.report.copy_and_compare_ms = replaced.as_ref().ok().copied().map(clock::millis);
        // If no journal was written, nothing was filled or stopped, so there is nothing to recover.
        if !self.journal.is_pending() {
            replaced.clone().map_err(vm_not_stopped)?;
        }

        let record = entry.vm.clone().unwrap_or(record);
        let was_stopped = entry.phase != Phase::Filling;
        let recovered = recover::with_vm(self.journal, &mut entry, &record, vm.uncancellable());
        self.report.downtime_ms = was_stopped.then(|| clock::millis(stopped_at.elapsed()));
        self.conclude(replaced.err(), recovered)
    }

    /// Returns the state to restore after a restart, or `None` if `status` has no Docker inventory.
    fn vm_record(&self, status: &ProfileStatus) -> Option<VmRecord> {
        let inventory = status.live.inventory.clone()?;
        let uuid = status.live.uuid.clone().unwrap_or_default();
        let docker_context = self.vm.docker().current_context();
        Some(VmRecord { manifests: self.manifests.to_owned(), uuid, docker_context, inventory })
    }

    /// Returns whether to zero-fill the guest before copying. Fails, while the VM is still running, if the host lacks
    /// the space for any step that would help.
    fn choose_fill(&mut self, status: &ProfileStatus, usage: GuestUsage) -> Result<bool> {
        let image = &status.disk.image;
        let free_space = &status.free_space;
        let nonzero_bytes = image.nonzero_bytes(self.vm.control)?;
        if nonzero_bytes > status.target_size_bytes(usage) {
            free_space.require(status.copy_bytes(usage), "the copy")?;
            let bytes = status.fill_growth_bytes(usage) + status.copy_bytes(usage);
            let Err(shortage) = free_space.require(bytes, "zero-filling the disk and copying it") else {
                return Ok(true);
            };
            // The fill does not fit, but a copy may still be worthwhile for the zeros that the disk already holds.
            if image.physical_bytes.saturating_sub(nonzero_bytes) < min_saving_bytes(usage) {
                return Err(shortage);
            }
            self.report.cleanup.notes.push(format!("Deleted data stays on the disk, since {shortage}."));
        }
        free_space.require(nonzero_bytes, "the copy")?;
        Ok(false)
    }

    /// Stops the containers, finishes any zero-fill and stops the VM.
    fn stop(&mut self, entry: &mut JournalEntry, fill: Option<ZeroFill>, log: &StepLog) -> Result<()> {
        let vm = self.vm;
        let docker = vm.docker();
        let before_stop = Inventory::read(&docker)?;
        preflight::require_no_auto_remove(&before_stop.containers)?;
        preflight::require_formatted_store(vm.profile)?;
        self.record_inventory(entry, before_stop.clone())?;

        vm.control.events.start_step("Stopping containers", None);
        docker.stop(&before_stop.active_containers().collect::<Vec<_>>(), log)?;
        if let Some(mut fill) = fill {
            fill.finish(log)?;
            self.report.zero_filled = true;
        }

        // Docker's sizes are stable only once the containers have stopped, so the inventory is read again. Containers
        // that were active keep their earlier state in it, and any that appeared since keep their own.
        let mut after_stop = Inventory::read(&docker)?;
        preflight::require_no_auto_remove(&after_stop.containers)?;
        for container in &mut after_stop.containers {
            if let Some(before) = before_stop.active_containers().find(|before| before.id == container.id) {
                container.clone_from(before);
            }
        }
        self.record_inventory(entry, after_stop)?;
        self.journal.save(&self.manifests.join("manifest-at-stop.json"), &entry.vm)?;

        Guest::data(vm).sync()?;
        preflight::require_no_auto_remove(&docker.containers()?)?;
        vm.stop(log)?;
        self.wait_for_exit(entry)
    }

    /// Writes `inventory` to the journal, in the `Stopping` phase.
    fn record_inventory(&self, entry: &mut JournalEntry, inventory: Inventory) -> Result<()> {
        if let Some(record) = &mut entry.vm {
            record.inventory = inventory;
        }
        self.journal.write(entry, Phase::Stopping)
    }

    /// Checks that the VM has stopped, and waits for it to release the disk. `colima stop` exits 0 even if it stopped
    /// nothing.
    fn wait_for_exit(&self, entry: &JournalEntry) -> Result<()> {
        let state = self.vm.listing()?.state;
        if state != State::Stopped {
            let message = format!("the VM is {state} after `colima stop`");
            return Err(Error::new(Code::DiskInUse, message, "see `colima list`, and try again"));
        }
        let image = Image::inspect(&entry.disk)?;
        let control = self.vm.control;
        offline::retry_while_in_use(control, || {
            offline::require_idle(&image, &self.vm.profile.instance_folder(), control)
        })
    }

    /// Combines the error that ended the replacement, if any, with the result of the recovery that followed it.
    fn conclude(&mut self, cause: Option<Error>, recovered: Result<Recovery>) -> Result<Outcome> {
        let physical_bytes = Image::inspect(&self.report.disk).map_or(0, |image| image.physical_bytes);
        let grown_bytes = physical_bytes.saturating_sub(self.report.sizes.physical_bytes_before);
        if grown_bytes > 64 * size::MIB {
            let grown = size::format(grown_bytes);
            self.report
                .cleanup
                .notes
                .push(format!("The zero-fill left the disk {grown} larger, until a run finishes."));
        }

        let prepend_cause = |error: Error| match &cause {
            Some(cause) => Error { message: format!("{cause}; and then {error}"), ..error },
            None => error,
        };
        let recovery = recovered.map_err(prepend_cause)?;
        self.report.restarted_containers.clone_from(&recovery.restarted_containers);
        if let Some(error) = &recovery.pending_error {
            return Err(prepend_cause(error.clone()));
        }
        let active_disk = recovery.active_disk_text();
        if let Some(error) = recovery.mismatch_error() {
            return Err(prepend_cause(Error { message: format!("{error}; {active_disk}"), ..error }));
        }

        match cause {
            Some(cause) => Err(Error { message: format!("{cause}; {active_disk}, and the VM is running"), ..cause }),
            None if recovery.swapped => Ok(Outcome::Compacted),
            None => Ok(Outcome::AlreadyCompact),
        }
    }
}

fn vm_not_stopped(error: Error) -> Error {
    Error { message: format!("the VM was not stopped: {error}"), ..error }
}
