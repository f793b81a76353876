//! The reasons not to stop, or start, a VM.

use std::path::Path;

use serde::Deserialize;

use super::{
    DiskKind, Profile, ProfileStatus, Runtime, Vm,
    disk::{Format, Swap},
    docker::Container,
};
use crate::{
    error::{Code, Error, Result},
    sys::{shell::quote, text, words},
};

/// All that stands against going offline, but for the host's room.
pub fn all(vm: Vm, survey: &ProfileStatus) -> Vec<Error> {
    if survey.listing.state != super::State::Running {
        return vec![vm.not_running(survey.listing.state)];
    }
    let image = &survey.disk.image;
    let mut checks = vec![survey.failure.clone().map_or(Ok(()), Err), is_compactable(vm.profile, survey)];
    checks.extend(survey.inside.inventory.iter().map(|inventory| none_auto_removed(&inventory.containers)));
    if survey.disk.kind == DiskKind::Data {
        let swap = Swap::of(&image.path);
        let is_free = swap.require_usable_name().and_then(|()| swap.require_no_leftovers());
        checks.push(is_free.and_then(|()| image.require_copyable(vm.work)));
        checks.extend([store_says_formatted(vm.profile), configuration_is_applied(vm.profile)]);
    }
    if image.format == Format::Raw {
        let filesystems = image.filesystems(vm.work);
        checks.push(filesystems.and_then(|all| all.iter().try_for_each(|it| it.require_no_errors(&image.path))));
    }
    checks.into_iter().filter_map(Result::err).collect()
}

pub fn first_of(refusals: Vec<Error>) -> Result<()> {
    refusals.into_iter().next().map_or(Ok(()), Err)
}

/// Whether this kind of VM can go offline at all.
pub fn is_compactable(profile: &Profile, survey: &ProfileStatus) -> Result<()> {
    let by_hand = "zero-fill it and stop it yourself, then give its disk to `chime colima compact --disk`";
    let (code, message, hint) = match survey.listing.runtime {
        _ if survey.listing.kubernetes => (
            Code::UnsupportedRuntime,
            "Kubernetes (k3s) is in use, and stopping the VM would kill its pods".to_owned(),
            format!("turn it off in `{}` if the pods may go", profile.command("colima start --edit")),
        ),
        _ if survey.listing.is_krunkit => (
            Code::UnsupportedRuntime,
            "Lima stops a krunkit VM without shutting the guest down".to_owned(),
            "use `chime colima clean`, or a VM of type vz or qemu".to_owned(),
        ),
        Runtime::Docker if survey.disk.kind == DiskKind::Root => (
            Code::UnsupportedDisk,
            format!(
                "the VM has no data disk, and keeps its data on the root disk {}",
                survey.disk.image.path.display()
            ),
            "chime only trims such a VM; one made by Colima 0.9 or later has a data disk".to_owned(),
        ),
        Runtime::Docker => return Ok(()),
        other => (
            Code::UnsupportedRuntime,
            format!("the VM's runtime is {other}, whose data chime cannot check after a restart"),
            by_hand.to_owned(),
        ),
    };
    Err(Error::new(code, message, hint))
}

/// One that was only created goes too, when the engine starts again.
pub fn none_auto_removed(containers: &[Container]) -> Result<()> {
    let names: Vec<&str> = containers.iter().filter(|it| it.auto_remove).map(|it| it.name.as_str()).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(Error::new(
        Code::AutoRemoveContainer,
        format!(
            "a stop would delete what was started with --rm, and its anonymous volumes: {}",
            words::some_of(&names)
        ),
        "let it finish, or save its data and run it again without --rm",
    ))
}

pub fn store_says_formatted(profile: &Profile) -> Result<()> {
    #[derive(Deserialize)]
    struct Store {
        disk_formatted: bool,
    }
    // As strict as Colima, which takes a file that it cannot read for one that says no.
    let store = std::fs::read(profile.store()).ok().and_then(|bytes| serde_json::from_slice::<Store>(&bytes).ok());
    if store.is_some_and(|store| store.disk_formatted) {
        return Ok(());
    }
    Err(Error::new(
        Code::StoreUnformatted,
        format!(
            "{} does not say that the disk is formatted, so the next start may format it",
            profile.store().display()
        ),
        r#"back up your volumes, then make that file hold {"disk_formatted": true, "disk_runtime": "docker"}"#,
    ))
}

/// A start applies what was edited since the last one, and Colima's defaults if it cannot read the file.
fn configuration_is_applied(profile: &Profile) -> Result<()> {
    let [edited, applied] = [profile.folder(), profile.instance()].map(|folder| folder.join("colima.yaml"));
    let version = |path: &Path| Some((path.metadata().ok()?.modified().ok()?, std::fs::read(path).ok()?));
    let gibibytes = |path: &Path| top_level(path, "disk")?.parse::<u64>().ok();
    let fact = match (version(&edited), version(&applied)) {
        (None, Some(_)) => "cannot be read",
        (Some(new), Some(old)) if new.0 > old.0 && new.1 != old.1 => "was changed since the VM started",
        _ if gibibytes(&edited).zip(gibibytes(&applied)).is_some_and(|(new, old)| new > old) => {
            "asks for a larger disk"
        }
        _ => return Ok(()),
    };
    Err(Error::new(
        Code::ConfigChanged,
        format!("{} {fact}, so a restart would change the VM", edited.display()),
        format!("restart it yourself first, or keep what is in force with `cp {} {}`", quote(&applied), quote(&edited)),
    ))
}

fn top_level(yaml: &Path, key: &str) -> Option<String> {
    let text = text::read(yaml).ok()??;
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
    Some(value.split('#').next()?.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
}
