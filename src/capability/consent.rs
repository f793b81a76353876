//! Applies the permission check to an action, asks the user where it says to, and words the refusal.

use std::path::{Path, PathBuf};

use super::{
    Access, Action, Caller, ConsentRequest, Context, Mode, Page, PathGrant, Rights,
    permission::{Decision, decide},
};
use crate::{
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{path_spelling, paths, shell::quote},
};

/// Returns whether the user's answer to a question means yes.
pub fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().trim_end_matches(['.', '!']), "y" | "yes")
}

fn refusal(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(Code::NeedsConsent, message, hint)
}

fn hint_to_run(user_command: &str) -> String {
    format!("a person can run `{user_command}`")
}

impl Context<'_> {
    /// Returns an error unless this caller may perform `action`, and asks the user if that is needed.
    ///
    /// `plan` says what would be done, and starts with a verb. `user_command` is what the user can run to do it.
    pub fn authorize(&self, action: Action, plan: &str, user_command: &str) -> Result<()> {
        self.authorize_with_detail(action, plan, user_command, &|_| {})
    }

    /// Does the same as `authorize`, and shows `detail`, such as a diff, before any question.
    pub fn authorize_with_detail(
        &self,
        action: Action,
        plan: &str,
        user_command: &str,
        detail: &dyn Fn(&mut Page),
    ) -> Result<()> {
        match decide(action, self.caller, self.rights.map(Rights::mode)) {
            Decision::Allow => Ok(()),
            Decision::Deny => Err(self.denial(action, plan, user_command)),
            Decision::Ask => self.ask_user(&ConsentRequest { asker: None, plan, detail }, user_command),
        }
    }

    fn ask_user(&self, request: &ConsentRequest, user_command: &str) -> Result<()> {
        let plan = request.plan;
        if !self.prompt.is_interactive() {
            return Err(refusal(format!("it takes a person's consent to {plan}"), hint_to_run(user_command)));
        }
        let answer = self.prompt.consent(request, self.cancel).unwrap_or_default();
        if is_yes(&answer) {
            return Ok(());
        }
        self.cancel.check()?;

        // Any answer other than a plain no goes to the model, so that the user can say what to do instead.
        let is_plain_no = matches!(answer.to_lowercase().as_str(), "" | "n" | "no");
        let hint = match (is_plain_no, self.rights.is_some() && self.is_in_conversation) {
            (false, _) => format!("they said: {answer}"),
            (true, true) => "do not try another way; go on without it, or ask what they want".to_owned(),
            (true, false) => hint_to_run(user_command),
        };
        Err(refusal(format!("the person declined to {plan}"), hint))
    }

    /// Returns the error for an action that this caller may not even ask for.
    fn denial(&self, action: Action, plan: &str, user_command: &str) -> Error {
        let is_plan_mode = self.rights.is_some_and(|rights| rights.mode() == Mode::Plan);
        match (self.caller, action) {
            (Caller::User, Action::SendCode) => {
                refusal(format!("nothing was sent: it takes --confirm to {plan}"), format!("run `{user_command}`"))
            }
            (Caller::User, _) => refusal("nothing was changed: that takes --confirm", format!("run `{user_command}`")),
            (Caller::Remote, _) => refusal(
                format!("a caller over HTTP may not {plan}"),
                "it has only the registered projects, their declared gates and addresses, and the ledger folder",
            ),
            (Caller::Client, _) => refusal(format!("an MCP client may not {plan}"), hint_to_run(user_command)),
            (_, Action::Open(PathAccess::Hidden, _)) => refusal(
                format!("a model may not {plan}: credentials and chime's own files are hidden"),
                "do without it",
            ),
            (_, Action::Open(..) | Action::Change(_) | Action::Commit | Action::LeaveSandbox) if is_plan_mode => {
                let hint = if self.rights.is_some_and(|rights| rights.has_tool("show_plan")) {
                    "it can call show_plan; a person can use /mode build, or --mode build"
                } else {
                    "it takes `mode: build` in the agent's file, and in its parent"
                };
                refusal(format!("in plan mode a model may not {plan}"), hint)
            }
            _ => refusal(format!("only a person may {plan}"), hint_to_run(user_command)),
        }
    }

    /// Resolves a path, and checks that this caller may read or write it. If the user allows a path outside the
    /// project, they are not asked about it again.
    pub fn open(&self, written: &Path, access: Access) -> Result<PathBuf> {
        let path = path_spelling::stored_path(&paths::resolve(written, self.folder, self.settings.home().ok()));
        if let Some(shared) = self.rights.and_then(|rights| rights.path_policy.shared_folders.as_ref())
            && let Ok(inner) = path.strip_prefix(&shared.project)
        {
            let message = format!("{} is in the original, and this agent works in a copy", path.display());
            return Err(Error::new(Code::Usage, message, format!("name it as ./{}", inner.display())));
        }
        let path_access = self.rights.map_or(PathAccess::Outside, |rights| rights.path_access(&path, access));
        if access == Access::Write && path_access == PathAccess::Outside && self.rights.is_some() && path.is_dir() {
            return Err(Error::new(Code::BadFile, format!("{} is a folder", written.display()), "name a file"));
        }
        let plan = match (access, path_access) {
            (Access::Read, PathAccess::Outside) => format!("read {}, outside the project", path.display()),
            (Access::Write, PathAccess::Outside) => format!("change {}, outside the project", path.display()),
            (Access::Read, _) => format!("read {}", written.display()),
            (Access::Write, _) => format!("change {}", written.display()),
        };
        self.authorize(Action::Open(path_access, access), &plan, &format!("chime code --allow-path {}", quote(&path)))?;
        if let Some(rights) = self.rights
            && path_access == PathAccess::Outside
            && rights.mode() != Mode::Yolo
        {
            rights.grants().paths.push(PathGrant { path: path.clone(), access });
        }
        Ok(path)
    }
}
