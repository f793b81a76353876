//! The deep level: clean, and if that was not enough, replace the disk with a sparse copy.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Journals, ProfileStatus, State, Usage, Vm,
    clean::{self, Sizes, Tagged, Tidied},
    disk::{FreeSpace, Image},
    guest::Guest,
    inventory::Inventory,
    journal::{Entry, Journal, Phase, VmRecord},
    log::Log,
    offline, preflight,
    recover::{self, Recovery},
    status::worthwhile_bytes,
    zero_fill::ZeroFill,
};
use crate::{
    error::{Code, Error, Result},
    sys::{clock, paths, size},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Cleaning was enough, and the VM kept running.
    Trimmed,
    Compacted,
    /// A copy would be no smaller, so the original stays.
    AlreadyCompact,
    /// The error says why, and how things were left.
    Incomplete,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Compaction {
    /// Null with `--disk`.
    pub profile: Option<String>,
    #[serde(serialize_with = "paths::serialize")]
    pub disk: PathBuf,
    pub outcome: Outcome,
    pub logical_bytes: u64,
    #[serde(flatten)]
    pub sizes: Sizes,
    #[serde(flatten)]
    pub tidied: Tidied,
    pub zero_filled: bool,
    /// Null if no copy was finished.
    pub copy_and_compare_ms: Option<u64>,
    /// From stopping the containers to having them back. Null if they kept running.
    pub downtime_ms: Option<u64>,
    pub restarted_containers: Vec<String>,
    /// The folder with what Docker held, and the log of the steps.
    pub manifests: Option<String>,
    /// An earlier run, which was settled first.
    pub recovery: Option<Recovery>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl Compaction {
    pub(super) fn begin(image: &Image, room: &FreeSpace, recovery: Option<Recovery>) -> Result<Self> {
        Ok(Self {
            profile: None,
            disk: image.path.clone(),
            outcome: Outcome::Incomplete,
            logical_bytes: image.logical_bytes,
            sizes: Sizes::since(image, room)?,
            tidied: Tidied::default(),
            zero_filled: false,
            copy_and_compare_ms: None,
            downtime_ms: None,
            restarted_containers: Vec::new(),
            manifests: None,
            recovery,
            failure: None,
        })
    }

    pub(super) fn end(mut self, result: Result<Outcome>, image: &Image, room: &FreeSpace) -> Self {
        self.sizes = Sizes::since(image, room).unwrap_or(self.sizes);
        self.outcome = *result.as_ref().unwrap_or(&Outcome::Incomplete);
        Self { failure: result.err(), ..self }
    }
}

pub fn run(vm: Vm, journals: &Journals, tagged: &Tagged) -> Result<Compaction> {
    let place = journals.of_profile(vm.profile);
    if !place.needs_recovery() {
        // So that a mistyped profile leaves no lock file.
        vm.listing()?;
    }
    let journal = place.lock(vm.work)?;
    let recovery = recover::pending(&journal, vm)?;
    recovery.as_ref().and_then(|it| it.unsettled.clone().or_else(|| it.fault())).map_or(Ok(()), Err)?;
    let survey = ProfileStatus::take(vm)?;
    if clean::reason_to_skip(survey.listing).is_some() || survey.failure.is_some() {
        preflight::first_of(preflight::all(vm, &survey))?;
    }
    let manifests = journals.new_manifest_folder()?;
    let mut report = Compaction::begin(&survey.disk.image, &survey.room, recovery)?;
    (report.profile, report.manifests) = (Some(vm.profile.name.clone()), Some(paths::text(&manifests)));
    let mut run = Run { vm, journal: &journal, manifests: &manifests, report: &mut report };
    let result = run.all(&survey, tagged);
    Ok(report.end(result, &survey.disk.image, &survey.room))
}

struct Run<'a> {
    vm: Vm<'a>,
    journal: &'a Journal,
    manifests: &'a Path,
    report: &'a mut Compaction,
}

impl Run<'_> {
    fn all(&mut self, first: &ProfileStatus, tagged: &Tagged) -> Result<Outcome> {
        let vm = self.vm;
        if let Some(record) = self.record(first) {
            self.journal.save(&self.manifests.join("manifest.json"), &record)?;
        }
        // A VM that cannot trim is the very one that needs the rest.
        let tidied = clean::tidy(vm, first, tagged, &mut self.report.tidied);
        let survey = ProfileStatus::take(vm)?;
        let usage = survey.inside.usage;
        if usage.is_some_and(|usage| survey.disk.image.physical_bytes <= survey.good_size_bytes(usage)) {
            return tidied.map(|()| Outcome::Trimmed);
        }
        self.report.tidied.notes.extend(tidied.err().map(|error| format!("Cleaning was incomplete: {error}")));
        preflight::first_of(preflight::all(vm, &survey)).map_err(stayed_up)?;
        let Some((record, usage)) = self.record(&survey).zip(usage) else {
            return Err(vm.not_running(survey.listing.state));
        };
        let needs_fill = self.choose_fill(&survey, usage).map_err(stayed_up)?;
        let store = vm.profile.store();
        let store = std::fs::read(&store).map_err(|cause| Error::io("read", &store, &cause))?;
        self.journal.save_bytes(&self.manifests.join("store.json"), &store)?;

        let mut entry = Entry::new(Phase::Filling, &vm.profile.data_disk(), Some(record.clone()))?;
        let mut fill = needs_fill.then(|| ZeroFill::new(Guest::data(vm), entry.disk.clone(), survey.copy_bytes(usage)));
        let log = Log::in_folder(self.manifests);
        let filled = fill
            .as_mut()
            .map_or(Ok(()), |fill| self.journal.write(&mut entry, Phase::Filling).and_then(|()| fill.most(&log)));
        let stopped_at = Instant::now();
        let replaced = filled
            .and_then(|()| self.stop(&mut entry, fill, &log))
            .and_then(|()| offline::replace(self.journal, &mut entry, vm.work));
        self.report.copy_and_compare_ms = replaced.as_ref().ok().copied().map(clock::millis);
        if !self.journal.is_pending() {
            replaced.clone().map_err(stayed_up)?;
        }
        let (record, was_stopped) = (entry.vm.clone().unwrap_or(record), entry.phase != Phase::Filling);
        let settled = recover::with_vm(self.journal, &mut entry, &record, vm.to_the_end());
        self.report.downtime_ms = was_stopped.then(|| clock::millis(stopped_at.elapsed()));
        self.conclude(replaced.err(), settled)
    }

    fn record(&self, survey: &ProfileStatus) -> Option<VmRecord> {
        let (inventory, uuid) = (survey.inside.inventory.clone()?, survey.inside.uuid.clone().unwrap_or_default());
        let docker_context = self.vm.docker().current_context();
        Some(VmRecord { manifests: self.manifests.to_owned(), uuid, docker_context, inventory })
    }

    /// Fails, while the VM is still up, if the host has no room for anything that would help.
    fn choose_fill(&mut self, survey: &ProfileStatus, usage: Usage) -> Result<bool> {
        let (image, room) = (&survey.disk.image, &survey.room);
        let nonzero_bytes = image.nonzero_bytes(self.vm.work)?;
        if nonzero_bytes > survey.good_size_bytes(usage) {
            room.require(survey.copy_bytes(usage), "the copy")?;
            let bytes = survey.fill_growth_bytes(usage) + survey.copy_bytes(usage);
            let Err(shortage) = room.require(bytes, "zero-filling the disk and copying it") else { return Ok(true) };
            if image.physical_bytes.saturating_sub(nonzero_bytes) < worthwhile_bytes(usage) {
                return Err(shortage);
            }
            self.report.tidied.notes.push(format!("Deleted data stays on the disk, since {shortage}."));
        }
        room.require(nonzero_bytes, "the copy").map(|()| false)
    }

    fn stop(&mut self, entry: &mut Entry, fill: Option<ZeroFill>, log: &Log) -> Result<()> {
        let (vm, docker) = (self.vm, self.vm.docker());
        let up = Inventory::take(&docker)?;
        preflight::none_auto_removed(&up.containers).and_then(|()| preflight::store_says_formatted(vm.profile))?;
        self.note_down(entry, up.clone())?;
        vm.work.events.step("Stopping containers", None);
        docker.stop(&up.up().collect::<Vec<_>>(), log)?;
        if let Some(mut fill) = fill {
            fill.finish(log)?;
            self.report.zero_filled = true;
        }
        // Sizes hold still only now. The states to restore are those from before, or those of a newcomer.
        let mut still = Inventory::take(&docker)?;
        preflight::none_auto_removed(&still.containers)?;
        for container in &mut still.containers {
            if let Some(before) = up.up().find(|before| before.id == container.id) {
                container.clone_from(before);
            }
        }
        self.note_down(entry, still)?;
        self.journal.save(&self.manifests.join("manifest-at-stop.json"), &entry.vm)?;
        Guest::data(vm).sync()?;
        preflight::none_auto_removed(&docker.containers()?)?;
        vm.stop(log)?;
        self.await_exit(entry)
    }

    fn note_down(&self, entry: &mut Entry, inventory: Inventory) -> Result<()> {
        if let Some(record) = &mut entry.vm {
            record.inventory = inventory;
        }
        self.journal.write(entry, Phase::Stopping)
    }

    /// `colima stop` also exits 0 when it has stopped nothing.
    fn await_exit(&self, entry: &Entry) -> Result<()> {
        let state = self.vm.listing()?.state;
        if state != State::Stopped {
            let message = format!("the VM is {state} after `colima stop`");
            return Err(Error::new(Code::DiskInUse, message, "see `colima list`, and try again"));
        }
        let (image, work) = (Image::inspect(&entry.disk)?, self.vm.work);
        offline::patiently(work, || offline::require_idle(&image, &self.vm.profile.instance(), work))
    }

    fn conclude(&mut self, cause: Option<Error>, settled: Result<Recovery>) -> Result<Outcome> {
        let size_now = Image::inspect(&self.report.disk).map_or(0, |image| image.physical_bytes);
        let grown_bytes = size_now.saturating_sub(self.report.sizes.physical_bytes_before);
        if grown_bytes > 64 * size::MIB {
            let grown = size::text(grown_bytes);
            self.report.tidied.notes.push(format!("The zero-fill left the disk {grown} larger, until a run finishes."));
        }
        let after_cause = |error: Error| match &cause {
            Some(cause) => Error { message: format!("{cause}; and then {error}"), ..error },
            None => error,
        };
        let recovery = settled.map_err(after_cause)?;
        self.report.restarted_containers.clone_from(&recovery.restarted_containers);
        let place = recovery.whereabouts();
        let fault = || recovery.fault().map(|fault| Error { message: format!("{fault}; {place}"), ..fault });
        recovery.unsettled.clone().or_else(fault).map(after_cause).map_or(Ok(()), Err)?;
        match cause {
            Some(cause) => Err(Error { message: format!("{cause}; {place}, and the VM is running"), ..cause }),
            None if recovery.swapped => Ok(Outcome::Compacted),
            None => Ok(Outcome::AlreadyCompact),
        }
    }
}

fn stayed_up(error: Error) -> Error {
    Error { message: format!("the VM was not stopped: {error}"), ..error }
}
