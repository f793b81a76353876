//! Tests the screen of `chime chat`, `chime code` and `chime setup` through a pseudo-terminal.

mod blocks;
mod consent;
mod editor;
mod looks;
pub mod pty;
mod robustness;
mod sessions;
mod setup;

use serde_json::Value;

use crate::{
    chat::fake::Fake,
    code::fixtures::{Call, shell},
};

/// Returns a command that runs until the test creates `~/go`.
fn wait_for_go() -> Call {
    shell("echo waiting; until test -e ~/go; do sleep 0.02; done")
}

/// Returns the text of the last part of the latest request's last message.
fn last_text(fake: &Fake) -> String {
    let last = |list: &Value| list.as_array().unwrap().last().unwrap().clone();
    last(&last(&fake.last().body["messages"])["content"])["text"].as_str().unwrap().to_owned()
}
