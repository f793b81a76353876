//! Brings a compaction to its end from wherever it is. A run that goes well ends this way too.
//!
//! It never rolls back: once the VM may have booted from the copy, the old disk is stale.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Journals, State, Vm,
    docker::{Container, Docker},
    guest::Guest,
    inventory::Inventory,
    journal::{Entry, Journal, Log, Phase, VmRecord},
    offline, refusals,
};
use crate::{
    disk::{InPlace, Room},
    error::{Code, Error, Result},
    sys::{holders, paths, shell::quote, words, work::Work},
};

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    #[serde(serialize_with = "paths::serialize")]
    pub disk: PathBuf,
    /// Where the run was cut short.
    pub phase: Phase,
    /// Whether the copy is now the disk. Otherwise the original is.
    pub swapped: bool,
    pub restarted_containers: Vec<String>,
    /// What is not as it was, where there is no rollback disk to keep.
    pub differences: Vec<String>,
}

/// Settles the profile's journal and those of `--disk`. Only the first needs Colima.
pub fn run(vm: Vm, journals: &Journals, recoveries: &mut Vec<Recovery>) -> Result<()> {
    let mut settle = |journal: Result<Journal>| pending(&journal?, vm).map(|recovery| recoveries.extend(recovery));
    let place = journals.of_profile(vm.profile);
    let own = if place.needs_recovery() || place.is_being_written() { settle(place.lock(vm.work)) } else { Ok(()) };
    journals.pending_lone_disks().into_iter().map(|place| settle(place.lock(vm.work))).fold(own, Result::and)
}

pub(super) fn pending(journal: &Journal, vm: Vm) -> Result<Option<Recovery>> {
    let Some(mut entry) = journal.read()? else { return Ok(None) };
    match entry.vm.clone() {
        Some(record) => {
            Log::in_folder(&record.manifests).await_last_step(vm.work)?;
            with_vm(journal, &mut entry, &record, vm.to_the_end()).map(Some)
        }
        None => without_vm(journal, &entry).map(Some),
    }
}

fn settle_files(journal: &Journal, entry: &Entry) -> Result<Recovery> {
    let swapped = entry.swap().settle(entry.original, entry.copy)? == InPlace::Copy;
    journal.place.claim_on(&entry.named_disk).map_or(Ok(()), |claim| claim.release())?;
    let (disk, phase) = (entry.disk.clone(), entry.phase);
    Ok(Recovery { disk, phase, swapped, restarted_containers: Vec::new(), differences: Vec::new() })
}

/// The disk was deleted, or its volume is away, and there is nothing of ours beside it.
fn is_abandoned(entry: &Entry) -> bool {
    entry.disk.symlink_metadata().is_err() && !entry.swap().has_rollback()
}

pub(super) fn without_vm(journal: &Journal, entry: &Entry) -> Result<Recovery> {
    if is_abandoned(entry) {
        return abandon(journal, entry, "the disk is gone");
    }
    let recovery = settle_files(journal, entry)?;
    entry.swap().discard_rollback().and_then(|()| journal.close()).map(|()| recovery)
}

/// A copy that is all that is left of a disk stays.
fn abandon(journal: &Journal, entry: &Entry, why: &str) -> Result<Recovery> {
    let (disk, phase, differences) = (entry.disk.clone(), entry.phase, vec![why.to_owned()]);
    journal.close().map(|()| Recovery { disk, phase, swapped: false, restarted_containers: Vec::new(), differences })
}

pub(super) fn with_vm(journal: &Journal, entry: &mut Entry, record: &VmRecord, vm: Vm) -> Result<Recovery> {
    if paths::real(&vm.profile.data_disk()) != entry.disk && vm.profile.data_disk() != entry.named_disk {
        let message =
            format!("the run that was cut short worked on {}, in another Lima home", entry.named_disk.display());
        return Err(Error::new(
            Code::RecoveryPending,
            message,
            "set COLIMA_HOME and LIMA_HOME as they were for that run",
        ));
    }
    if is_abandoned(entry) {
        return abandon(journal, entry, "the disk is gone");
    }
    let (mut recovery, swap) = (settle_files(journal, entry)?, entry.swap());
    if entry.phase != Phase::Finishing {
        if recovery.swapped {
            journal.write(entry, Phase::Starting).map_err(|error| unsettled(error, entry, vm))?;
        }
        bring_back(entry, record, vm, &mut recovery).map_err(|error| unsettled(error, entry, vm))?;
    }
    if swap.has_rollback() {
        if !recovery.differences.is_empty() {
            return Err(unsettled(differences(&recovery, record), entry, vm));
        }
        journal.write(entry, Phase::Finishing)?;
        swap.discard_rollback()?;
    }
    journal.close().map(|()| recovery)
}

pub(super) fn differences(recovery: &Recovery, record: &VmRecord) -> Error {
    let message = format!("after the restart, {}", words::some_of(&recovery.differences));
    Error::new(Code::InventoryDiffers, message, format!("compare with the manifests in {}", record.manifests.display()))
}

/// Says which files there are, and each way on.
fn unsettled(error: Error, entry: &Entry, vm: Vm) -> Error {
    let (swap, recover) = (entry.swap(), vm.profile.command("chime colima recover"));
    let hint = format!("{}; then run `{recover}`", error.hint.trim_end_matches(", and try again"));
    if !swap.has_rollback() {
        return Error::new(error.code, format!("{error}; {} is whole", entry.disk.display()), hint);
    }
    let roll_back = format!("{} && {} && {recover}", vm.profile.command("colima stop"), swap.rollback_command());
    let accept = format!("rm {} && {recover}", quote(&swap.old));
    Error::new(
        error.code,
        format!("{error}; the new disk is in place, and the old one is kept as {}", swap.old.display()),
        format!("{hint}. To go back to the old disk instead: `{roll_back}`. To give up the old disk: `{accept}`"),
    )
}

fn bring_back(entry: &Entry, record: &VmRecord, vm: Vm, recovery: &mut Recovery) -> Result<()> {
    let log = Log::in_folder(&record.manifests);
    let state = vm.listing()?.state;
    match state {
        State::Running => {}
        State::Stopped => {
            let started = require_safe_start(entry, record, vm).and_then(|()| vm.start(&log));
            restore_context(&vm.docker(), record, vm);
            started?;
        }
        // `colima start` would make a new VM.
        State::Missing if !entry.swap().has_rollback() => {
            recovery.differences.push("the VM was deleted".to_owned());
            return Ok(());
        }
        State::Missing | State::Broken | State::Unknown => return Err(vm.not_running(state)),
    }
    let (guest, docker) = (Guest::data(vm), vm.docker());
    let uuid = guest.uuid()?;
    if entry.phase == Phase::Filling {
        guest.remove_zeros()?;
        if state == State::Running {
            return Ok(());
        }
    }
    restore_context(&docker, record, vm);
    if uuid != record.uuid {
        recovery.differences.push(format!("the file system is `{uuid}`, not `{}`", record.uuid));
    }
    let now = Inventory::take(&docker)?;
    recovery.differences.extend(record.inventory.losses(&now));
    // Containers would write to a disk that may yet be given up.
    if recovery.differences.is_empty() || !entry.swap().has_rollback() {
        restore_containers(&docker, &record.inventory, &now, &log, recovery)?;
    }
    Ok(())
}

fn require_safe_start(entry: &Entry, record: &VmRecord, vm: Vm) -> Result<()> {
    refusals::store_says_formatted(vm.profile).map_err(|error| {
        let (saved, store) = (record.manifests.join("store.json"), vm.profile.store());
        error.with_hint(format!("do not start the VM before `cp {} {}`", quote(saved), quote(store)))
    })?;
    // Colima rewrites its store in place at each start, and a full disk would leave it empty.
    for file in [&vm.profile.store(), &entry.disk] {
        let room = Room::beside(file)?;
        room.require_free(room.reserve_bytes / 8, "a safe start of the VM")?;
    }
    offline::patiently(vm.work, || require_no_writer(entry, vm.work))
}

/// Two VMs on one disk would ruin it. A reader, such as a backup, does no harm.
fn require_no_writer(entry: &Entry, work: Work) -> Result<()> {
    match holders::of(&entry.disk, work)?.iter().find(|holder| holder.may_write) {
        None => Ok(()),
        Some(writer) => {
            let message = format!("the VM cannot start while {} has its disk open for writing", writer.name);
            Err(Error::new(Code::DiskInUse, message, "stop that"))
        }
    }
}

/// A stop removes Colima's context and a start selects it. Any other is the person's own choice.
fn restore_context(docker: &Docker, record: &VmRecord, vm: Vm) {
    let Some(wanted) = &record.docker_context else { return };
    let is_colima_s_doing = |now: String| now != *wanted && (now == vm.profile.id || now == "default");
    if docker.current_context().is_none_or(is_colima_s_doing)
        && let Err(error) = docker.use_context(wanted)
        && *wanted != vm.profile.id
    {
        vm.work.events.warn(&format!("the Docker context is no longer {wanted}: {error}"));
    }
}

fn restore_containers(
    docker: &Docker,
    before: &Inventory,
    now: &Inventory,
    log: &Log,
    recovery: &mut Recovery,
) -> Result<()> {
    docker.work.events.step("Starting containers", None);
    let now: std::collections::HashMap<&str, &Container> =
        now.containers.iter().map(|it| (it.id.as_str(), it)).collect();
    let both = || before.containers.iter().filter_map(|then| Some((then, *now.get(then.id.as_str())?)));
    // The engine starts these even if they were stopped by hand.
    let revived = both().filter(|(then, now)| !then.is_up() && now.is_up() && now.restart_policy == "always");
    docker.stop(&revived.map(|(_, now)| now).collect::<Vec<_>>(), log)?;
    let mut wanted: Vec<_> = both().filter(|(then, _)| then.is_up()).collect();
    wanted.sort_by_key(|(then, _)| &then.started_at);
    let restore = |(then, now): &(&Container, &Container)| {
        if !now.is_up() {
            docker.start(then)?;
        }
        if then.is_paused() && !now.is_paused() { docker.pause(then) } else { Ok(()) }
    };
    // One may need another's network, and that other may have been restarted since.
    let (restored, left): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|pair| restore(pair).is_ok());
    recovery.restarted_containers.extend(restored.iter().map(|(then, _)| then.name.clone()));
    for pair in left {
        match restore(&pair) {
            Ok(()) => recovery.restarted_containers.push(pair.0.name.clone()),
            Err(error) => recovery.differences.push(format!("container {} did not start ({error})", pair.0.name)),
        }
    }
    Ok(())
}
