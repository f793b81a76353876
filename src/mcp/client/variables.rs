//! Expands the `${NAME}` references in a server's definition.

use crate::{config::extensions::PACKAGE_VARIABLES, error::Result};

/// The variables whose values are never treated as secrets.
const NON_SECRET_VARIABLES: [&str; 6] = ["HOME", "PATH", "PWD", "TMPDIR", "USER", "LOGNAME"];
/// The names that editors and Claude Code have for the project's folder.
pub const PROJECT_FOLDER: [&str; 3] = ["workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"];
const OTHER_BUILT_IN: [&str; 3] = ["workspaceFolderBasename", "userHome", "pathSeparator"];

/// Returns whether chime gives this variable its value, and not the environment.
pub fn is_built_in(name: &str) -> bool {
    PROJECT_FOLDER.contains(&name) || PACKAGE_VARIABLES.contains(&name) || OTHER_BUILT_IN.contains(&name)
}

pub fn may_be_secret(name: &str) -> bool {
    !NON_SECRET_VARIABLES.contains(&name) && !is_built_in(name)
}

/// Expands `${NAME}`, `${NAME:-default}` and `${env:NAME}`, and leaves any other `$` as it is. `value_of` is called
/// with each name and its default.
pub fn expand(text: &str, mut value_of: impl FnMut(&str, Option<&str>) -> Result<String>) -> Result<String> {
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, after_opening)) = rest.split_once("${")
        && let Some((reference, after)) = after_opening.split_once('}')
    {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        let name = if name == "/" { "pathSeparator" } else { name.strip_prefix("env:").unwrap_or(name) };

        expanded += before;
        if is_variable_name(name) {
            expanded += &value_of(name, default)?;
        } else {
            expanded += &format!("${{{reference}}}");
        }
        rest = after;
    }
    Ok(expanded + rest)
}

/// Returns the names of the variables that `text` refers to, in order.
pub fn referenced_in(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    // Expansion fails only if the callback does, and this one cannot.
    let _ = expand(text, |name, _| {
        names.push(name.to_owned());
        Ok(String::new())
    });
    names
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
