//! Puts a need before the gate, and before the person where the gate says so.

use std::path::{Path, PathBuf};

use super::{
    Access, Action, Caller, ConsentRequest, Context, Mode, Page, PathGrant, Rights,
    permission::{Decision, decide},
};
use crate::{
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{paths, shell::quote, spelling},
};

pub fn is_yes(answer: &str) -> bool {
    matches!(answer.to_lowercase().trim_end_matches(['.', '!']), "y" | "yes")
}

impl Context<'_> {
    /// `plan` says what would be done, starting with a verb. `by_hand` is the person's own way to do it.
    pub fn authorize(&self, need: Action, plan: &str, by_hand: &str) -> Result<()> {
        self.authorize_with_detail(need, plan, by_hand, &|_| {})
    }

    /// If the person is asked, they see `detail` first.
    pub fn authorize_with_detail(
        &self,
        need: Action,
        plan: &str,
        by_hand: &str,
        detail: &dyn Fn(&mut Page),
    ) -> Result<()> {
        let mode = self.rights.map(Rights::mode);
        let usual_hint = format!("a person can run `{by_hand}`");
        let (refusal, hint) = match decide(need, self.caller, mode) {
            Decision::Allow => return Ok(()),
            Decision::Deny => match (self.caller, need) {
                (Caller::Person, Action::SendCode) => {
                    (format!("nothing was sent: it takes --confirm to {plan}"), format!("run `{by_hand}`"))
                }
                (Caller::Person, _) => {
                    ("nothing was changed: that takes --confirm".to_owned(), format!("run `{by_hand}`"))
                }
                (Caller::Remote, _) => (
                    format!("a caller over HTTP may not {plan}"),
                    "it has only the registered projects, their declared gates and addresses, and the ledger folder"
                        .to_owned(),
                ),
                (Caller::Client, _) => (format!("an MCP client may not {plan}"), usual_hint),
                (_, Action::Open(PathAccess::Hidden, _)) => (
                    format!("a model may not {plan}: credentials and chime's own files are hidden"),
                    "do without it".to_owned(),
                ),
                (_, Action::Open(..) | Action::Change(_) | Action::Commit) if mode == Some(Mode::Plan) => (
                    format!("in plan mode a model may not {plan}"),
                    if self.rights.is_some_and(|rights| rights.has_tool("show_plan")) {
                        "it can call show_plan; a person can use --mode build"
                    } else {
                        "it takes `mode: build` in the agent's file, and in its parent"
                    }
                    .to_owned(),
                ),
                _ => (format!("only a person may {plan}"), usual_hint),
            },
            Decision::Ask if !self.prompt.is_interactive() => {
                (format!("it takes a person's consent to {plan}"), usual_hint)
            }
            Decision::Ask => match self.prompt.consent(&ConsentRequest { asker: None, plan, detail }, self.cancel) {
                Some(answer) if is_yes(&answer) => return Ok(()),
                answer => {
                    self.cancel.check()?;
                    let words = answer.filter(|answer| !matches!(answer.to_lowercase().as_str(), "" | "n" | "no"));
                    (
                        format!("the person declined to {plan}"),
                        words.map_or(usual_hint, |words| format!("they said: {words}")),
                    )
                }
            },
        };
        Err(Error::new(Code::NeedsConsent, refusal, hint))
    }

    /// Where a path leads, once this caller may go there. The person's yes holds for that path from then on.
    pub fn open(&self, written: &Path, access: Access) -> Result<PathBuf> {
        let path = spelling::stored_path(&paths::resolve(written, self.folder, self.settings.home().ok()));
        if let Some(borrowed) = self.rights.and_then(|rights| rights.path_policy.shared_folders.as_ref())
            && let Ok(inner) = path.strip_prefix(&borrowed.project)
        {
            let message = format!("{} is in the original, and this agent works in a copy", path.display());
            return Err(Error::new(Code::Usage, message, format!("name it as ./{}", inner.display())));
        }
        let zone = self.rights.map_or(PathAccess::Outside, |rights| rights.path_access(&path, access));
        if access == Access::Write && zone == PathAccess::Outside && self.rights.is_some() && path.is_dir() {
            return Err(Error::new(Code::BadFile, format!("{} is a folder", written.display()), "name a file"));
        }
        let plan = match (access, zone) {
            (Access::Read, PathAccess::Outside) => format!("read {}, outside the project", path.display()),
            (Access::Write, PathAccess::Outside) => format!("change {}, outside the project", path.display()),
            (Access::Read, _) => format!("read {}", written.display()),
            (Access::Write, _) => format!("change {}", written.display()),
        };
        self.authorize(Action::Open(zone, access), &plan, &format!("chime code --allow-path {}", quote(&path)))?;
        if let Some(rights) = self.rights.filter(|rights| zone == PathAccess::Outside && rights.mode() != Mode::Yolo) {
            rights.grants().paths.push(PathGrant { path: path.clone(), access });
        }
        Ok(path)
    }
}
