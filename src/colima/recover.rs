//! Brings a compaction to its end from wherever it is. A run that goes well ends this way too.
//!
//! It never rolls back: once the VM may have booted from the copy, the old disk is stale.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Journals, Vm,
    disk::InPlace,
    journal::{Entry, Journal, Phase, VmRecord},
    log::Log,
    offline, restart,
};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, shell::quote, task_control::TaskControl, words},
};

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    #[serde(serialize_with = "paths::serialize")]
    pub disk: PathBuf,
    /// Where the run had stopped.
    pub phase: Phase,
    /// Whether the copy is now the disk. Otherwise the original is.
    pub swapped: bool,
    pub restarted_containers: Vec<String>,
    /// What Docker had before, and lacks now.
    pub losses: Vec<String>,
    pub start_failures: Vec<String>,
    /// Why the run is still pending.
    #[serde(skip)]
    pub unsettled: Option<Error>,
}

impl Recovery {
    fn of(entry: &Entry) -> Self {
        let (restarted_containers, losses, start_failures) = Default::default();
        Self {
            disk: entry.disk.clone(),
            phase: entry.phase,
            swapped: false,
            restarted_containers,
            losses,
            start_failures,
            unsettled: None,
        }
    }

    pub fn whereabouts(&self) -> &'static str {
        if self.swapped { "the new disk is in place" } else { "the original disk is in place" }
    }

    /// What is not as it was.
    pub fn fault(&self) -> Option<Error> {
        let (facts, hint) = match self.losses.is_empty() {
            false => (&self.losses, "compare with the manifests in ~/.chime/colima-compact"),
            true => (&self.start_failures, "mend that container, or start it by hand"),
        };
        (!facts.is_empty())
            .then(|| Error::new(Code::InventoryDiffers, format!("after the restart, {}", words::some_of(facts)), hint))
    }
}

/// Settles the profile's journal and those of `--disk`. Only the first needs Colima.
pub fn run(vm: Vm, journals: &Journals, recoveries: &mut Vec<Recovery>) -> Result<()> {
    let mut settle = |journal: Result<Journal>| {
        let recovery = pending(&journal?, vm)?;
        recoveries.extend(recovery.clone());
        recovery.and_then(|recovery| recovery.unsettled).map_or(Ok(()), Err)
    };
    let place = journals.of_profile(vm.profile);
    let has_claim = place.claim_on(&vm.profile.data_disk()).is_some_and(|claim| claim.is_ours());
    let own = if has_claim || place.path.exists() { settle(place.lock(vm.work)) } else { Ok(()) };
    journals.pending_lone_disks()?.into_iter().map(|place| settle(place.lock(vm.work))).fold(own, Result::and)
}

pub(super) fn pending(journal: &Journal, vm: Vm) -> Result<Option<Recovery>> {
    let Some(mut entry) = journal.read()? else {
        // Someone has deleted the journal.
        return journal.place.claim_on(&vm.profile.data_disk()).map_or(Ok(()), |claim| claim.release()).map(|()| None);
    };
    let Some(record) = entry.vm.clone() else { return without_vm(journal, &entry, vm.work).map(Some) };
    Log::in_folder(&record.manifests).await_last_step(vm.work)?;
    with_vm(journal, &mut entry, &record, vm.to_the_end()).map(Some)
}

/// Takes back a swap that did not reach the rename, and gives up Lima's lock.
fn settle_files(journal: &Journal, entry: &Entry) -> Result<Recovery> {
    let mut recovery = Recovery::of(entry);
    if !entry.disk.parent().is_some_and(|folder| folder.exists()) {
        let hint = format!("connect its volume; if the disk is gone for good, run `rm {}`", quote(&journal.place.path));
        return Err(Error::new(
            Code::RecoveryPending,
            format!("the folder of {} is not there", entry.disk.display()),
            hint,
        ));
    }
    match entry.disk.symlink_metadata().is_err() && !entry.swap().has_rollback() {
        // A copy that is all that is left of it stays.
        true => recovery.losses.push("the disk is gone".to_owned()),
        false => recovery.swapped = entry.swap().settle(entry.original, entry.copy)? == InPlace::Copy,
    }
    journal.place.claim_on(&entry.named_disk).map_or(Ok(()), |claim| claim.release()).map(|()| recovery)
}

fn discard_rollback(entry: &Entry, work: TaskControl) -> Result<()> {
    let swap = entry.swap();
    if swap.has_rollback() {
        offline::require_no_writer(&swap.old, work).and_then(|()| swap.discard_rollback())
    } else {
        Ok(())
    }
}

pub(super) fn without_vm(journal: &Journal, entry: &Entry, work: TaskControl) -> Result<Recovery> {
    let recovery = settle_files(journal, entry)?;
    discard_rollback(entry, work.to_the_end()).and_then(|()| journal.close()).map(|()| recovery)
}

pub(super) fn with_vm(journal: &Journal, entry: &mut Entry, record: &VmRecord, vm: Vm) -> Result<Recovery> {
    let mut recovery = settle_files(journal, entry)?;
    if !recovery.losses.is_empty() {
        return journal.close().map(|()| recovery);
    }
    if paths::canonical_or_same(&vm.profile.data_disk()) != entry.disk {
        let message =
            format!("the run that is not settled worked on {}, in another Lima home", entry.named_disk.display());
        return Err(Error::new(
            Code::RecoveryPending,
            message,
            "set COLIMA_HOME and LIMA_HOME as they were for that run",
        ));
    }
    recovery.unsettled =
        finish(journal, entry, record, vm, &mut recovery).err().map(|error| ways_on(error, entry, &recovery, vm));
    Ok(recovery)
}

fn finish(journal: &Journal, entry: &mut Entry, record: &VmRecord, vm: Vm, recovery: &mut Recovery) -> Result<()> {
    if entry.phase != Phase::Finishing {
        if recovery.swapped {
            journal.write(entry, Phase::Starting)?;
        }
        restart::run(entry, record, vm, recovery)?;
    }
    if entry.swap().has_rollback() {
        recovery.fault().map_or(Ok(()), Err)?;
        journal.write(entry, Phase::Finishing)?;
    }
    discard_rollback(entry, vm.work).and_then(|()| journal.close())
}

/// Says which files there are, and each way on.
fn ways_on(error: Error, entry: &Entry, recovery: &Recovery, vm: Vm) -> Error {
    let (swap, recover) = (entry.swap(), vm.profile.command("chime colima recover"));
    let mut hint = format!("{}; then run `{recover}`", error.hint.trim_end_matches(", and try again"));
    if !swap.has_rollback() {
        return Error::new(error.code, format!("{error}; {} is whole", entry.disk.display()), hint);
    }
    // A container that will not start says nothing against the disk, and the others are writing to it.
    if recovery.start_failures.is_empty() {
        let roll_back = format!("{} && {} && {recover}", vm.profile.command("colima stop"), swap.rollback_command());
        hint +=
            &format!("\nTo go back to the old disk, which lacks all that was written since the swap: `{roll_back}`");
    }
    hint += &format!("\nTo give up the old disk: `rm {} && {recover}`", quote(&swap.old));
    let containers = if recovery.losses.is_empty() { "" } else { "chime has restarted no container, " };
    let message =
        format!("{error}; {containers}the new disk is in place, and the old one is kept as {}", swap.old.display());
    Error::new(error.code, message, hint)
}
