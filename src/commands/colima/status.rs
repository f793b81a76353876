//! `chime colima status`: reports the size of the disk, what fills it and what could be reclaimed.

use schemars::JsonSchema;
use serde::Serialize;

use super::{ProfileArgs, lines};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        Disk, DiskKind, DockerUsage, GuestUsage, Journals, OtherDisk, ProfileStatus, Reclaimable, Runtime, State, Vm,
        disk::Swap,
    },
    error::{Error, Result},
    sys::size,
};

/// Show how large Colima's disk is, what fills it, and what could be reclaimed
///
/// This command changes nothing, and never starts the VM. The guest's and Docker's usage are known only while the VM is
/// running.
#[derive(clap::Args)]
pub struct Status {
    /// Exit 1 if the disk takes more than this size on the host, such as 40G
    #[arg(long, value_name = "SIZE", value_parser = size::parse)]
    fail_above: Option<u64>,

    #[command(flatten)]
    profile_args: ProfileArgs,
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
    /// The usage of the guest's file system. Null unless the VM is running.
    guest: Option<GuestUsage>,
    /// Docker's disk usage. Null unless the VM is running Docker.
    docker: Option<Vec<DockerUsage>>,
    reclaimable: Option<Reclaimable>,
    fail_above_bytes: Option<u64>,
    /// Whether an interrupted compaction needs `chime colima recover`.
    recovery_pending: bool,
    /// This profile's disks in other Lima homes. chime only reports them, and never deletes one.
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
        ("See how much space the disk takes", "chime colima status"),
        ("Clean only if the disk takes more than 40 GiB", "chime colima status --fail-above 40G || chime colima clean"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        self.profile_args.with_vm(cx, |vm, journals| {
            if !journals.pending_standalone_disks()?.is_empty() {
                // This warning comes first because a user of `--disk` may have no Colima, and then gets no report.
                cx.events.warn("a `compact --disk` is not settled; run `chime colima recover`");
            }
            let status = ProfileStatus::read(vm)?;
            Ok(Report {
                profile: vm.profile.name.clone(),
                state: status.listing.state,
                runtime: status.listing.runtime,
                kubernetes: status.listing.kubernetes,
                host_free_bytes: status.free_space.free_bytes,
                guest: status.live.usage,
                reclaimable: status.reclaimable(),
                fail_above_bytes: self.fail_above,
                recovery_pending: journals.for_profile(vm.profile).needs_recovery()
                    || !journals.pending_standalone_disks()?.is_empty(),
                other_disks: vm.profile.other_disks(),
                notes: notes(vm, journals, &status),
                docker: status.live.inventory.map(|inventory| inventory.space),
                disk: status.disk,
                failure: status.failure,
            })
        })
    }
}

/// Returns notes on pending or running compactions, Lima's lock, a missing data disk and leftover disks.
fn notes(vm: Vm, journals: &Journals, status: &ProfileStatus) -> Vec<String> {
    let journal_file = journals.for_profile(vm.profile);
    // A running VM holds Lima's lock itself.
    let is_running = status.listing.state == State::Running;
    let disk_lock = if is_running { None } else { journal_file.disk_lock(&vm.profile.data_disk()) };
    let has_stray_lock = disk_lock.as_ref().is_some_and(|lock| lock.is_ours()) && !journal_file.is_being_written();

    let mut notes = Vec::new();
    if journal_file.needs_recovery() || has_stray_lock {
        let recover = vm.profile.command("chime colima recover");
        notes.push(format!("A compaction is not settled. `{recover}` does that, or says why not."));
    }
    if journal_file.is_being_written() {
        notes.push("A compaction is under way.".to_owned());
    }
    if let Some(disk_lock) = disk_lock
        && let Err(error) = disk_lock.require_free()
    {
        notes.push(format!("{error}: {}.", error.hint));
    }
    if status.disk.kind == DiskKind::Root {
        notes.push("This VM has no data disk, so chime only trims it.".to_owned());
    }
    for (path, bytes) in Swap::of(&status.disk.image.path).leftover_disks() {
        let mut note = format!("{} takes {}.", path.display(), size::format(bytes));
        if !journal_file.needs_recovery() && !journal_file.is_being_written() {
            note += " Delete it once you know that your data is whole.";
        }
        notes.push(note);
    }
    notes
}

impl Report {
    fn exceeded_limit(&self) -> Option<u64> {
        self.fail_above_bytes.filter(|limit| self.disk.image.physical_bytes > *limit)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(error) => Verdict::Incomplete(error.clone()),
            None => self.exceeded_limit().is_none().into(),
        }
    }

    fn text(&self, page: &mut Page) {
        let state = self.state.to_string();
        let state = if self.state == State::Running { state.good() } else { state.warn() };
        let runtime = match (self.runtime, self.kubernetes) {
            (Runtime::Unknown, _) => String::new(),
            (runtime, has_kubernetes) => format!("  {runtime}{}", if has_kubernetes { "+k3s" } else { "" }),
        };
        page.line(self.profile.strong() + "  " + state + runtime.faint());

        let unused_images = self.reclaimable.map(|estimate| estimate.unused_images_bytes).filter(|bytes| *bytes > 0);
        page.fields([
            ("file", Some(page.path(&self.disk.image.path))),
            ("disk", Some(lines::disk(&self.disk.image))),
            (
                "guest",
                self.guest.map(|usage| {
                    format!("{} used of {}", size::format(usage.used_bytes), size::format(usage.total_bytes))
                }),
            ),
            ("host", Some(format!("{} free", size::format(self.host_free_bytes)))),
            ("reclaimable", self.reclaimable.map(lines::reclaimable)),
            (
                "unused images",
                unused_images.map(|bytes| format!("up to {} more, with --unused-images", size::format(bytes))),
            ),
        ]);

        let cells = |row: &DockerUsage| {
            let sizes = [row.size_bytes, row.unused_bytes].map(size::format);
            [&row.kind.to_string(), &row.count.to_string(), &row.active_count.to_string(), &sizes[0], &sizes[1]]
                .map(Styled::plain)
        };
        page.gap_if(self.docker.is_some());
        page.table(["DOCKER", "COUNT", "ACTIVE", "SIZE", "UNUSED"], self.docker.iter().flatten().map(cells));

        let other_disk_note = |disk: &OtherDisk| {
            format!(
                "Another Lima home has {} ({}), which chime leaves alone.",
                page.path(&disk.path),
                size::format(disk.physical_bytes)
            )
        };
        let notes: Vec<String> =
            self.notes.iter().cloned().chain(self.other_disks.iter().map(other_disk_note)).collect();
        lines::notes(page, &notes);
        if let Some(limit) = self.exceeded_limit() {
            page.gap();
            page.line(format!("The disk takes more than {}.", size::format(limit)).bad());
        }
    }
}
