//! Tells a coding agent where it is: the date, the system, the state of the repository, and how the tests are run.

use std::{env::consts, path::Path, slice};

use crate::{
    capability::{Context, Rights},
    error::Result,
    fleet::{checks::Gate, selection},
    project::{
        RepoFile, SelectionRequest,
        files::ProjectFiles,
        git::{self, Git},
        toolchain::{Package, gate::Purpose},
    },
    sys::{clock::Time, text::escape_unprintable, venv, words},
};

const MAX_LISTED_FILES: usize = 10;
const MAX_COMMAND_CHARS: usize = 200;

/// Returns the facts for a session's first message. They are not in the system prompt, which must not change.
pub fn describe(rights: &Rights, cx: &Context) -> Result<String> {
    let root = rights.path_policy.root.as_path();
    let project = rights.path_policy.project();
    let system = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };
    let mut facts =
        vec![format!("Date: {}", Time::now()?.format_local("%Y-%m-%d")), format!("System: {system} {}", consts::ARCH)];

    let git = Git::new(cx.settings, cx.cancel).ok();
    let open = |path| Folder::open(git.as_ref()?, path, cx).ok();
    let working_folder = open(root);
    let git_facts = working_folder.as_ref().and_then(|folder| folder.repository_facts().ok());
    facts.extend(git_facts.unwrap_or_else(|| vec!["Git: its state could not be read".to_owned()]));

    let project_folder = if project == root { working_folder } else { open(project) };
    // A project whose settings are broken has no known test command, and the model can still find one.
    let tests = project_folder.and_then(|folder| folder.test_command(cx).ok().flatten());
    facts.extend(tests.map(|command| format!("Tests: {command}")));
    let venv = venv::find_upwards(project, Path::new("")).next();
    facts.extend(venv.map(|venv| format!("Python: {} is first on PATH", venv.display())));
    cx.cancel.check()?;
    Ok(escape_unprintable(&(facts.join(". ") + ".")).into_owned())
}

/// A folder that is opened once for all the facts about it, because each opening would run `git status` anew.
struct Folder<'git> {
    git: &'git Git,
    files: ProjectFiles<'git>,
    /// Whether the repository has a git filter. `git status` would run it outside the sandbox, and it may be a file
    /// that a model has edited.
    has_filter: bool,
}

impl<'git> Folder<'git> {
    fn open(git: &'git Git, path: &Path, cx: &Context) -> Result<Self> {
        let has_filter = !git::git_dirs(path).is_empty() && !git::custom_filters(path, cx.cancel)?.is_empty();
        Ok(Self { git, files: ProjectFiles::open(git, path)?, has_filter })
    }

    fn repository_facts(&self) -> Result<Vec<String>> {
        let Some(repo) = self.files.repo().filter(|repo| repo.root() == self.files.path()) else {
            return Ok(vec!["Git: not a repository".to_owned()]);
        };
        let branch = format!("Branch: {}", repo.branch().map_or("none (detached)".to_owned(), ToString::to_string));
        if self.has_filter {
            return Ok(vec![branch, "Uncommitted: see git status".to_owned()]);
        }

        let changes = repo.changes()?;
        let tracked = changes.tracked.iter().map(|change| &change.path);
        let files: Vec<String> =
            changes.conflicted.iter().chain(tracked).chain(&changes.untracked).map(ToString::to_string).collect();
        let listed = if files.is_empty() { "nothing".to_owned() } else { words::list_up_to(MAX_LISTED_FILES, &files) };
        Ok(vec![branch, format!("Uncommitted: {listed}")])
    }

    fn test_command(self, cx: &Context) -> Result<Option<String>> {
        let root = self.files.path().to_owned();
        let request = SelectionRequest { names: slice::from_ref(&root), ..SelectionRequest::default() };
        let project = selection::select(&request, &cx.without_rights_in(&root))?.projects.swap_remove(0);
        let repo_file = RepoFile::read(&project.path)?;
        let has_check_dir = repo_file.check_dir.is_some() || project.entry_or_default()?.check_dir.is_some();
        if self.has_filter && has_check_dir {
            return Ok(None);
        }
        let files = if self.has_filter { ProjectFiles::open_without_git(self.git, &root)? } else { self.files };
        let gate = Gate::find_for(Purpose::Tests, &project, &repo_file, &files, &Package::find(&files));

        let describe_step = |step: &Gate| match step.dir.strip_prefix(&project.path) {
            Ok(folder) if folder != Path::new("") => format!("`{}` in {}", step.command_line(), folder.display()),
            _ => format!("`{}`", step.command_line()),
        };
        let steps = gate.map(|gate| gate.commands().iter().map(describe_step).collect::<Vec<_>>());
        Ok(steps.map(|steps| words::ellipsize(&steps.join(", "), MAX_COMMAND_CHARS)))
    }
}
