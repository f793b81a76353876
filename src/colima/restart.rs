//! Restores the VM, its containers and the Docker context to their state before a compaction.

use std::{collections::HashMap, time::Duration};

use super::{
    State, Vm,
    disk::FreeSpace,
    docker::{Container, Docker, RestartPolicy},
    guest::Guest,
    inventory::Inventory,
    journal::{JournalEntry, Phase, VmRecord},
    log::StepLog,
    offline, preflight,
    recovery_report::Recovery,
};
use crate::{
    error::{Error, Result},
    sys::shell::quote,
};

/// How long to wait before looking for restarted containers that have exited. A container that finds a stale pid file
/// exits at once.
const EARLY_EXIT_WAIT: Duration = Duration::from_millis(500);

/// One container, as it was before the compaction and as it is after the VM has started.
struct ContainerPair<'a> {
    before: &'a Container,
    after: &'a Container,
}

/// Starts the VM if it is stopped, compares it with `record` and restarts its containers. Adds the results to
/// `recovery`.
pub fn run(entry: &JournalEntry, record: &VmRecord, vm: Vm, recovery: &mut Recovery) -> Result<()> {
    let log = StepLog::in_folder(&record.manifests);
    let has_rollback = entry.swap().has_rollback();
    let state = vm.listing()?.state;
    match state {
        State::Running => {}
        State::Stopped => {
            let started = require_safe_start(entry, record, vm).and_then(|()| vm.start(&log));
            restore_context(&vm.docker(), record, vm);
            started.map_err(|error| Error { message: format!("the VM is down: {error}"), ..error })?;
        }
        // `colima start` would make a new VM.
        State::Missing if !has_rollback => {
            recovery.losses.push("the VM was deleted".to_owned());
            return Ok(());
        }
        State::Missing | State::Broken | State::Unknown => return Err(vm.not_running_error(state)),
    }

    let guest = Guest::data(vm);
    let docker = vm.docker();
    let uuid = guest.uuid()?;
    guest.require_writable()?;
    if matches!(entry.phase, Phase::Filling | Phase::Stopping) {
        guest.remove_zeros()?;
        // If trimming works in this VM, it frees the space that the zero-fill took.
        let _ = guest.trim();
    }
    if entry.phase == Phase::Filling && state == State::Running {
        return Ok(());
    }

    restore_context(&docker, record, vm);
    if uuid != record.uuid {
        recovery.losses.push(format!("the file system is `{uuid}`, not `{}`", record.uuid));
    }
    let inventory = Inventory::read(&docker)?;
    recovery.losses.extend(record.inventory.losses(&inventory));

    // The engine starts a container with `--restart always` even if the user had stopped it.
    let pairs = pair_containers(&record.inventory, &inventory);
    let auto_started: Vec<&Container> = pairs
        .iter()
        .filter(|pair| !pair.before.is_active())
        .map(|pair| pair.after)
        .filter(|container| container.is_active() && container.restart_policy == RestartPolicy::Always)
        .collect();
    docker.stop(&auto_started, &log)?;

    // After a loss the user may still roll back, so containers must not write to the new disk.
    if recovery.losses.is_empty() || !has_rollback {
        let previously_active = pairs.into_iter().filter(|pair| pair.before.is_active()).collect();
        start_containers(&docker, previously_active, recovery);
    }
    Ok(())
}

/// Matches the containers of two inventories by id, and leaves out any that is in only one.
fn pair_containers<'a>(before: &'a Inventory, after: &'a Inventory) -> Vec<ContainerPair<'a>> {
    let after_by_id: HashMap<&str, &Container> =
        after.containers.iter().map(|container| (container.id.as_str(), container)).collect();
    let pair = |before: &'a Container| Some(ContainerPair { before, after: after_by_id.get(before.id.as_str())? });
    before.containers.iter().filter_map(pair).collect()
}

/// Fails if starting the VM could format its disk, empty Colima's store or add a second writer to the disk.
fn require_safe_start(entry: &JournalEntry, record: &VmRecord, vm: Vm) -> Result<()> {
    preflight::require_formatted_store(vm.profile).map_err(|error| {
        let saved = record.manifests.join("store.json");
        let store = vm.profile.store_file();
        error.with_hint(format!("do not start the VM before `cp {} {}`", quote(saved), quote(store)))
    })?;
    // Colima rewrites its store in place at each start, and a full disk would leave it empty.
    for file in [&vm.profile.store_file(), &entry.disk] {
        let free_space = FreeSpace::beside(file)?;
        free_space.require_free(free_space.reserve_bytes / 8, "a safe start")?;
    }
    offline::require_no_writer(&entry.disk, vm.control)
}

/// Selects the Docker context that was current before the compaction.
///
/// `colima stop` removes Colima's context, which leaves `default`, and `colima start` selects it. Any other context is
/// the user's own choice, and stays.
fn restore_context(docker: &Docker, record: &VmRecord, vm: Vm) {
    let Some(wanted) = &record.docker_context else { return };
    let was_set_by_colima = |current: String| current != *wanted && (current == vm.profile.id || current == "default");
    if docker.current_context().is_none_or(was_set_by_colima)
        && let Err(error) = docker.use_context(wanted)
        && *wanted != vm.profile.id
    {
        vm.control.events.warn(&format!("the Docker context is no longer {wanted}: {error}"));
    }
}

/// Starts containers in the order in which they had started before, and records the results in `recovery`.
fn start_containers(docker: &Docker, mut pairs: Vec<ContainerPair>, recovery: &mut Recovery) {
    if pairs.is_empty() {
        return;
    }
    let events = docker.control.events;
    events.start_step("Starting containers", None);
    pairs.sort_by_key(|pair| &pair.before.started_at);

    // A container may need the network of another that was restarted after it, so each failure gets a second try.
    let mut failed = Vec::new();
    for pair in pairs {
        match restore_container(docker, &pair) {
            Ok(()) => recovery.restarted_containers.push(pair.before.name.clone()),
            Err(_) => failed.push(pair),
        }
    }
    for pair in failed {
        let name = &pair.before.name;
        match restore_container(docker, &pair) {
            Ok(()) => recovery.restarted_containers.push(name.clone()),
            Err(error) => recovery.start_failures.push(format!("container {name} did not start ({error})")),
        }
    }

    std::thread::sleep(EARLY_EXIT_WAIT);
    for container in docker.containers().unwrap_or_default() {
        if !container.is_active() && recovery.restarted_containers.contains(&container.name) {
            events.warn(&format!("{0} was restarted, and has exited; see `docker logs {0}`", container.name));
        }
    }
}

/// Starts a container if it is stopped, and pauses it if it was paused before.
fn restore_container(docker: &Docker, pair: &ContainerPair) -> Result<()> {
    if !pair.after.is_active() {
        docker.start(pair.before)?;
    }
    if pair.before.is_paused() && !pair.after.is_paused() {
        docker.pause(pair.before)?;
    }
    Ok(())
}
