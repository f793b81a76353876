//! `chime colima compact`: shows the plan and, with the user's consent, shrinks the disk.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::{ProfileArgs, lines, preview};
use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    colima::{
        Journals,
        clean::TaggedImages,
        compact::{self, CompactReport, Outcome},
        plan::Plan,
        standalone_disk,
    },
    error::{Error, Result},
    sys::{shell, size},
};

/// Shrink Colima's disk as far as possible, restarting the VM only if cleaning is not enough
///
/// Without --confirm it prints the plan, changes nothing and exits 5. With --confirm, chime cleans first. If the disk
/// is still large, chime stops the VM and swaps in a sparse copy that it has compared byte for byte. It then starts the
/// VM, checks that Docker has lost nothing, and restarts the containers. Containers, their images and all volumes are
/// kept.
#[derive(clap::Args)]
pub struct Compact {
    /// Carry out the plan instead of only printing it
    #[arg(long)]
    confirm: bool,

    /// Also remove the tagged images that no container uses, which may exist nowhere else
    #[arg(long)]
    unused_images: bool,

    /// Copy, compare and swap this disk image of a stopped VM, and do nothing else; Colima is not needed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["profile", "unused_images"])]
    disk: Option<PathBuf>,

    /// Only show the plan, as `colima preview --deep` does, and exit 0
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    profile_args: ProfileArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Report {
    Done(CompactReport),
    Planned(Plan),
}

impl Capability for Compact {
    const NAME: &'static str = "colima compact";
    const EFFECT: Effect = Effect::Destroy;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["confirm", "disk"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Show the plan", "chime colima compact"),
        ("Carry out the plan", "chime colima compact --confirm"),
        ("Shrink the disk of a stopped Lima VM", "chime colima compact --disk ~/.lima/default/disk --confirm"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut tagged = if self.unused_images { TaggedImages::RemoveAll } else { TaggedImages::Keep };
        if self.dry_run || !self.confirm {
            let plan = preview::plan_compact(&self.profile_args, self.disk.as_deref(), self.unused_images, cx)?;
            if self.dry_run {
                return Ok(Report::Planned(plan));
            }
            if let Err(refusal) = self.authorize(&plan, cx) {
                let hint = if plan.blockers.is_empty() {
                    refusal.hint
                } else if plan.removes.is_some() {
                    format!("{} to clean; it refuses to do more while something is blocked", refusal.hint)
                } else {
                    format!("fix what is blocked, then {}", refusal.hint)
                };
                return Ok(Report::Planned(Plan { failure: Some(Error { hint, ..refusal }), ..plan }));
            }
            // The user approved this plan, so only the images that it lists may be removed.
            tagged = TaggedImages::Remove(plan.removes.map(|removes| removes.unused_images).unwrap_or_default());
        }

        let compaction = match &self.disk {
            Some(disk) => {
                standalone_disk::run(&cx.resolve(disk)?, &Journals::new(cx.settings)?, self.profile_args.control(cx))
            }
            None => self.profile_args.with_vm(cx, |vm, journals| compact::run(vm, journals, &tagged)),
        };
        compaction.map(Report::Done)
    }
}

impl Compact {
    fn authorize(&self, plan: &Plan, cx: &Context) -> Result<(), Error> {
        let manual_command = match (&self.disk, self.unused_images) {
            (Some(disk), _) => format!("chime colima compact --confirm --disk {}", shell::quote(cx.resolve(disk)?)),
            (None, true) => self.profile_args.profile(cx)?.command("chime colima compact --confirm --unused-images"),
            (None, false) => self.profile_args.profile(cx)?.command("chime colima compact --confirm"),
        };
        cx.authorize(Action::Destroy, &preview::summary(plan), &manual_command)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match self {
            Self::Done(done) => done.failure.clone().into(),
            Self::Planned(plan) => plan.verdict(),
        }
    }

    fn text(&self, page: &mut Page) {
        let done = match self {
            Self::Done(done) => done,
            Self::Planned(plan) => return plan.text(page),
        };
        if let Some(recovery) = &done.recovery {
            lines::recovery(page, recovery);
            page.gap();
        }
        let subject = done.profile.as_ref().map_or_else(|| page.path(&done.disk), |name| format!("profile {name}"));
        let freed = size::format(done.sizes.freed_bytes);
        page.line(match done.outcome {
            Outcome::Trimmed => format!("Trimming was enough: {subject} gave {freed} back, with no downtime").strong(),
            Outcome::Compacted => format!("Compacted {subject}, and gave {freed} back").strong(),
            Outcome::AlreadyCompact => format!("A copy of {subject} would be no smaller").strong(),
            Outcome::Incomplete => format!("Did not finish compacting {subject}").bad(),
        });
        page.fields(lines::cleanup_fields(done.sizes, &done.cleanup).into_iter().chain([
            ("downtime", done.downtime_ms.map(|millis| format!("{} s", millis.div_ceil(1000)))),
            ("restarted", lines::names(&done.restarted_containers)),
            ("manifests", done.manifests.as_ref().map(|folder| page.path(folder))),
        ]));
        lines::notes(page, &done.cleanup.notes);
    }
}
