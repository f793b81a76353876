//! `chime logout`: forgets the saved backend, with its model and Google Cloud settings.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    config::{BACKEND, MODEL, VERTEX_LOCATION, VERTEX_PROJECT},
    error::Result,
};

/// Forget the saved login
///
/// This does not revoke gcloud's credential, which other programs also use, or remove any key from ~/.chime/env.
#[derive(clap::Args)]
pub struct Logout {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The backend that was forgotten. Null if no login was saved.
    backend: Option<String>,
}

impl Capability for Logout {
    const NAME: &'static str = "logout";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Go back to choosing the backend by whichever key is set", "chime logout")];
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

/// Removes the saved model and warns the user, because the next backend may not have that model.
pub(super) fn forget_model(cx: &Context) -> Result<()> {
    let Some(model) = cx.settings.in_file(&MODEL.spec())? else { return Ok(()) };
    cx.events
        .warn(&format!("the saved model, {model}, went with the old login; `chime config set model NAME` saves one"));
    cx.settings.save(&MODEL.spec(), None, cx.cancel)
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let message = match self.backend.as_deref() {
            None => "No login was saved.".to_owned(),
            Some("vertex") => {
                "Forgot vertex. `gcloud auth application-default revoke` ends gcloud's sign-in too.".to_owned()
            }
            Some(backend) => format!("Forgot {backend}. A key in the environment or in ~/.chime/env still counts."),
        };
        page.paragraph(&message);
    }
}
