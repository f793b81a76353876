use schemars::JsonSchema;
use serde::Serialize;

use super::{Target, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        Disk, DiskKind, Journals, OtherDisk, ProfileStatus, Reclaimable, Runtime, Space, State, Usage, Vm, disk::Swap,
    },
    error::{Error, Result},
    sys::size,
};

/// Show how large Colima's disk is, what fills it, and what could be given back
///
/// It only reads, and never starts the VM. The guest's and Docker's use are known only while the VM runs.
#[derive(clap::Args)]
pub struct Status {
    /// Exit 1 if the disk takes more than this on the host, such as 40G
    #[arg(long, value_name = "SIZE", value_parser = size::parse)]
    fail_above: Option<u64>,

    #[command(flatten)]
    target: Target,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    profile: String,
    state: State,
    runtime: Runtime,
    kubernetes: bool,
    disk: Disk,
    host_free_bytes: u64,
    /// Null unless the VM is running.
    guest: Option<Usage>,
    /// Null unless the VM is running Docker.
    docker: Option<Vec<Space>>,
    reclaimable: Option<Reclaimable>,
    fail_above_bytes: Option<u64>,
    /// A compaction was cut short, and `chime colima recover` has to settle it.
    recovery_pending: bool,
    /// For information. chime never deletes one.
    other_disks: Vec<OtherDisk>,
    notes: Vec<String>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Capability for Status {
    const NAME: &'static str = "colima status";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("See what the disk takes", "chime colima status"),
        ("Clean only once it has grown", "chime colima status --fail-above 40G || chime colima clean"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.target.with_vm(cx, |vm, journals| {
            if !journals.pending_lone_disks()?.is_empty() {
                // Whoever uses --disk may have no Colima, and so get no report.
                cx.events.warn("a `compact --disk` is not settled; run `chime colima recover`");
            }
            let survey = ProfileStatus::take(vm)?;
            Ok(Report {
                profile: vm.profile.name.clone(),
                state: survey.listing.state,
                runtime: survey.listing.runtime,
                kubernetes: survey.listing.kubernetes,
                host_free_bytes: survey.room.free_bytes,
                guest: survey.inside.usage,
                reclaimable: survey.reclaimable(),
                fail_above_bytes: self.fail_above,
                recovery_pending: journals.of_profile(vm.profile).needs_recovery()
                    || !journals.pending_lone_disks()?.is_empty(),
                other_disks: vm.profile.other_disks(),
                notes: notes(vm, journals, &survey),
                docker: survey.inside.inventory.map(|inventory| inventory.space),
                disk: survey.disk,
                failure: survey.failure,
            })
        })
    }
}

fn notes(vm: Vm, journals: &Journals, survey: &ProfileStatus) -> Vec<String> {
    let (place, recover) = (journals.of_profile(vm.profile), vm.profile.command("chime colima recover"));
    let explained = |error: Error| format!("{error}: {}.", error.hint);
    let claim = place.claim_on(&vm.profile.data_disk()).filter(|_| survey.listing.state != State::Running);
    let has_stray_claim = claim.as_ref().is_some_and(|claim| claim.is_ours()) && !place.is_being_written();
    let notes = [
        (place.needs_recovery() || has_stray_claim)
            .then(|| format!("A compaction is not settled. `{recover}` does that, or says why not.")),
        place.is_being_written().then(|| "A compaction is under way.".to_owned()),
        claim.and_then(|claim| claim.require_free().err()).map(explained),
        (survey.disk.kind == DiskKind::Root).then(|| "This VM has no data disk, so chime only trims it.".to_owned()),
    ];
    let spare = |(path, bytes): (std::path::PathBuf, u64)| match place.needs_recovery() || place.is_being_written() {
        true => format!("{} takes {}.", path.display(), size::text(bytes)),
        false => {
            format!("{} takes {}. Delete it once you know that your data is whole.", path.display(), size::text(bytes))
        }
    };
    notes.into_iter().flatten().chain(Swap::of(&survey.disk.image.path).spare_disks().into_iter().map(spare)).collect()
}

impl Report {
    fn exceeded_limit(&self) -> Option<u64> {
        self.fail_above_bytes.filter(|limit| self.disk.image.physical_bytes > *limit)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.failure.clone().map_or_else(|| self.exceeded_limit().is_none().into(), Verdict::Incomplete)
    }

    fn text(&self, page: &mut Page) {
        let state = self.state.to_string();
        let state = if self.state == State::Running { state.good() } else { state.warn() };
        let runtime = match (self.runtime, self.kubernetes) {
            (Runtime::Unknown, _) => String::new(),
            (runtime, has_kubernetes) => format!("  {runtime}{}", if has_kubernetes { "+k3s" } else { "" }),
        };
        page.line(self.profile.strong() + "  " + state + runtime.faint());
        let unused_images = self.reclaimable.map(|it| it.unused_images_bytes).filter(|bytes| *bytes > 0);
        page.fields([
            ("file", Some(page.path(&self.disk.image.path))),
            ("disk", Some(lines::disk(&self.disk.image))),
            (
                "guest",
                self.guest.map(|it| format!("{} used of {}", size::text(it.used_bytes), size::text(it.total_bytes))),
            ),
            ("host", Some(format!("{} free", size::text(self.host_free_bytes)))),
            ("reclaimable", self.reclaimable.map(lines::reclaimable)),
            (
                "unused images",
                unused_images.map(|bytes| format!("up to {} more, with --unused-images", size::text(bytes))),
            ),
        ]);
        let row = |row: &Space| {
            let sizes = [row.size_bytes, row.unused_bytes].map(size::text);
            [&row.kind.to_string(), &row.count.to_string(), &row.active_count.to_string(), &sizes[0], &sizes[1]]
                .map(Styled::plain)
        };
        page.gap_if(self.docker.is_some());
        page.table(["DOCKER", "COUNT", "ACTIVE", "SIZE", "UNUSED"], self.docker.iter().flatten().map(row));
        let other = |disk: &OtherDisk| {
            format!(
                "Another Lima home has {} ({}), which chime leaves alone.",
                page.path(&disk.path),
                size::text(disk.physical_bytes)
            )
        };
        let notes: Vec<String> = self.notes.iter().cloned().chain(self.other_disks.iter().map(other)).collect();
        lines::notes(page, &notes);
        if let Some(limit) = self.exceeded_limit() {
            page.gap();
            page.line(format!("The disk takes more than {}.", size::text(limit)).bad());
        }
    }
}
