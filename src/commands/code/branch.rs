//! `chime git-branch`: makes a branch at the current commit and switches to it, with git's hooks off.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy},
    config::PathAccess,
    error::Result,
    sys::shell,
    workspace::{commit, permissions},
};

/// Make a new branch at the current commit and switch to it; no file changes
#[derive(clap::Args)]
#[command(hide = true)]
pub struct GitBranch {
    /// The new branch's name
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    branch: String,
}

impl Capability for GitBranch {
    const NAME: &'static str = "git-branch";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::InProjectOnly);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Start a branch, as the coding agent does", "chime git-branch fix-parser")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let root = permissions::project_root(cx)?;
        commit::require_repository(&root)?;
        let name = self.name;
        commit::require_new_branch_name(&root, &name, cx.cancel)?;
        let plan = format!("make the branch {name}, and switch to it");
        cx.authorize(Action::Change(PathAccess::Open), &plan, &shell::join(["git", "switch", "--create", &name]))?;

        commit::switch_to_new_branch(&root, &name, cx.cancel)?;
        if cx.is_in_conversation {
            cx.events.inform(&format!("now on the new branch {name}"));
        }
        Ok(Report { branch: name })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line("Now on the new branch ".plain() + self.branch.strong());
    }
}
