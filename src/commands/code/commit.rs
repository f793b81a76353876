use std::{ffi::OsString, path::PathBuf, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Access, Action, Capability, Context, Effect, Page, Render, Styled, SubagentRule, ToolPolicy},
    error::{Code, Error, Result},
    project::git,
    sys::{
        paths,
        process::Process,
        shell,
        text::with_hidden_shown,
        words::{count, some_of},
    },
    workspace::permissions,
};

/// Signing may wait for a passphrase.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Commit these paths and no others, with git's hooks off; a model needs the person's consent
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
    commit: String,
    /// From the repository's root.
    files: Vec<String>,
    /// Always false, since a model may have edited what a hook runs.
    hooks_ran: bool,
}

impl Capability for Commit {
    const NAME: &'static str = "commit";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only().subagents(SubagentRule::InProjectOnly);
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Leave whatever else is staged as it is", "chime commit src/a.rs -m 'Mend the parser'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let root = permissions::root(cx)?;
        let refuse = |message: String, hint| Err(Error::new(Code::Usage, message, hint));
        if git::folders(&root).is_empty() {
            return refuse(format!("{} is not a git repository", root.display()), "a person can run `git init`");
        }
        if self.message.trim().is_empty() {
            return refuse("the message is empty".to_owned(), "say what the commit does");
        }
        let mut wanted: Vec<OsString> = Vec::new();
        for written in &self.paths {
            let path = paths::resolve(written, &paths::canonical_or_same(cx.folder), None);
            // A link is committed as a link.
            let path = path.parent().zip(path.file_name()).map_or_else(
                || paths::resolve_symlinks(&path),
                |(folder, name)| paths::resolve_symlinks(folder).join(name),
            );
            if !path.starts_with(&root) {
                return refuse(format!("{} is outside the repository", written.display()), "name a path in it");
            }
            wanted.push(path.into());
        }
        cx.open(&root, Access::Write)?;
        permissions::authorize_git(&root, true, cx)?;
        let git = || {
            let settings = [
                "--literal-pathspecs",
                "-c",
                "core.hooksPath=/dev/null",
                "-c",
                "core.fsmonitor=false",
                "-c",
                "maintenance.auto=false",
            ];
            Process::new("git", &root, TIMEOUT).args(settings).env("GIT_NO_LAZY_FETCH", "1")
        };
        let status = [
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            "--ignore-submodules=dirty",
            "--",
        ];
        let listing = git().args(status).args(&wanted).text(cx.cancel)?;
        let entries: Vec<(&str, &str)> = listing.split('\0').filter_map(|entry| entry.split_at_checked(3)).collect();
        let files: Vec<String> = entries.iter().map(|(_, file)| (*file).to_owned()).collect();
        if files.is_empty() {
            return refuse("those paths have no change to commit".to_owned(), "see `git status`");
        }
        // Git would from then on obey that repository's settings, which a model may have written.
        if let Some(nested) = files.iter().find(|file| file.ends_with('/')) {
            return refuse(format!("{nested} is a repository of its own"), "leave it out");
        }
        let detail = |page: &mut Page| {
            entries.iter().for_each(|(state, file)| page.line(format!("  {state}").faint() + file));
            page.block("  | ".faint(), &with_hidden_shown(&self.message));
        };
        let written = self.paths.iter().map(|path| path.as_os_str());
        let by_hand =
            shell::join(["chime", "commit", "-m", &self.message, "--"].map(AsRef::as_ref).into_iter().chain(written));
        cx.authorize_with_detail(
            Action::Commit,
            &format!("commit {}, with git's hooks off", count(files.len(), "file")),
            &by_hand,
            &detail,
        )?;
        // A deletion that is staged already is nothing that `add` could find.
        git()
            .args(["add", "--"])
            .args(wanted.iter().filter(|path| std::path::Path::new(path).symlink_metadata().is_ok()))
            .text(cx.cancel)?;
        git()
            .args(["commit", "--quiet", "--no-verify", "--only", "--file=-", "--"])
            .args(&wanted)
            .input(self.message.as_bytes())
            .text(cx.cancel)?;
        let commit = git().args(["rev-parse", "HEAD"]).text(cx.cancel)?.trim().to_owned();
        Ok(Report { commit, files, hooks_ran: false })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.item(
            self.commit.get(..7).unwrap_or_default().strong() + "  ",
            &format!("{}; git's hooks were not run", some_of(&self.files)),
        );
    }
}
