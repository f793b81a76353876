//! The `chime trust` commands, which show and change what `chime run` may do.

pub mod change;
pub mod journal;
pub mod show;

use crate::{
    capability::Context,
    error::Result,
    project::Registry,
    sys::paths,
    unattended::{
        cycle,
        trust::{self, Trust},
    },
};

#[derive(clap::Args)]
pub struct ScopeArgs {
    /// A registry name or a path [default: the level for projects without their own, and for research]
    #[arg(long, value_name = "PROJECT")]
    project: Option<String>,
}

impl ScopeArgs {
    /// Returns the root of the project's repository, or `None` for the default.
    fn scope(&self, cx: &Context) -> Result<Option<String>> {
        let Some(name) = &self.project else { return Ok(None) };
        // A repository that has a level stays reachable after it is gone.
        let folder = paths::to_text(&cx.folder.join(name));
        if Trust::read(cx.settings).scope_of(Some(&folder)).is_some() && !cx.folder.join(name).exists() {
            return Ok(Some(folder));
        }
        let project = Registry::read(cx.settings)?.project(name, cx.settings, cx.cancel)?;
        Ok(Some(trust::repository_at(&cycle::repository_of(&project, cx)?)))
    }
}
