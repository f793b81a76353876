//! `chime commit`: commits the given paths, with git's hooks off.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Access, Action, Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    sys::{
        paths, shell,
        text::escape_invisible,
        words::{abbreviated_list, count},
    },
    workspace::{
        commit::{self, Change},
        permissions,
    },
};

/// Commit only these paths, with git's hooks off; a model needs the user's consent
#[derive(clap::Args)]
pub struct Commit {
    /// The files or folders to commit
    #[arg(required = true, value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,

    /// The commit message
    #[arg(long, short, allow_hyphen_values = true)]
    message: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The new commit's hash.
    commit: String,
    /// The committed files, relative to the repository's root.
    files: Vec<String>,
    /// Whether git's hooks ran. This is always false, because a model may have edited what a hook runs.
    hooks_ran: bool,
}

impl Capability for Commit {
    const NAME: &'static str = "commit";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::InProjectOnly);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Commit one file, and leave other staged changes alone", "chime commit src/a.rs -m 'Fix the parser'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let root = permissions::project_root(cx)?;
        commit::require_repository(&root)?;
        if self.message.trim().is_empty() {
            return Err(Error::new(Code::Usage, "the message is empty", "say what the commit does"));
        }
        let paths = self.paths.iter().map(|path| resolve_in_repository(path, &root, cx)).collect::<Result<Vec<_>>>()?;
        cx.open(&root, Access::Write)?;
        permissions::authorize_git(&root, true, cx)?;

        let changes = commit::list_changes(&root, &paths, cx.cancel)?;
        if changes.is_empty() {
            return Err(Error::new(Code::Usage, "those paths have no change to commit", "see `git status`"));
        }
        // Git lists a nested repository with a final slash. Once that is committed, git obeys its settings, which a
        // model may have written.
        if let Some(nested) = changes.iter().find(|change| change.file.ends_with('/')) {
            return Err(Error::new(Code::Usage, format!("{} is a repository of its own", nested.file), "leave it out"));
        }
        self.authorize(&changes, cx)?;

        let commit = commit::create(&root, &paths, &self.message, cx.cancel)?;
        if cx.is_in_conversation {
            cx.events.inform(&format!("committed {}; git's hooks were not run", commit.get(..7).unwrap_or_default()));
        }
        let files = changes.into_iter().map(|change| change.file).collect();
        Ok(Report { commit, files, hooks_ran: false })
    }
}

impl Commit {
    /// Checks that the caller may commit. If that needs consent, the user sees the changes and the message.
    fn authorize(&self, changes: &[Change], cx: &Context) -> Result<()> {
        let show_detail = |page: &mut Page| {
            for Change { status, file } in changes {
                page.line(format!("  {status}").faint() + file);
            }
            page.block("  | ".faint(), &escape_invisible(&self.message));
        };
        let mut command_line = ["chime", "commit", "-m", &self.message, "--"].map(OsStr::new).to_vec();
        command_line.extend(self.paths.iter().map(|path| path.as_os_str()));
        cx.authorize_with_detail(
            Action::Commit,
            &format!("commit {}, with git's hooks off", count(changes.len(), "file")),
            &shell::join(command_line),
            &show_detail,
        )
    }
}

/// Returns the absolute form of a path that the caller gave, or fails if it is outside the repository.
fn resolve_in_repository(given_path: &Path, root: &Path, cx: &Context) -> Result<PathBuf> {
    let absolute = paths::resolve(given_path, &paths::canonical_or_same(cx.folder), None);
    // A link is committed as a link, so the last component is not resolved.
    let resolved = match absolute.parent().zip(absolute.file_name()) {
        Some((folder, name)) => paths::resolve_symlinks(folder).join(name),
        None => paths::resolve_symlinks(&absolute),
    };
    if !resolved.starts_with(root) {
        let message = format!("{} is outside the repository", given_path.display());
        return Err(Error::new(Code::Usage, message, "name a path in it"));
    }
    Ok(resolved)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let short_hash = self.commit.get(..7).unwrap_or_default();
        page.item(short_hash.strong() + "  ", &format!("{}; git's hooks were not run", abbreviated_list(&self.files)));
    }
}
