//! Gathers the part of a conversation's status that only `chime code` has: the mode, the branch, the to-do list and
//! the jobs.

use std::sync::OnceLock;

use super::todos::Todos;
use crate::{
    agent::delegation::notifications::{self, JobsStatus},
    capability::{Context, Line, Mode, Rights, Styled},
    project::git::{self, Git},
    sys::cancel::Cancel,
    workspace::sandbox::BackgroundCommands,
};

pub struct CoderStatus {
    mode: Mode,
    branch: Option<String>,
    todo: Option<String>,
    /// Each background command and unfinished job, such as "J3 running".
    jobs: Vec<String>,
    pinned: Vec<Line>,
}

impl CoderStatus {
    pub fn read(rights: &Rights, session_id: &str, cx: &Context) -> Self {
        let todos = cx.state.get::<Todos>().list().clone();
        let JobsStatus { summary, running } = notifications::for_user(session_id, cx);
        let background = cx.state.get::<BackgroundCommands>().running();
        Self {
            mode: rights.mode(),
            branch: branch_name(rights, cx),
            todo: todos.progress(),
            jobs: background.iter().map(|id| format!("{id} running")).chain(summary).collect(),
            pinned: todos
                .pinned_lines()
                .into_iter()
                .chain(running.iter().map(|job| "○ ".accent() + job.faint()))
                .collect(),
        }
    }

    /// Returns the status for a plain terminal, as in "build · main".
    pub fn into_line(self) -> String {
        let parts = [self.mode.to_string()].into_iter().chain(self.branch).chain(self.todo).chain(self.jobs);
        parts.collect::<Vec<_>>().join(" · ")
    }

    /// Brings the screen up to date, if there is one.
    pub fn show(rights: &Rights, session_id: &str, cx: &Context) {
        let Some(screen) = cx.prompt.screen() else { return };
        let current = Self::read(rights, session_id, cx);
        screen.update_status(&|status| {
            status.mode = Some(current.mode);
            status.branch.clone_from(&current.branch);
            status.todo.clone_from(&current.todo);
            status.jobs = (!current.jobs.is_empty()).then(|| current.jobs.join(", "));
            status.pinned.clone_from(&current.pinned);
        });
    }
}

/// Returns the current git branch or "detached", or `None` if the project is not a readable repository.
fn branch_name(rights: &Rights, cx: &Context) -> Option<String> {
    let root = &rights.path_policy.root;
    // This is kept, so that git's global settings are read once and not in every round. It is never cancelled, so that
    // the branch stays in view after the user has stopped a turn.
    static GIT: OnceLock<Option<Git>> = OnceLock::new();
    let git = GIT.get_or_init(|| Git::new(cx.settings, &Cancel::default()).ok()).as_ref()?;
    if git::git_dirs(root).is_empty() {
        return None;
    }
    let repo = git.open(root).ok()?;
    Some(repo.branch().map_or("detached".to_owned(), ToString::to_string))
}
