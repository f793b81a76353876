//! Checks that it is safe to stop a VM for compaction, and to start it again.

use std::path::Path;

use serde::Deserialize;

use super::{
    DiskKind, Profile, ProfileStatus, Runtime, State, Vm,
    disk::{Format, Image, Swap},
    docker::Container,
};
use crate::{
    error::{Code, Error, Result},
    sys::{shell::quote, task_control::TaskControl, text, words, yaml::Node},
};

/// Returns every reason not to stop the VM and replace its disk. Callers check the host's free space themselves.
pub fn blockers(vm: Vm, status: &ProfileStatus) -> Vec<Error> {
    if status.listing.state != State::Running {
        return vec![vm.not_running_error(status.listing.state)];
    }
    let image = &status.disk.image;
    let mut blockers = Vec::new();
    blockers.extend(status.failure.clone());
    blockers.extend(require_compactable(vm.profile, status).err());
    if let Some(inventory) = &status.live.inventory {
        blockers.extend(require_no_auto_remove(&inventory.containers).err());
    }
    if status.disk.kind == DiskKind::Data {
        blockers.extend(require_replaceable(image, vm.control).err());
        blockers.extend(require_formatted_store(vm.profile).err());
        blockers.extend(require_config_applied(vm.profile).err());
    }
    if image.format == Format::Raw {
        blockers.extend(require_no_filesystem_errors(image, vm.control).err());
    }
    blockers
}

/// Fails unless a copy can be made beside the image and then take its place.
pub fn require_replaceable(image: &Image, control: TaskControl) -> Result<()> {
    let swap = Swap::of(&image.path);
    swap.require_usable_name()?;
    swap.require_no_leftovers()?;
    image.require_copyable(control)
}

fn require_no_filesystem_errors(image: &Image, control: TaskControl) -> Result<()> {
    for filesystem in image.filesystems(control)? {
        filesystem.require_no_errors(&image.path)?;
    }
    Ok(())
}

/// Fails with the first of `blockers`, if there is one.
pub fn require_no_blockers(blockers: Vec<Error>) -> Result<()> {
    blockers.into_iter().next().map_or(Ok(()), Err)
}

/// Fails for a kind of VM that chime never stops for compaction.
pub fn require_compactable(profile: &Profile, status: &ProfileStatus) -> Result<()> {
    let manual_hint = "zero-fill it and stop it yourself, then give its disk to `chime colima compact --disk`";
    let (code, message, hint) = match status.listing.runtime {
        _ if status.listing.kubernetes => (
            Code::UnsupportedRuntime,
            "Kubernetes (k3s) is in use, and stopping the VM would kill its pods".to_owned(),
            format!("turn it off in `{}` if the pods may go", profile.command("colima start --edit")),
        ),
        _ if status.listing.is_krunkit => (
            Code::UnsupportedRuntime,
            "Lima stops a krunkit VM without shutting the guest down".to_owned(),
            "use `chime colima clean`, or a VM of type vz or qemu".to_owned(),
        ),
        Runtime::Docker if status.disk.kind == DiskKind::Root => (
            Code::UnsupportedDisk,
            format!(
                "the VM has no data disk, and keeps its data on the root disk {}",
                status.disk.image.path.display()
            ),
            "chime only trims such a VM; one made by Colima 0.9 or later has a data disk".to_owned(),
        ),
        Runtime::Docker => return Ok(()),
        other => (
            Code::UnsupportedRuntime,
            format!("the VM's runtime is {other}, whose data chime cannot check after a restart"),
            manual_hint.to_owned(),
        ),
    };
    Err(Error::new(code, message, hint))
}

/// Fails if any container has `--rm`. Even one that was created and never started is deleted when the engine restarts.
pub fn require_no_auto_remove(containers: &[Container]) -> Result<()> {
    let names: Vec<&str> =
        containers.iter().filter(|container| container.auto_remove).map(|container| container.name.as_str()).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        Code::AutoRemoveContainer,
        format!(
            "a stop would delete what was started with --rm, and its anonymous volumes: {}",
            words::abbreviated_list(&names)
        ),
        "let it finish, or save its data and run it again without --rm",
    ))
}

/// Fails unless Colima's store file says that the disk is formatted. Otherwise the next start may format it.
pub fn require_formatted_store(profile: &Profile) -> Result<()> {
    #[derive(Deserialize)]
    struct Store {
        disk_formatted: bool,
    }
    // Colima treats a store file that it cannot read as "not formatted", so this check does too.
    let store = std::fs::read(profile.store_file()).ok().and_then(|bytes| serde_json::from_slice::<Store>(&bytes).ok());
    if store.is_some_and(|store| store.disk_formatted) {
        return Ok(());
    }
    Err(Error::new(
        Code::StoreUnformatted,
        format!(
            "{} does not say that the disk is formatted, so the next start may format it",
            profile.store_file().display()
        ),
        r#"back up your volumes, then make that file hold {"disk_formatted": true, "disk_runtime": "docker"}"#,
    ))
}

/// Fails if a restart would change the VM. A start applies any edits made to `colima.yaml` since the last start, or
/// Colima's defaults if the file cannot be read.
fn require_config_applied(profile: &Profile) -> Result<()> {
    let edited = profile.folder().join("colima.yaml");
    let applied = profile.instance_folder().join("colima.yaml");
    let read = |path: &Path| Some((path.metadata().ok()?.modified().ok()?, text::read(path).ok()??));
    let disk_gib = |path: &Path| top_level_value(path, "disk")?.parse::<u64>().ok();
    let problem = match (read(&edited), read(&applied)) {
        (None, Some(_)) => "cannot be read",
        (Some((edited_at, edited_text)), Some((applied_at, applied_text)))
            if edited_at > applied_at && changes_settings(&edited_text, &applied_text) =>
        {
            "was changed since the VM started"
        }
        _ if disk_gib(&edited).zip(disk_gib(&applied)).is_some_and(|(new, old)| new > old) => "asks for a larger disk",
        _ => return Ok(()),
    };
    Err(Error::new(
        Code::ConfigChanged,
        format!("{} {problem}, so a restart would change the VM", edited.display()),
        format!("restart it yourself first, or keep what is in force with `cp {} {}`", quote(&applied), quote(&edited)),
    ))
}

/// Returns whether a setting that is in force has another value in `edited`, or none. The disk's size is judged apart.
///
/// `colima start` rewrites the file from its own template even if the VM runs, so comments and new keys do not count.
fn changes_settings(edited: &str, applied: &str) -> bool {
    let (Ok(Some(edited)), Ok(Some(applied))) = (Node::parse(edited), Node::parse(applied)) else {
        return edited != applied;
    };
    let mut settings = applied.entries().filter(|(key, _)| key.text() != Some("disk"));
    settings.any(|(key, value)| !has_entry(&edited, key, value))
}

fn has_entry(mapping: &Node, key: &Node, value: &Node) -> bool {
    key.text().and_then(|key| mapping.get(key)).is_some_and(|found| keeps_value(found, value))
}

/// Below the top level, a new key is a change too: it may be a variable or an option for Docker.
fn keeps_value(edited: &Node, applied: &Node) -> bool {
    edited.text() == applied.text()
        && edited.items().len() == applied.items().len()
        && edited.items().iter().zip(applied.items()).all(|(edited, applied)| keeps_value(edited, applied))
        && edited.entries().count() == applied.entries().count()
        && applied.entries().all(|(key, value)| has_entry(edited, key, value))
}

/// Reads the value of a top-level key from a YAML file, without its quotes or a trailing comment.
fn top_level_value(yaml: &Path, key: &str) -> Option<String> {
    let text = text::read(yaml).ok()??;
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
    Some(value.split('#').next()?.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
}
