use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Result},
    fleet::{
        review::{self, Review, Scope},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    sys::words::count,
};

/// Review the work in progress: its scope, what to keep, what to change, and what to run next
///
/// The work is whatever is uncommitted, plus the commits beyond the base branch. It changes nothing.
#[derive(clap::Args)]
pub struct Iterate {
    /// Compare with this branch, tag or commit [default: the default branch]
    #[arg(long, value_name = "REVISION")]
    base: Option<String>,

    #[command(flatten)]
    choice: ProjectArgs,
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
        let chosen = selection::select(&self.choice.request(), cx)?.projects;
        let projects =
            rows::examine(&chosen, cx, |project, folder| review::review(project, folder, self.base.as_deref()))?;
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
            rows::show_none(page);
        }
        for (row, review) in rows::found(&self.projects) {
            let is_idle = review.scope.files_changed + review.scope.commits + review.change.len() == 0;
            page.gap_if(!is_idle);
            page.line(
                row.name.strong()
                    + "  "
                    + if is_idle { "no work in progress".faint() } else { page.path(&row.path).faint() },
            );
            if is_idle {
                continue;
            }
            show_scope(page, &review.scope);
            for (heading, remarks) in [("Keep".good(), &review.keep), ("Change".warn(), &review.change)] {
                if !remarks.is_empty() {
                    page.gap();
                    page.line(heading);
                    remarks.iter().for_each(|remark| page.item("  - ", &remark.text));
                }
            }
            if !review.next.is_empty() {
                page.gap();
                page.line("Next".strong());
                review.next.iter().for_each(|command| page.line("  $ ".faint() + command.command()));
            }
            page.gap_if(self.projects.last().is_some_and(|last| last.name != row.name));
        }
        rows::show_errors(page, &self.projects);
    }
}

fn show_scope(page: &mut Page, scope: &Scope) {
    let beyond = scope.base.as_ref().map(|base| format!(", {} beyond {base}", count(scope.commits, "commit")));
    let conflicted = if scope.conflicted > 0 { format!(", {} conflicted", scope.conflicted) } else { String::new() };
    let areas: Vec<String> = scope.areas.iter().map(|area| format!("{} ({})", area.name, area.files)).collect();
    page.fields([
        ("branch", Some(format!("{}{}", scope.branch.as_deref().unwrap_or("detached"), beyond.unwrap_or_default()))),
        (
            "uncommitted",
            Some(format!(
                "{} staged, {} unstaged, {} untracked{conflicted}",
                scope.staged, scope.unstaged, scope.untracked
            )),
        ),
        (
            "size",
            Some(format!("{}, +{} -{}", count(scope.files_changed, "file"), scope.lines_added, scope.lines_removed)),
        ),
        ("areas", Some(areas.join(", "))),
    ]);
}
