//! `chime iterate`: reviews each project's work in progress.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Result},
    fleet::{
        review::{self, Remark, Review, Scope},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    sys::words::count,
};

/// Review the work in progress: its scope, what to keep, what to change, and what to run next
///
/// The review covers everything uncommitted, plus the commits beyond the base branch. It changes nothing.
#[derive(clap::Args)]
pub struct Iterate {
    /// Compare with this branch, tag or commit [default: the default branch]
    #[arg(long, value_name = "REVISION")]
    base: Option<String>,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    projects: Vec<Row<Review>>,
}

impl Capability for Iterate {
    const NAME: &'static str = "iterate";
    const ALIASES: &'static [&'static str] = &["self-iterate"];
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Review this repository's work before you commit", "chime iterate"),
        ("Compare with another branch", "chime iterate --base origin/release"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let selected = selection::select(&self.project_args.request(), cx)?.projects;
        let projects =
            rows::examine(&selected, cx, |project, files| review::review(project, files, self.base.as_deref()))?;
        // For a single project, a usage error such as an unknown --base fails the whole command.
        match projects.as_slice() {
            [Row { error: Some(error), .. }] if error.code == Code::Usage => Err(error.clone()),
            _ => Ok(Report { projects }),
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        rows::verdict(&self.projects, Verdict::Yes)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            rows::show_no_projects(page);
        }
        for (row, review) in rows::successful(&self.projects) {
            let is_idle = review.scope.files_changed == 0 && review.scope.commits == 0 && review.change.is_empty();
            if is_idle {
                page.line(row.name.strong() + "  " + "no work in progress".faint());
                continue;
            }

            page.gap();
            page.line(row.name.strong() + "  " + page.path(&row.path).faint());
            show_scope(page, &review.scope);
            show_remarks(page, "Keep".good(), &review.keep);
            show_remarks(page, "Change".warn(), &review.change);
            show_next_steps(page, &review.next);
            page.gap_if(self.projects.last().is_some_and(|last| last.name != row.name));
        }
        rows::show_errors(page, &self.projects);
    }
}

fn show_scope(page: &mut Page, scope: &Scope) {
    let mut branch = scope.branch.as_deref().unwrap_or("detached").to_owned();
    if let Some(base) = &scope.base {
        branch += &format!(", {} beyond {base}", count(scope.commits, "commit"));
    }
    let mut uncommitted =
        format!("{} staged, {} unstaged, {} untracked", scope.staged, scope.unstaged, scope.untracked);
    if scope.conflicted > 0 {
        uncommitted += &format!(", {} conflicted", scope.conflicted);
    }
    let size = format!("{}, +{} -{}", count(scope.files_changed, "file"), scope.lines_added, scope.lines_removed);
    let areas: Vec<String> = scope.areas.iter().map(|area| format!("{} ({})", area.name, area.files)).collect();

    page.fields([
        ("branch", Some(branch)),
        ("uncommitted", Some(uncommitted)),
        ("size", Some(size)),
        ("areas", Some(areas.join(", "))),
    ]);
}

fn show_remarks(page: &mut Page, heading: Line, remarks: &[Remark]) {
    if remarks.is_empty() {
        return;
    }
    page.gap();
    page.line(heading);
    for remark in remarks {
        page.item("  - ", &remark.text);
    }
}

fn show_next_steps(page: &mut Page, commands: &[String]) {
    if commands.is_empty() {
        return;
    }
    page.gap();
    page.line("Next".strong());
    for command in commands {
        page.line("  $ ".faint() + command.command());
    }
}
