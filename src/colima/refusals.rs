//! The reasons not to stop, or start, a VM.

use std::path::Path;

use serde::Deserialize;

use super::{DiskKind, Profile, Runtime, Survey, Vm, docker::Container};
use crate::{
    disk::{Format, Swap},
    error::{Code, Error, Result},
    sys::{shell::quote, text, words},
};

/// All that stands against going offline, but for the host's room.
pub fn all(vm: Vm, survey: &Survey) -> Vec<Error> {
    if survey.listing.state != super::State::Running {
        return vec![vm.not_running(survey.listing.state)];
    }
    let image = &survey.disk.image;
    let mut checks = vec![survey.failure.clone().map_or(Ok(()), Err), docker_alone(vm.profile, survey)];
    checks.extend(survey.inside.inventory.iter().map(|inventory| none_auto_removed(&inventory.containers)));
    if survey.disk.kind == DiskKind::Root {
        checks.push(Err(Error::new(
            Code::UnsupportedDisk,
            format!("the VM has no data disk, and keeps its data on the root disk {}", image.path.display()),
            "chime only trims such a VM; one made by Colima 0.9 or later has a data disk",
        )));
    } else {
        let swap = Swap::of(&image.path);
        checks.extend([swap.require_no_leftovers().and_then(|()| image.require_copyable(vm.work))]);
        checks.extend([store_says_formatted(vm.profile), configuration_is_applied(vm.profile)]);
    }
    if image.format == Format::Raw {
        let filesystems = image.filesystems(vm.work);
        checks.push(filesystems.and_then(|all| all.iter().try_for_each(|it| it.require_no_errors(&image.path))));
    }
    checks.into_iter().filter_map(Result::err).collect()
}

fn docker_alone(profile: &Profile, survey: &Survey) -> Result<()> {
    let (message, hint) = match survey.listing.runtime {
        _ if survey.listing.kubernetes => (
            "Kubernetes (k3s) is in use, and stopping the VM would kill its pods".to_owned(),
            format!("turn it off in `{}` if the pods may go", profile.command("colima start --edit")),
        ),
        Runtime::Docker => return Ok(()),
        other => (
            format!("the VM's runtime is {other}, whose data chime cannot check after a restart"),
            "stop the VM yourself, and give its disk to `chime colima compact --disk`".to_owned(),
        ),
    };
    Err(Error::new(Code::UnsupportedRuntime, message, hint))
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
        "let it finish, or stop it yourself, and try again",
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

/// A start applies what was edited since the last one.
fn configuration_is_applied(profile: &Profile) -> Result<()> {
    let files = [profile.folder(), profile.instance()].map(|folder| folder.join("colima.yaml"));
    let values = |key| Some((top_level(&files[0], key)?, top_level(&files[1], key)?));
    let gibibytes = |value: &str| value.parse::<u64>().ok();
    let grows = values("disk").is_some_and(|(edited, applied)| {
        gibibytes(&edited).zip(gibibytes(&applied)).is_some_and(|(new, old)| new > old)
    });
    let changes = [("disk", grows), ("runtime", values("runtime").is_some_and(|(edited, applied)| edited != applied))];
    let Some((key, _)) = changes.into_iter().find(|(_, differs)| *differs) else { return Ok(()) };
    Err(Error::new(
        Code::ConfigChanged,
        format!("`{key}` in {} was changed since the VM started, and a restart would apply that", quote(&files[0])),
        format!("apply it with `{}`, or undo the edit, and try again", profile.command("colima restart")),
    ))
}

fn top_level(yaml: &Path, key: &str) -> Option<String> {
    let text = text::read(yaml).ok()??;
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix(':'))?;
    Some(value.split('#').next()?.trim().trim_matches(['"', '\'']).to_owned()).filter(|value| !value.is_empty())
}
