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
    let root = &rights.path_policy.root;
    let system = if cfg!(target_os = "macos") { "macOS" } else { "Linux" };
    let mut facts =
        vec![format!("Date: {}", Time::now()?.format_local("%Y-%m-%d")), format!("System: {system} {}", consts::ARCH)];
    facts.extend(repository_facts(root, cx).unwrap_or_else(|_| vec!["Git: its state could not be read".to_owned()]));
    // A project whose settings are broken has no known test command, and the model can still find one.
    facts.extend(
        test_command(rights.path_policy.project(), cx).ok().flatten().map(|command| format!("Tests: {command}")),
    );
    let venv = venv::find_upwards(rights.path_policy.project(), Path::new("")).next();
    facts.extend(venv.map(|venv| format!("Python: {} is first on PATH", venv.display())));
    cx.cancel.check()?;
    Ok(escape_unprintable(&(facts.join(". ") + ".")).into_owned())
}

fn repository_facts(root: &Path, cx: &Context) -> Result<Vec<String>> {
    if git::git_dirs(root).is_empty() {
        return Ok(vec!["Git: not a repository".to_owned()]);
    }
    let git = Git::new(cx.settings, cx.cancel)?;
    let repo = git.open(root)?;
    let mut facts =
        vec![format!("Branch: {}", repo.branch().map_or("none (detached)".to_owned(), ToString::to_string))];
    if !may_run_git_status(root, cx)? {
        facts.push("Uncommitted: see git status".to_owned());
        return Ok(facts);
    }

    let changes = repo.changes()?;
    let tracked = changes.tracked.iter().map(|change| &change.path);
    let files: Vec<String> =
        changes.conflicted.iter().chain(tracked).chain(&changes.untracked).map(ToString::to_string).collect();
    let listed = if files.is_empty() { "nothing".to_owned() } else { words::list_up_to(MAX_LISTED_FILES, &files) };
    facts.push(format!("Uncommitted: {listed}"));
    Ok(facts)
}

/// Returns whether the project has no git filter. Git would run one outside the sandbox, and it may be a file that a
/// model has edited.
fn may_run_git_status(root: &Path, cx: &Context) -> Result<bool> {
    Ok(git::git_dirs(root).is_empty() || git::custom_filters(root, cx.cancel)?.is_empty())
}

fn test_command(root: &Path, cx: &Context) -> Result<Option<String>> {
    let root = root.to_owned();
    let request = SelectionRequest { names: slice::from_ref(&root), ..SelectionRequest::default() };
    let user_cx = cx.without_rights_in(&root);
    let project = selection::select(&request, &user_cx)?.projects.swap_remove(0);
    let git = Git::new(cx.settings, cx.cancel)?;
    let repo_file = RepoFile::read(&project.path)?;
    let files = if may_run_git_status(&root, cx)? {
        project.open(&git)?
    } else if repo_file.check_dir.is_none() && project.entry.as_ref().is_none_or(|entry| entry.check_dir.is_none()) {
        ProjectFiles::open_without_git(&git, &project.path)?
    } else {
        return Ok(None);
    };
    let gate = Gate::find_for(Purpose::Tests, &project, &repo_file, &files, &Package::find(&files));

    Ok(gate.map(|gate| {
        let describe_step = |step: &Gate| match step.dir.strip_prefix(&project.path) {
            Ok(folder) if folder != Path::new("") => format!("`{}` in {}", step.command_line(), folder.display()),
            _ => format!("`{}`", step.command_line()),
        };
        words::ellipsize(&gate.commands().iter().map(describe_step).collect::<Vec<_>>().join(", "), MAX_COMMAND_CHARS)
    }))
}
