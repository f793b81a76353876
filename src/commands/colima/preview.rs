use std::path::{Path, PathBuf};

use super::{Target, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        Journals,
        plan::{Level, Offline, Plan},
    },
    error::Result,
    sys::{size, words::count},
};

/// Show what `colima clean`, or with --deep `colima compact`, would do
///
/// It only reads.
#[derive(clap::Args)]
pub struct Preview {
    /// Preview `compact`: also the downtime, the room needed, and what stands in the way
    #[arg(long)]
    deep: bool,

    /// Preview `compact --unused-images`
    #[arg(long)]
    unused_images: bool,

    /// Preview `compact --disk FILE`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["profile", "unused_images"])]
    disk: Option<PathBuf>,

    #[command(flatten)]
    target: Target,
}

impl Capability for Preview {
    const NAME: &'static str = "colima preview";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["disk"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what a clean would remove", "chime colima preview"),
        ("See what a compaction would take", "chime colima preview --deep"),
    ];
    type Report = Plan;

    fn run(self, cx: &Context) -> Result<Plan> {
        match self.deep || self.unused_images || self.disk.is_some() {
            true => deep(&self.target, self.disk.as_deref(), self.unused_images, cx),
            false => light(&self.target, cx),
        }
    }
}

pub(super) fn light(target: &Target, cx: &Context) -> Result<Plan> {
    target.with_vm(cx, |vm, journals| Plan::for_vm(vm, journals, Level::Light, false))
}

pub(super) fn deep(target: &Target, disk: Option<&Path>, removes_tagged: bool, cx: &Context) -> Result<Plan> {
    match disk {
        Some(disk) => Plan::for_lone_disk(&cx.resolve(disk)?, &Journals::new(cx.settings)?, target.work(cx)),
        None => target.with_vm(cx, |vm, journals| Plan::for_vm(vm, journals, Level::Deep, removes_tagged)),
    }
}

/// The plan in one sentence that starts with a verb, for whoever is asked to consent.
pub(super) fn in_short(plan: &Plan) -> String {
    let Some(profile) = &plan.profile else {
        return format!("replace {} with a sparse copy", plan.disk.path.display());
    };
    let tagged = plan.removes.iter().flat_map(|it| &it.unused_images).flat_map(|image| &image.tags).cloned();
    let tagged = lines::names(&tagged.collect::<Vec<_>>()).map(|tags| format!(", delete the images {tags}"));
    let restarts = plan.offline.as_ref().map_or(0, |offline| offline.restarts.len());
    let rest = match plan.level {
        Level::Light => "trim its disk".to_owned(),
        Level::Deep => format!("if need be restart its VM and {} to compact its disk", count(restarts, "container")),
    };
    format!("prune the dangling images and build cache of profile {profile}{}, and {rest}", tagged.unwrap_or_default())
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
        let goes = self.removes.as_ref().map(|removes| {
            let dangling = Some(removes.dangling_images.len())
                .filter(|number| *number > 0)
                .map(|number| count(number, "dangling image"));
            let cache = Some(removes.build_cache_bytes)
                .filter(|bytes| *bytes > 0)
                .map(|bytes| format!("{} of build cache", size::text(bytes)));
            lines::names(&Vec::from_iter(dangling.into_iter().chain(cache)))
                .unwrap_or_else(|| "no dangling image, and no build cache".to_owned())
        });
        let removes_tagged = self.removes.as_ref().is_some_and(|removes| !removes.unused_images.is_empty());
        let stays = self.keeps.as_ref().map(|keeps| {
            let counts =
                [(keeps.containers.len(), "container"), (keeps.volumes.len(), "volume"), (keeps.image_count, "image")];
            counts.map(|(number, noun)| count(number, noun)).join(", ")
        });
        let kept =
            self.keeps.as_ref().filter(|_| self.level == Level::Deep).and_then(|it| lines::images(&it.unused_images));
        let gain = self.reclaimable.map(|bytes| match self.profile {
            Some(_) if removes_tagged => format!(
                "up to {} of unused images, and besides {}",
                size::text(bytes.unused_images_bytes),
                lines::reclaimable(bytes)
            ),
            Some(_) => lines::reclaimable(bytes),
            None => format!("{} of zeros", size::text(bytes.total_bytes)),
        });
        page.fields([
            ("disk", Some(lines::disk(&self.disk))),
            ("skipped", self.skip_reason.clone()),
            ("goes", goes),
            ("goes for good", self.removes.as_ref().and_then(|removes| lines::images(&removes.unused_images))),
            ("stays", stays),
            (
                "stays, unused",
                kept.map(|images| format!("{images}\nThese may exist nowhere else, and go only with --unused-images.")),
            ),
            ("reclaimable", gain),
            ("downtime", downtime(self)),
            ("restarts", self.offline.as_ref().and_then(|offline| lines::names(&offline.restarts))),
            ("room needed", self.offline.as_ref().map(|offline| room(offline, self.host_free_bytes))),
        ]);
        lines::notes(page, &self.warnings);
        page.gap_if(!self.blockers.is_empty());
        for blocker in &self.blockers {
            page.item("blocked: ".bad(), &blocker.message);
            page.item("         ", &blocker.hint);
        }
    }
}

fn downtime(plan: &Plan) -> Option<String> {
    let minutes = |offline: &Offline| count(offline.downtime_seconds.div_ceil(60) as usize, "minute");
    match (&plan.offline, &plan.profile) {
        (Some(offline), Some(_)) => Some(format!("none if trimming is enough, or else about {}", minutes(offline))),
        (Some(offline), None) => Some(format!("keep its VM stopped for up to {}", minutes(offline))),
        (None, _) => (plan.level == Level::Light && plan.skip_reason.is_none()).then(|| "none".to_owned()),
    }
}

fn room(offline: &Offline, free_bytes: u64) -> String {
    let with_fill =
        offline.room_needed_with_fill_bytes.map(|bytes| format!(", or {} with a zero-fill", size::text(bytes)));
    let [needed, free] = [offline.room_needed_bytes, free_bytes].map(size::text);
    format!("{needed}{}; the host has {free}", with_fill.unwrap_or_default())
}
