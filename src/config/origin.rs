//! Says where a setting's value comes from.

use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::words::display_as_json;

/// Where a setting's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Env,
    Config,
    Default,
}
display_as_json!(Origin);
