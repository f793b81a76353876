//! `chime hooks list` and `chime hooks trust`.

use schemars::JsonSchema;
use serde::Serialize;

use super::bad_files;
use crate::{
    agent::extensions::{
        BadFile, Source,
        hooks::{self, HookEvent, HookFile, trust},
    },
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::{clock, paths, text::escape_invisible},
    workspace::permissions,
};

/// List your hooks, your packages' and this project's; exit 3 if a hook's file is invalid
#[derive(clap::Args)]
pub struct List {}

/// Let this project's hooks run, for as long as their text stays as it is
///
/// They run in the session's sandbox. `chime hooks list` shows them first.
#[derive(clap::Args)]
pub struct Trust {
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    hooks: Vec<ListedHook>,
    bad_files: Vec<BadFile>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListedHook {
    event: HookEvent,
    /// The tools that the hook is for. It is empty for all of them.
    matcher: String,
    command: String,
    timeout_ms: u64,
    sandboxed: bool,
    source: Source,
    /// The file that defines the hook.
    path: String,
    /// Whether the hook runs. Only a project's hook needs trust.
    trusted: bool,
}

fn read_files(cx: &Context) -> Result<Vec<HookFile>> {
    hooks::read_files(Some(&permissions::project_root(cx)?), cx.settings)
}

impl Capability for List {
    const NAME: &'static str = "hooks list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what runs around the agent's work here", "chime hooks list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        Report::of(read_files(cx)?, cx)
    }
}

impl Capability for Trust {
    const NAME: &'static str = "hooks trust";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Let this project's hooks run", "chime hooks trust")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut files = read_files(cx)?;
        files.retain(|file| file.source == Source::Project);
        if files.is_empty() {
            let hint = "a project's are in hooks.json in .chime, .agents or .claude, or in .claude/settings.json";
            return Err(Error::new(Code::Usage, "this project has no hooks", hint));
        }
        trust::set(&files, !self.revoke, cx.settings, cx.cancel)?;
        Report::of(files, cx)
    }
}

impl Report {
    fn of(files: Vec<HookFile>, cx: &Context) -> Result<Self> {
        let mut report = Self { hooks: Vec::new(), bad_files: Vec::new() };
        for file in files {
            let trusted = trust::is_trusted(&file, cx.settings)?;
            for note in &file.notes {
                cx.events.warn(note);
            }
            report.bad_files.extend(file.problems);
            report.hooks.extend(file.hooks.into_iter().filter_map(|hook| {
                Some(ListedHook {
                    event: hook.event,
                    matcher: hook.matcher.to_string(),
                    command: hook.command.ok()?,
                    timeout_ms: clock::millis(hook.timeout),
                    sandboxed: hook.is_sandboxed,
                    source: file.source,
                    path: paths::to_text(&file.path),
                    trusted,
                })
            }));
        }
        Ok(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        bad_files::verdict(&self.bad_files, "hook")
    }

    fn text(&self, page: &mut Page) {
        if self.hooks.is_empty() && self.bad_files.is_empty() {
            page.paragraph("No hooks. Your own go in ~/.chime/hooks.json.");
        }
        for in_file in self.hooks.chunk_by(|hook, next| hook.path == next.path) {
            let state = match (in_file[0].source, in_file[0].trusted) {
                (Source::Project, true) => "trusted".good(),
                (Source::Project, false) => "not trusted; `chime hooks trust` lets these run".warn(),
                _ => "".plain(),
            };
            page.gap();
            page.line(page.path(&in_file[0].path).strong() + "  " + state);
            for ListedHook { event, matcher, command, sandboxed, .. } in in_file {
                let place = if *sandboxed { "" } else { "outside the sandbox" };
                page.line(format!("  {event} ").plain() + matcher.faint() + " " + place.warn());
                page.block("    $ ".faint(), &escape_invisible(command));
            }
        }
        bad_files::show(page, &self.bad_files);
    }
}
