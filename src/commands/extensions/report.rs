//! The report that the `chime extensions` commands share: some packages, with what each holds and runs.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::extensions::packages::{Contents, Installation, Runnable, RunnableKind},
    capability::{Page, Render, Styled, Verdict},
    commands::bad_files,
    config::extensions::Package,
    error::{Code, Error},
    sys::{
        redact,
        text::escape_invisible,
        words::{display_as_json, list_up_to},
    },
};

const MAX_LISTED_NAMES: usize = 30;

#[derive(Serialize, JsonSchema)]
pub struct Report {
    pub(super) packages: Vec<PackageReport>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackageReport {
    name: String,
    pub(super) state: PackageState,
    /// The git URL or the folder that the package came from.
    source: String,
    /// The package's folder within the source, or null for its top.
    path: Option<String>,
    /// The branch, tag or commit that an update takes, or null for the default branch.
    #[serde(rename = "ref")]
    git_ref: Option<String>,
    /// The commit that the package is pinned to, or null if it is a copy of a plain folder.
    commit: Option<String>,
    #[serde(flatten)]
    contents: Contents,
    /// In an update, the files that are new or have changed.
    changed_files: Vec<String>,
    /// Why the package was not added, updated or read.
    error: Option<Error>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PackageState {
    Installed,
    Added,
    Updated,
    Unchanged,
    Removed,
    /// Nothing was changed, because what the package runs has to be confirmed.
    Unconfirmed,
    Failed,
}
display_as_json!(PackageState);

impl PackageReport {
    pub(super) fn new(package: Package, state: PackageState, contents: Contents) -> Self {
        let Package { name, source, path, git_ref, commit, .. } = package;
        Self {
            name,
            state,
            source: redact::urls(&source),
            path,
            git_ref,
            commit,
            contents,
            changed_files: Vec::new(),
            error: None,
        }
    }

    pub(super) fn failed(package: Package, error: Error) -> Self {
        Self { error: Some(error), ..Self::new(package, PackageState::Failed, Contents::default()) }
    }

    /// Returns the report of a package that now has `state`, unless it has yet to be confirmed.
    pub(super) fn of_installation(installation: Installation, state: PackageState) -> Self {
        let Installation { package, contents, is_installed, has_changed_since_shown, changed_files } = installation;
        if is_installed {
            return Self { changed_files, ..Self::new(package, state, contents) };
        }
        let name = &package.name;
        let message = if has_changed_since_shown {
            format!("nothing was changed, because what {name} runs has changed since it was shown to you")
        } else {
            format!("nothing was changed, because {name} runs commands that you have not confirmed")
        };
        let error = Error::new(Code::NeedsConsent, message, "check those that are listed, and then add --confirm");
        Self { changed_files, error: Some(error), ..Self::new(package, PackageState::Unconfirmed, contents) }
    }

    fn show(&self, page: &mut Page) {
        let state = match self.state {
            PackageState::Installed => "".plain(),
            PackageState::Unconfirmed => self.state.to_string().warn(),
            PackageState::Failed => self.state.to_string().bad(),
            _ => self.state.to_string().good(),
        };
        page.gap();
        page.line(self.name.strong() + "  " + state);
        let names = |names: &[String]| (!names.is_empty()).then(|| list_up_to(MAX_LISTED_NAMES, names));
        let Contents { skills, commands, agents, themes, runs, bad_files } = &self.contents;
        page.fields([
            ("from", Some(if self.source.starts_with('/') { page.path(&self.source) } else { self.source.clone() })),
            ("folder", self.path.clone()),
            ("ref", self.git_ref.clone()),
            ("commit", self.commit.clone()),
            ("changed", names(&self.changed_files)),
            ("skills", names(skills)),
            ("commands", names(commands)),
            ("agents", names(agents)),
            ("themes", names(themes)),
            ("error", self.error.as_ref().filter(|_| self.state == PackageState::Failed).map(ToString::to_string)),
        ]);
        for same in runs.chunk_by(|run, next| run.kind == next.kind && run.name == next.name) {
            let Runnable { kind, name, .. } = &same[0];
            let place =
                if *kind == RunnableKind::Server { "outside the sandbox".warn() } else { "in the sandbox".faint() };
            page.line(format!("  {kind} {name}, ").plain() + place);
            let commands: Vec<String> = same.iter().map(|run| escape_invisible(&run.command)).collect();
            page.block("    ", &commands.join(if *kind == RunnableKind::Script { ", " } else { "\n" }));
        }
        bad_files::show(page, bad_files);
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        Error::worst(self.packages.iter().filter_map(|package| package.error.clone())).into()
    }

    fn text(&self, page: &mut Page) {
        if self.packages.is_empty() {
            page.paragraph("No packages. Add one with `chime extensions add PATH` or `chime extensions add GIT-URL`.");
        }
        for package in &self.packages {
            package.show(page);
        }
    }
}
