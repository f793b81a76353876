//! Brings the VM, its containers and the Docker context back to how they were.

use std::{collections::HashMap, time::Duration};

use super::{
    State, Vm,
    disk::FreeSpace,
    docker::{Container, Docker, RestartPolicy},
    guest::Guest,
    inventory::Inventory,
    journal::{Entry, Phase, VmRecord},
    log::Log,
    offline, preflight,
    recover::Recovery,
};
use crate::{
    error::{Error, Result},
    sys::shell::quote,
};

/// A container that finds a stale pid file exits at once.
const SETTLING: Duration = Duration::from_millis(500);

pub fn run(entry: &Entry, record: &VmRecord, vm: Vm, recovery: &mut Recovery) -> Result<()> {
    let (log, has_rollback) = (Log::in_folder(&record.manifests), entry.swap().has_rollback());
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
        State::Missing | State::Broken | State::Unknown => return Err(vm.not_running(state)),
    }
    let (guest, docker) = (Guest::data(vm), vm.docker());
    let uuid = guest.uuid()?;
    guest.require_writable()?;
    if matches!(entry.phase, Phase::Filling | Phase::Stopping) {
        guest.remove_zeros()?;
        // Where it works, it gives back what the fill took.
        let _ = guest.trim();
    }
    if entry.phase == Phase::Filling && state == State::Running {
        return Ok(());
    }
    restore_context(&docker, record, vm);
    if uuid != record.uuid {
        recovery.losses.push(format!("the file system is `{uuid}`, not `{}`", record.uuid));
    }
    let now = Inventory::take(&docker)?;
    recovery.losses.extend(record.inventory.losses(&now));
    let now: HashMap<&str, &Container> = now.containers.iter().map(|it| (it.id.as_str(), it)).collect();
    let both = || record.inventory.containers.iter().filter_map(|then| Some((then, *now.get(then.id.as_str())?)));
    // The engine starts these even if they were stopped by hand.
    let revived =
        both().filter(|(then, now)| !then.is_up() && now.is_up() && now.restart_policy == RestartPolicy::Always);
    docker.stop(&revived.map(|(_, now)| now).collect::<Vec<_>>(), &log)?;
    // Containers would write to a disk that may yet be given up.
    if recovery.losses.is_empty() || !has_rollback {
        start_containers(&docker, both().filter(|(then, _)| then.is_up()).collect(), recovery);
    }
    Ok(())
}

fn require_safe_start(entry: &Entry, record: &VmRecord, vm: Vm) -> Result<()> {
    preflight::store_says_formatted(vm.profile).map_err(|error| {
        let (saved, store) = (record.manifests.join("store.json"), vm.profile.store());
        error.with_hint(format!("do not start the VM before `cp {} {}`", quote(saved), quote(store)))
    })?;
    // Colima rewrites its store in place at each start, and a full disk would leave it empty.
    for file in [&vm.profile.store(), &entry.disk] {
        let room = FreeSpace::beside(file)?;
        room.require_free(room.reserve_bytes / 8, "a safe start")?;
    }
    offline::require_no_writer(&entry.disk, vm.work)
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

/// Each as it was, and as it is now.
fn start_containers(docker: &Docker, mut wanted: Vec<(&Container, &Container)>, recovery: &mut Recovery) {
    if wanted.is_empty() {
        return;
    }
    docker.work.events.step("Starting containers", None);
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
            Err(error) => recovery.start_failures.push(format!("container {} did not start ({error})", pair.0.name)),
        }
    }
    std::thread::sleep(SETTLING);
    for container in docker.containers().unwrap_or_default() {
        if !container.is_up() && recovery.restarted_containers.contains(&container.name) {
            docker
                .work
                .events
                .warn(&format!("{0} was restarted, and has exited; see `docker logs {0}`", container.name));
        }
    }
}
