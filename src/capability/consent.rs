//! Applies the permission check to an action, asks the user where it says to, and words the refusal.

use std::path::{Path, PathBuf};

use super::{
    Access, Action, Answer, Caller, CommandPrefix, ConsentRequest, Context, Mode, Page, PathGrant, Rights, Styled,
    permission::{Decision, decide},
    rights::AllowedCommand,
};
use crate::{
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{path_spelling, paths, shell::quote, text::escape_invisible},
};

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
            Decision::Ask => {
                self.ask_user(&ConsentRequest { asker: None, plan, detail, prefix: None }, user_command).map(drop)
            }
        }
    }

    /// Does the same as `authorize` for running `line`, and shows it whole before any question. The user may allow
    /// its prefix for the session, unless the command would leave a sandbox.
    pub fn authorize_command(&self, action: Action, line: &str, plan: &str, user_command: &str) -> Result<()> {
        let detail = &|page: &mut Page| page.block("  $ ".faint(), &escape_invisible(line));
        let (Action::Run { is_sandboxed }, Some(rights), Decision::Ask) =
            (action, self.rights, decide(action, self.caller, self.rights.map(Rights::mode)))
        else {
            return self.authorize_with_detail(action, plan, user_command, detail);
        };
        let covers = |allowed: &AllowedCommand| allowed.is_sandboxed == is_sandboxed && allowed.prefix.covers(line);
        // Without a sandbox, nothing but the question keeps a command from changing the project in plan mode.
        let may_be_allowed = is_sandboxed || rights.mode() != Mode::Plan;
        if may_be_allowed && rights.allowed_commands.lock().iter().any(covers) {
            return Ok(());
        }

        let prefix =
            if is_sandboxed { CommandPrefix::of(line) } else { CommandPrefix::exact(line).filter(|_| may_be_allowed) };
        let offered = prefix.as_ref().map(|prefix| escape_invisible(&prefix.to_string()));
        let request = ConsentRequest { asker: None, plan, detail, prefix: offered.as_deref() };
        if let (Answer::YesToPrefix, Some(prefix)) = (self.ask_user(&request, user_command)?, prefix) {
            rights.allowed_commands.lock().push(AllowedCommand { prefix, is_sandboxed });
        }
        Ok(())
    }

    /// Returns the user's answer if it is a kind of yes.
    fn ask_user(&self, request: &ConsentRequest, user_command: &str) -> Result<Answer> {
        let plan = request.plan;
        if !self.prompt.is_interactive() {
            return Err(refusal(format!("it takes a person's consent to {plan}"), hint_to_run(user_command)));
        }
        let hint = match self.prompt.consent(request, self.cancel).unwrap_or(Answer::No) {
            answer @ (Answer::Yes | Answer::YesToPrefix) => return Ok(answer),
            Answer::Words(words) => format!("they said: {words}"),
            Answer::No if self.rights.is_some() && self.is_in_conversation => {
                "do not try another way; go on without it, or ask what they want".to_owned()
            }
            Answer::No => hint_to_run(user_command),
        };
        self.cancel.check()?;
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
