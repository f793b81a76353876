//! Runs gcloud to sign in to Google and to get access tokens for Vertex AI.
//!
//! gcloud stores the application default credentials. chime writes no credential or token to disk.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use serde::Deserialize;

use crate::{
    config::{Origin, Settings, VERTEX_LOCATION, VERTEX_PROJECT},
    error::{Code, Error, Result},
    sys::{env, jsonc, process::Process, task_control::TaskControl},
};

const GCLOUD_TIMEOUT: Duration = Duration::from_secs(60);
const BROWSER_SIGN_IN_TIMEOUT: Duration = Duration::from_secs(600);
/// How long an access token is reused. Google's tokens last an hour.
const TOKEN_MAX_AGE: Duration = Duration::from_secs(30 * 60);

/// An access token that is held in memory between calls.
pub(super) struct CachedToken {
    pub value: String,
    fetched_at: Instant,
}

impl CachedToken {
    pub fn fetch(control: TaskControl) -> Result<Self> {
        let value = access_token(control)?;
        Ok(Self { value, fetched_at: Instant::now() })
    }

    pub fn is_fresh(&self) -> bool {
        self.fetched_at.elapsed() < TOKEN_MAX_AGE
    }
}

fn gcloud<'a>(args: &[&str], timeout: Duration, control: TaskControl) -> Process<'a> {
    TaskControl { timeout, ..control }.process("gcloud").args(args)
}

/// Turns a failure to run gcloud into an error that tells the user to install it or to sign in.
fn explain_failure(error: Error) -> Error {
    match error.code {
        Code::MissingProgram => {
            error.with_hint("install it from https://cloud.google.com/sdk/docs/install, or use a key")
        }
        Code::ProgramFailed => Error::new(Code::NoCredential, error.message, "sign in with `chime login`"),
        _ => error,
    }
}

fn access_token(control: TaskControl) -> Result<String> {
    let output = gcloud(&["auth", "application-default", "print-access-token"], GCLOUD_TIMEOUT, control)
        .read_stdout(control.cancel)
        .map_err(explain_failure)?;
    match output.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(token) => Ok(token.to_owned()),
        None => Err(Error::new(Code::NoCredential, "gcloud printed no token", "sign in with `chime login`")),
    }
}

/// Signs in through the browser, unless gcloud already has a working credential. Returns whether the browser was used.
pub fn sign_in(control: TaskControl) -> Result<bool> {
    match access_token(control) {
        Ok(_) => Ok(false),
        Err(error) if error.code == Code::NoCredential => {
            gcloud(&["auth", "application-default", "login"], BROWSER_SIGN_IN_TIMEOUT, control)
                .interactive()
                .read_stdout(control.cancel)
                .map_err(explain_failure)?;
            access_token(control)?;
            Ok(true)
        }
        Err(error) => Err(error),
    }
}

/// Returns the project that Google bills for requests made with the user's credential.
pub fn quota_project(settings: &Settings) -> Option<String> {
    #[derive(Deserialize)]
    struct Credential {
        quota_project_id: Option<String>,
    }

    if let Some(project) = env::text("GOOGLE_CLOUD_QUOTA_PROJECT") {
        return Some(project);
    }
    let credential: Credential = jsonc::read(&credential_path(settings)?).ok().flatten()?;
    credential.quota_project_id
}

/// Returns the path of the application default credentials file.
fn credential_path(settings: &Settings) -> Option<PathBuf> {
    if let Some(path) = env::value("GOOGLE_APPLICATION_CREDENTIALS") {
        return Some(PathBuf::from(path));
    }
    let config_folder = match env::value("CLOUDSDK_CONFIG") {
        Some(folder) => PathBuf::from(folder),
        None => settings.home().ok()?.join(".config/gcloud"),
    };
    Some(config_folder.join("application_default_credentials.json"))
}

/// Returns the project from chime's settings, or else from `GOOGLE_CLOUD_PROJECT`.
pub fn configured_project(settings: &Settings) -> Result<Option<String>> {
    Ok(settings.get(&VERTEX_PROJECT)?.or_else(|| env::text("GOOGLE_CLOUD_PROJECT")))
}

/// Returns the location from chime's settings, or else from the variable that Google's own tools read, or `global`.
pub fn configured_location(settings: &Settings) -> Result<String> {
    let (_, origin) = settings.lookup(&VERTEX_LOCATION.spec())?;
    let chosen = if origin == Origin::Default { None } else { settings.get(&VERTEX_LOCATION)? };
    let location = chosen.or_else(|| env::text("GOOGLE_CLOUD_LOCATION"));
    Ok(location.as_deref().or(VERTEX_LOCATION.default).unwrap_or_default().trim().to_owned())
}

/// Returns the one project that chime, gcloud or the credential names, or else every project that the user can see.
pub fn candidate_projects(settings: &Settings, control: TaskControl) -> Result<Vec<String>> {
    let query = |args: &[&str]| -> Vec<String> {
        let output = gcloud(args, GCLOUD_TIMEOUT, control).read_stdout(control.cancel).unwrap_or_default();
        output.split_whitespace().filter(|word| *word != "(unset)").map(str::to_owned).collect()
    };
    let default_project = configured_project(settings)?
        .or_else(|| query(&["config", "get-value", "project"]).pop())
        .or_else(|| quota_project(settings));
    match default_project {
        Some(project) => Ok(vec![project]),
        None => Ok(query(&["projects", "list", "--format=value(projectId)"])),
    }
}

/// Fails unless `project` is safe to put in a URL's path.
pub fn validate_project(project: &str) -> Result<()> {
    validate_name(project, "project", "-.:")
}

/// Fails unless `location` is safe to put in a URL's host name and path.
pub fn validate_location(location: &str) -> Result<()> {
    validate_name(location, "location", "-")
}

fn validate_name(value: &str, noun: &str, allowed_punctuation: &str) -> Result<()> {
    if value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.chars().all(|c| c.is_ascii_alphanumeric() || allowed_punctuation.contains(c))
    {
        return Ok(());
    }
    Err(Error::new(
        Code::BadSetting,
        format!("`{value}` is not a Google Cloud {noun}"),
        format!("run `chime login --{noun} NAME`"),
    ))
}
