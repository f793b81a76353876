//! Formats the text that several Colima reports share.

use crate::{
    capability::{Page, Styled},
    colima::{
        DockerImage, Reclaimable, Recovery,
        clean::{Cleanup, Sizes},
        disk::Image,
    },
    sys::{size, words},
};

pub fn disk(image: &Image) -> String {
    let physical = size::format(image.physical_bytes);
    let logical = size::format(image.logical_bytes);
    format!("{physical} on the host, of {logical} ({})", image.format)
}

/// Describes the reclaimable space, and leaves out the parts that are zero.
pub fn reclaimable(estimate: Reclaimable) -> String {
    let parts: Vec<String> = [
        (estimate.deleted_bytes, "already deleted"),
        (estimate.dangling_images_bytes, "dangling images"),
        (estimate.build_cache_bytes, "build cache"),
    ]
    .into_iter()
    .filter(|(bytes, _)| *bytes > 0)
    .map(|(bytes, label)| format!("{} {label}", size::format(bytes)))
    .collect();
    match &parts[..] {
        [] => "nothing".to_owned(),
        [only] => format!("about {only}"),
        _ => format!("about {}: {}", size::format(estimate.total_bytes), parts.join(", ")),
    }
}

/// Lists one image a line, with all of its tags and its size. Returns `None` if there are no images.
pub fn images(images: &[DockerImage]) -> Option<String> {
    let line = |image: &DockerImage| {
        let name = if image.tags.is_empty() { image.name().to_owned() } else { image.tags.join(", ") };
        format!("{name} ({})", size::format(image.size_bytes))
    };
    (!images.is_empty()).then(|| images.iter().map(line).collect::<Vec<_>>().join("\n"))
}

/// Joins names with commas. Returns `None` if there are none.
pub fn names(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

/// Describes the dangling images and build cache that a prune removes. Returns `None` if it removes neither.
pub fn pruned(dangling_images: usize, build_cache_bytes: u64) -> Option<String> {
    let mut parts = Vec::new();
    if dangling_images > 0 {
        parts.push(words::count(dangling_images, "dangling image"));
    }
    if build_cache_bytes > 0 {
        parts.push(format!("{} of build cache", size::format(build_cache_bytes)));
    }
    names(&parts)
}

/// Returns the report fields that show how the sizes changed and what was removed.
pub fn cleanup_fields(sizes: Sizes, cleanup: &Cleanup) -> [(&'static str, Option<String>); 4] {
    let change = |before, after| Some(format!("{}, from {}", size::format(after), size::format(before)));
    let (tagged, dangling): (Vec<_>, Vec<_>) =
        cleanup.removed_images.iter().cloned().partition(|image| !image.tags.is_empty());
    [
        ("disk", change(sizes.physical_bytes_before, sizes.physical_bytes_after)),
        ("host free", change(sizes.host_free_bytes_before, sizes.host_free_bytes_after)),
        ("removed", pruned(dangling.len(), cleanup.removed_build_cache_bytes)),
        ("removed images", images(&tagged)),
    ]
}

pub fn notes(page: &mut Page, notes: &[String]) {
    page.gap_if(!notes.is_empty());
    for note in notes {
        page.item("note: ".warn(), note);
    }
}

pub fn recovery(page: &mut Page, recovery: &Recovery) {
    let verb = if recovery.pending_error.is_some() { "Could not settle" } else { "Settled" };
    page.line(format!("{verb} a run that had stopped while {}", recovery.phase).strong());
    let active_disk = if recovery.swapped { "the compacted copy" } else { "the original" };
    let problems = [&recovery.losses[..], &recovery.start_failures].concat().join("\n");
    page.fields([
        ("disk", Some(format!("{}, {active_disk}", page.path(&recovery.disk)))),
        ("restarted", names(&recovery.restarted_containers)),
        ("not as it was", (!problems.is_empty()).then_some(problems)),
    ]);
}
