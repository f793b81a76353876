//! Text that several of the reports have.

use crate::{
    capability::{Page, Styled},
    colima::{
        DockerImage, Reclaimable,
        clean::{Sizes, Tidied},
        disk::Image,
        recover::Recovery,
    },
    sys::{size, words},
};

pub fn disk(image: &Image) -> String {
    let [physical, logical] = [image.physical_bytes, image.logical_bytes].map(size::text);
    format!("{physical} on the host, of {logical} ({})", image.format)
}

pub fn reclaimable(bytes: Reclaimable) -> String {
    let parts = [
        (bytes.deleted_bytes, "already deleted"),
        (bytes.dangling_images_bytes, "dangling images"),
        (bytes.build_cache_bytes, "build cache"),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|(bytes, _)| *bytes > 0).collect();
    let each: Vec<String> = parts.iter().map(|(bytes, what)| format!("{} {what}", size::text(*bytes))).collect();
    match &each[..] {
        [] => "nothing".to_owned(),
        [only] => format!("about {only}"),
        _ => format!("about {}: {}", size::text(bytes.total_bytes), each.join(", ")),
    }
}

/// One a line, with all of its tags.
pub fn images(images: &[DockerImage]) -> Option<String> {
    let line = |image: &DockerImage| {
        let name = if image.tags.is_empty() { image.name().to_owned() } else { image.tags.join(", ") };
        format!("{name} ({})", size::text(image.size_bytes))
    };
    (!images.is_empty()).then(|| images.iter().map(line).collect::<Vec<_>>().join("\n"))
}

pub fn names(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

pub fn measured(sizes: Sizes, tidied: &Tidied) -> [(&'static str, Option<String>); 4] {
    let change = |before, after| Some(format!("{}, from {}", size::text(after), size::text(before)));
    let (tagged, dangling): (Vec<_>, Vec<_>) =
        tidied.removed_images.iter().cloned().partition(|it| !it.tags.is_empty());
    let cache = tidied.removed_build_cache_bytes;
    let removed = [
        (!dangling.is_empty()).then(|| words::count(dangling.len(), "dangling image")),
        (cache > 0).then(|| format!("{} of build cache", size::text(cache))),
    ];
    [
        ("disk", change(sizes.physical_bytes_before, sizes.physical_bytes_after)),
        ("host free", change(sizes.host_free_bytes_before, sizes.host_free_bytes_after)),
        ("removed", names(&removed.into_iter().flatten().collect::<Vec<_>>())),
        ("removed images", images(&tagged)),
    ]
}

pub fn notes(page: &mut Page, notes: &[String]) {
    page.gap_if(!notes.is_empty());
    notes.iter().for_each(|note| page.item("note: ".warn(), note));
}

pub fn recovery(page: &mut Page, recovery: &Recovery) {
    let verb = if recovery.unsettled.is_some() { "Could not settle" } else { "Settled" };
    page.line(format!("{verb} a run that had stopped while {}", recovery.phase).strong());
    let which = if recovery.swapped { "the compacted copy" } else { "the original" };
    page.fields([
        ("disk", Some(format!("{}, {which}", page.path(&recovery.disk)))),
        ("restarted", names(&recovery.restarted_containers)),
        (
            "not as it was",
            Some([&recovery.losses[..], &recovery.start_failures].concat().join("\n")).filter(|text| !text.is_empty()),
        ),
    ]);
}
