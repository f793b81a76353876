//! Finishes or undoes a compaction, from whichever phase it reached. A successful run ends through this code too.
//!
//! Recovery never rolls back a completed swap: once the VM may have booted from the copy, the old disk is stale.

use std::path::Path;

use super::{
    Journals, Vm,
    disk::ActiveDisk,
    journal::{Journal, JournalEntry, JournalFile, Phase, VmRecord},
    log::StepLog,
    offline,
    recovery_report::Recovery,
    restart,
};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, shell::quote, task_control::TaskControl},
};

/// Recovers the profile's run and every interrupted `--disk` run, and adds each result to `recoveries`. Tries them all,
/// and returns the first error. Only the profile's run needs Colima.
pub fn run(vm: Vm, journals: &Journals, recoveries: &mut Vec<Recovery>) -> Result<()> {
    let profile_journal = journals.for_profile(vm.profile);
    let holds_disk_lock = profile_journal.disk_lock(&vm.profile.data_disk()).is_some_and(|lock| lock.is_ours());
    let mut result = Ok(());
    if holds_disk_lock || profile_journal.path.exists() {
        result = lock_and_recover(profile_journal, vm, recoveries);
    }
    for journal_file in journals.pending_standalone_disks()? {
        let recovered = lock_and_recover(journal_file, vm, recoveries);
        result = result.and(recovered);
    }
    result
}

fn lock_and_recover(journal_file: JournalFile, vm: Vm, recoveries: &mut Vec<Recovery>) -> Result<()> {
    let journal = journal_file.lock(vm.control)?;
    let Some(recovery) = pending(&journal, vm)? else { return Ok(()) };
    let result = recovery.pending_error.clone().map_or(Ok(()), Err);
    recoveries.push(recovery);
    result
}

/// Recovers the run that `journal` records. Returns `None` if it records none.
pub(super) fn pending(journal: &Journal, vm: Vm) -> Result<Option<Recovery>> {
    let Some(mut entry) = journal.read()? else {
        // If the user deleted a journal, its run may still hold Lima's lock.
        release_disk_lock(journal, &vm.profile.data_disk())?;
        return Ok(None);
    };
    let Some(record) = entry.vm.clone() else { return without_vm(journal, &entry, vm.control).map(Some) };
    StepLog::in_folder(&record.manifests).wait_for_last_step(vm.control)?;
    with_vm(journal, &mut entry, &record, vm.uncancellable()).map(Some)
}

fn release_disk_lock(journal: &Journal, disk: &Path) -> Result<()> {
    match journal.file.disk_lock(disk) {
        Some(disk_lock) => disk_lock.release(),
        None => Ok(()),
    }
}

/// Undoes a swap that did not reach the rename, and releases Lima's lock.
fn reconcile_files(journal: &Journal, entry: &JournalEntry) -> Result<Recovery> {
    if !entry.disk.parent().is_some_and(|folder| folder.exists()) {
        let message = format!("the folder of {} is not there", entry.disk.display());
        let hint = format!("connect its volume; if the disk is gone for good, run `rm {}`", quote(&journal.file.path));
        return Err(Error::new(Code::RecoveryPending, message, hint));
    }

    let mut recovery = Recovery::new(entry);
    if entry.disk.symlink_metadata().is_err() && !entry.swap().has_rollback() {
        // Any copy is kept, because it is all that is left of the disk.
        recovery.losses.push("the disk is gone".to_owned());
    } else {
        recovery.swapped = entry.swap().reconcile(entry.original, entry.copy)? == ActiveDisk::Copy;
    }
    release_disk_lock(journal, &entry.named_disk)?;
    Ok(recovery)
}

/// Deletes the rollback disk, if there is one. Fails if a process has it open for writing.
fn discard_rollback(entry: &JournalEntry, control: TaskControl) -> Result<()> {
    let swap = entry.swap();
    if swap.has_rollback() {
        offline::require_no_writer(&swap.old, control)?;
        swap.discard_rollback()?;
    }
    Ok(())
}

/// Ends a `--disk` run, which has no VM to restart.
pub(super) fn without_vm(journal: &Journal, entry: &JournalEntry, control: TaskControl) -> Result<Recovery> {
    let recovery = reconcile_files(journal, entry)?;
    discard_rollback(entry, control.uncancellable())?;
    journal.close()?;
    Ok(recovery)
}

/// Ends a run on a profile's VM. If the restart or a later step fails, the journal stays, and the error is returned in
/// `Recovery::pending_error`.
pub(super) fn with_vm(journal: &Journal, entry: &mut JournalEntry, record: &VmRecord, vm: Vm) -> Result<Recovery> {
    let mut recovery = reconcile_files(journal, entry)?;
    if !recovery.losses.is_empty() {
        journal.close()?;
        return Ok(recovery);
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

    if let Err(error) = finish(journal, entry, record, vm, &mut recovery) {
        recovery.pending_error = Some(with_recovery_options(error, entry, &recovery, vm));
    }
    Ok(recovery)
}

/// Restarts and checks the VM, and then deletes the rollback disk and the journal. Fails, and keeps both, if there is a
/// rollback disk and a check did not pass.
fn finish(
    journal: &Journal,
    entry: &mut JournalEntry,
    record: &VmRecord,
    vm: Vm,
    recovery: &mut Recovery,
) -> Result<()> {
    if entry.phase != Phase::Finishing {
        if recovery.swapped {
            journal.write(entry, Phase::Starting)?;
        }
        restart::run(entry, record, vm, recovery)?;
    }
    if entry.swap().has_rollback() {
        if let Some(error) = recovery.mismatch_error() {
            return Err(error);
        }
        journal.write(entry, Phase::Finishing)?;
    }
    discard_rollback(entry, vm.control)?;
    journal.close()
}

/// Extends `error` to say which disks exist, and to give a command for each way to continue.
fn with_recovery_options(error: Error, entry: &JournalEntry, recovery: &Recovery, vm: Vm) -> Error {
    let swap = entry.swap();
    let recover = vm.profile.command("chime colima recover");
    let mut hint = format!("{}; then run `{recover}`", error.hint.trim_end_matches(", and try again"));
    if !swap.has_rollback() {
        return Error::new(error.code, format!("{error}; {} is whole", entry.disk.display()), hint);
    }
    // A rollback is not offered if a container failed to start. That is no sign of a bad disk, and the other containers
    // are already writing to the new one.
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
