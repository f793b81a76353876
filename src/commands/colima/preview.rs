//! `chime colima preview`: shows the plan for a clean or a compaction. Also renders the plan for those two commands.

use std::path::{Path, PathBuf};

use super::{ProfileArgs, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        Journals, Reclaimable,
        plan::{KeptObjects, Level, OfflinePlan, Plan, PlannedRemovals},
    },
    error::Result,
    sys::{size, words::count},
};

/// Show what `colima clean`, or with --deep `colima compact`, would do
///
/// This command changes nothing.
#[derive(clap::Args)]
pub struct Preview {
    /// Preview `compact`, including the downtime, the free space needed and any blockers
    #[arg(long)]
    deep: bool,

    /// Preview `compact --unused-images`
    #[arg(long)]
    unused_images: bool,

    /// Preview `compact --disk FILE`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["profile", "unused_images"])]
    disk: Option<PathBuf>,

    #[command(flatten)]
    profile_args: ProfileArgs,
}

impl Capability for Preview {
    const NAME: &'static str = "colima preview";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["disk"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what a clean would remove", "chime colima preview"),
        ("See what a compaction would involve", "chime colima preview --deep"),
    ];
    type Report = Plan;

    fn run(self, cx: &Context) -> Result<Plan> {
        if self.deep || self.unused_images || self.disk.is_some() {
            plan_compact(&self.profile_args, self.disk.as_deref(), self.unused_images, cx)
        } else {
            plan_clean(&self.profile_args, cx)
        }
    }
}

pub(super) fn plan_clean(profile_args: &ProfileArgs, cx: &Context) -> Result<Plan> {
    profile_args.with_vm(cx, |vm, journals| Plan::for_vm(vm, journals, Level::Light, false))
}

pub(super) fn plan_compact(
    profile_args: &ProfileArgs,
    disk: Option<&Path>,
    removes_tagged: bool,
    cx: &Context,
) -> Result<Plan> {
    match disk {
        Some(disk) => {
            Plan::for_standalone_disk(&cx.resolve(disk)?, &Journals::new(cx.settings)?, profile_args.control(cx))
        }
        None => profile_args.with_vm(cx, |vm, journals| Plan::for_vm(vm, journals, Level::Deep, removes_tagged)),
    }
}

/// Summarises the plan for a permission prompt, in one clause that starts with a verb.
pub(super) fn summary(plan: &Plan) -> String {
    let Some(profile) = &plan.profile else {
        return format!("replace {} with a sparse copy", plan.disk.path.display());
    };
    let images = plan.removes.iter().flat_map(|removals| &removals.unused_images);
    let tags: Vec<String> = images.flat_map(|image| &image.tags).cloned().collect();
    let image_step = lines::names(&tags).map(|tags| format!(", delete the images {tags}")).unwrap_or_default();
    let restarts = plan.offline.as_ref().map_or(0, |offline| offline.restarts.len());
    let disk_step = match plan.level {
        Level::Light => "trim its disk".to_owned(),
        Level::Deep => format!("if need be restart its VM and {} to compact its disk", count(restarts, "container")),
    };
    format!("prune the dangling images and build cache of profile {profile}{image_step}, and {disk_step}")
}

impl Render for Plan {
    fn verdict(&self) -> Verdict {
        self.failure.clone().into()
    }

    fn text(&self, page: &mut Page) {
        let verb = if self.level == Level::Light { "clean" } else { "compact" };
        let subject =
            self.profile.as_ref().map_or_else(|| page.path(&self.disk.path), |name| format!("profile {name}"));
        page.line(format!("Plan to {verb} {subject}").strong());
        page.fields([
            ("disk", Some(lines::disk(&self.disk))),
            ("skipped", self.skip_reason.clone()),
            ("goes", self.removes.as_ref().map(pruned)),
            ("goes for good", self.removes.as_ref().and_then(|removals| lines::images(&removals.unused_images))),
            ("stays", self.keeps.as_ref().map(kept_counts)),
            ("stays, unused", kept_unused_images(self)),
            ("reclaimable", self.reclaimable.map(|estimate| saving(self, estimate))),
            ("downtime", downtime(self)),
            ("restarts", self.offline.as_ref().and_then(|offline| lines::names(&offline.restarts))),
            ("room needed", self.offline.as_ref().map(|offline| room_needed(offline, self.host_free_bytes))),
        ]);
        lines::notes(page, &self.warnings);

        page.gap_if(!self.blockers.is_empty());
        for blocker in &self.blockers {
            page.item("blocked: ".bad(), &blocker.message);
            page.item("         ", &blocker.hint);
        }
    }
}

fn pruned(removals: &PlannedRemovals) -> String {
    lines::pruned(removals.dangling_images.len(), removals.build_cache_bytes)
        .unwrap_or_else(|| "no dangling image, and no build cache".to_owned())
}

fn kept_counts(kept: &KeptObjects) -> String {
    let containers = count(kept.containers.len(), "container");
    let volumes = count(kept.volumes.len(), "volume");
    let images = count(kept.image_count, "image");
    format!("{containers}, {volumes}, {images}")
}

fn kept_unused_images(plan: &Plan) -> Option<String> {
    if plan.level != Level::Deep {
        return None;
    }
    let images = lines::images(&plan.keeps.as_ref()?.unused_images)?;
    Some(format!("{images}\nThese may exist nowhere else, and go only with --unused-images."))
}

fn saving(plan: &Plan, estimate: Reclaimable) -> String {
    let removes_tagged = plan.removes.as_ref().is_some_and(|removals| !removals.unused_images.is_empty());
    match plan.profile {
        Some(_) if removes_tagged => format!(
            "up to {} of unused images, and besides {}",
            size::format(estimate.unused_images_bytes),
            lines::reclaimable(estimate)
        ),
        Some(_) => lines::reclaimable(estimate),
        None => format!("{} of zeros", size::format(estimate.total_bytes)),
    }
}

fn downtime(plan: &Plan) -> Option<String> {
    let minutes = |offline: &OfflinePlan| count(offline.downtime_seconds.div_ceil(60) as usize, "minute");
    match (&plan.offline, &plan.profile) {
        (Some(offline), Some(_)) => Some(format!("none if trimming is enough, or else about {}", minutes(offline))),
        (Some(offline), None) => Some(format!("keep its VM stopped for up to {}", minutes(offline))),
        (None, _) => (plan.level == Level::Light && plan.skip_reason.is_none()).then(|| "none".to_owned()),
    }
}

fn room_needed(offline: &OfflinePlan, free_bytes: u64) -> String {
    let with_fill =
        offline.room_needed_with_fill_bytes.map(|bytes| format!(", or {} with a zero-fill", size::format(bytes)));
    let needed = size::format(offline.room_needed_bytes);
    let free = size::format(free_bytes);
    format!("{needed}{}; the host has {free}", with_fill.unwrap_or_default())
}
