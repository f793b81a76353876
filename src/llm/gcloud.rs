//! Google's application default credentials. gcloud keeps them, and chime stores nothing of them.

use std::{path::PathBuf, time::Duration};

use serde::Deserialize;

use crate::{
    config::{Settings, VERTEX_PROJECT},
    error::{Code, Error, Result},
    sys::{env, jsonc, process::Process, task_control::TaskControl},
};

const TIMEOUT: Duration = Duration::from_secs(60);
const BROWSER_TIMEOUT: Duration = Duration::from_secs(600);

fn gcloud<'a>(words: &[&str], timeout: Duration, work: TaskControl) -> Process<'a> {
    TaskControl { timeout, ..work }.program("gcloud").args(words)
}

fn explained(error: Error) -> Error {
    match error.code {
        Code::MissingProgram => {
            error.with_hint("install it from https://cloud.google.com/sdk/docs/install, or use a key")
        }
        Code::ProgramFailed => Error::new(Code::NoCredential, error.message, "sign in with `chime login`"),
        _ => error,
    }
}

pub fn access_token(work: TaskControl) -> Result<String> {
    let said = gcloud(&["auth", "application-default", "print-access-token"], TIMEOUT, work).text(work.cancel);
    let said = said.map_err(explained)?;
    let token = said.lines().map(str::trim).rfind(|line| !line.is_empty()).map(str::to_owned);
    token.ok_or_else(|| Error::new(Code::NoCredential, "gcloud printed no token", "sign in with `chime login`"))
}

/// Reuses a credential that works. Gives whether it had to open the browser.
pub fn sign_in(work: TaskControl) -> Result<bool> {
    match access_token(work) {
        Err(error) if error.code == Code::NoCredential => {
            gcloud(&["auth", "application-default", "login"], BROWSER_TIMEOUT, work)
                .interactive()
                .text(work.cancel)
                .map_err(explained)?;
            access_token(work).map(|_| true)
        }
        result => result.map(|_| false),
    }
}

/// The project that is billed for the use of a person's credential.
pub fn quota_project(settings: &Settings) -> Option<String> {
    #[derive(Deserialize)]
    struct Credential {
        quota_project_id: Option<String>,
    }
    let folder = || {
        env::value("CLOUDSDK_CONFIG").map(PathBuf::from).or_else(|| Some(settings.home().ok()?.join(".config/gcloud")))
    };
    let file = env::value("GOOGLE_APPLICATION_CREDENTIALS").map(PathBuf::from);
    let file = file.or_else(|| Some(folder()?.join("application_default_credentials.json")));
    env::text("GOOGLE_CLOUD_QUOTA_PROJECT").or_else(|| jsonc::read::<Credential>(&file?).ok()??.quota_project_id)
}

pub fn configured_project(settings: &Settings) -> Result<Option<String>> {
    Ok(settings.get(&VERTEX_PROJECT)?.or_else(|| env::text("GOOGLE_CLOUD_PROJECT")))
}

/// The one that chime, gcloud or the credential names, or else all that the person can see.
pub fn projects(settings: &Settings, work: TaskControl) -> Result<Vec<String>> {
    let ask = |words: &[&str]| -> Vec<String> {
        let said = gcloud(words, TIMEOUT, work).text(work.cancel).unwrap_or_default();
        said.split_whitespace().filter(|word| *word != "(unset)").map(str::to_owned).collect()
    };
    let named = configured_project(settings)?.or_else(|| ask(&["config", "get-value", "project"]).pop());
    let named = named.or_else(|| quota_project(settings));
    Ok(named.map_or_else(|| ask(&["projects", "list", "--format=value(projectId)"]), |project| vec![project]))
}

/// A project or a location becomes a part of a host name and of a path.
pub fn require_plain(value: &str, noun: &str) -> Result<()> {
    let extra = if noun == "project" { "-.:" } else { "-" };
    if value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
    {
        return Ok(());
    }
    Err(Error::new(
        Code::BadSetting,
        format!("`{value}` is not a Google Cloud {noun}"),
        format!("run `chime login --{noun} NAME`"),
    ))
}
