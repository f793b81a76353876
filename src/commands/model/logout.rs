use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    config::{BACKEND, MODEL, VERTEX_LOCATION, VERTEX_PROJECT},
    error::Result,
};

/// Forget the saved login
///
/// gcloud keeps its credential, which other programs use too, and ~/.chime/env keeps its keys.
#[derive(clap::Args)]
pub struct Logout {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The one that was saved, if any.
    backend: Option<String>,
}

impl Capability for Logout {
    const NAME: &'static str = "logout";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Let a key choose the backend again", "chime logout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let backend = cx.settings.in_file(&BACKEND.spec())?;
        for setting in &[BACKEND.spec(), VERTEX_PROJECT.spec(), VERTEX_LOCATION.spec()] {
            if cx.settings.in_file(setting)?.is_some() {
                cx.settings.save(setting, None, cx.cancel)?;
            }
        }
        if backend.is_some() {
            forget_model(cx)?;
        }
        Ok(Report { backend })
    }
}

/// Another backend would not know it.
pub(super) fn forget_model(cx: &Context) -> Result<()> {
    let Some(model) = cx.settings.in_file(&MODEL.spec())? else { return Ok(()) };
    cx.events
        .warn(&format!("the saved model, {model}, went with the old login; `chime config set model NAME` saves one"));
    cx.settings.save(&MODEL.spec(), None, cx.cancel)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.paragraph(&match self.backend.as_deref() {
            None => "No login was saved.".to_owned(),
            Some("vertex") => {
                "Forgot vertex. `gcloud auth application-default revoke` ends gcloud's sign-in too.".to_owned()
            }
            Some(backend) => format!("Forgot {backend}. A key in the environment or in ~/.chime/env still counts."),
        });
    }
}
