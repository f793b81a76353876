//! The settings for how chime looks on a terminal.

use std::time::Duration;

use serde::Deserialize;

use super::{AUTO_THEME, Palette, Parser, Setting, Settings, ThemeEntry};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Banner {
    Full,
    Minimal,
    None,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StatusStyle {
    Minimal,
    Powerline,
    Rounded,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StatusPosition {
    Below,
    Above,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StatusLayout {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StatusItem {
    Mode,
    Folder,
    Branch,
    Model,
    Effort,
    Cost,
    Context,
    Index,
    Mcp,
    Todo,
    Jobs,
}

pub const UI_PLAIN: Setting<bool> = Setting {
    key: "ui.plain",
    variable: "CHIME_UI_PLAIN",
    default: Some("off"),
    parser: Parser::SWITCH,
    about: "Whether conversations print plain lines, with no live region, as a screen reader needs",
};
pub const UI_THEME: Setting<String> = Setting {
    key: "ui.theme",
    variable: "CHIME_UI_THEME",
    default: Some(AUTO_THEME),
    parser: Parser::THEME,
    about: "The colours of all output; see `chime themes list`",
};
pub const UI_BANNER: Setting<Banner> = Setting {
    key: "ui.banner",
    variable: "CHIME_UI_BANNER",
    default: Some("full"),
    parser: Parser::choice(&["full", "minimal", "none"]),
    about: "What a conversation shows as it starts: `full`, `minimal` or `none`",
};
pub const UI_PROMPT: Setting<Option<String>> = Setting {
    key: "ui.prompt",
    variable: "CHIME_UI_PROMPT",
    default: Some("›"),
    parser: Parser::TEXT,
    about: "The sign before what you type",
};
pub const UI_STATUS_STYLE: Setting<StatusStyle> = Setting {
    key: "ui.status.style",
    variable: "CHIME_UI_STATUS_STYLE",
    default: Some("minimal"),
    parser: Parser::choice(&["minimal", "powerline", "rounded"]),
    about: "The status bar's style: `minimal`, or with a Nerd Font `powerline` or `rounded`",
};
pub const UI_STATUS_POSITION: Setting<StatusPosition> = Setting {
    key: "ui.status.position",
    variable: "CHIME_UI_STATUS_POSITION",
    default: Some("below"),
    parser: Parser::choice(&["below", "above"]),
    about: "Whether the status bar is `below` or `above` the editor",
};
pub const UI_STATUS_LAYOUT: Setting<StatusLayout> = Setting {
    key: "ui.status.layout",
    variable: "CHIME_UI_STATUS_LAYOUT",
    default: Some("left"),
    parser: Parser::choice(&["left", "middle", "right"]),
    about: "Where the status bar sits in its row: `left`, `middle` or `right`",
};
pub const UI_STATUS_BORDER: Setting<bool> = Setting {
    key: "ui.status.border",
    variable: "CHIME_UI_STATUS_BORDER",
    default: Some("on"),
    parser: Parser::SWITCH,
    about: "Whether lines set the editor apart from the status bar and the output",
};
pub const UI_STATUS_ITEMS: Setting<Vec<StatusItem>> = Setting {
    key: "ui.status.items",
    variable: "CHIME_UI_STATUS_ITEMS",
    default: Some("mode, model, cost, context, jobs, todo, branch, folder, effort, index, mcp"),
    parser: Parser::choices(&[
        "mode", "folder", "branch", "model", "effort", "cost", "context", "index", "mcp", "todo", "jobs",
    ]),
    about: "What the status bar shows, in order; the last are left out first when it is narrow",
};
pub const UI_BELL: Setting<bool> = Setting {
    key: "ui.bell",
    variable: "CHIME_UI_BELL",
    default: Some("on"),
    parser: Parser::SWITCH,
    about: "Whether the bell rings for a question, and at the end of a long turn",
};
pub const UI_BELL_AFTER: Setting<Duration> = Setting {
    key: "ui.bellAfter",
    variable: "CHIME_UI_BELL_AFTER",
    default: Some("15s"),
    parser: Parser::DURATION,
    about: "How long after your last key the bell may ring",
};

impl Settings {
    /// Returns the colours of the theme that `ui.theme` names.
    pub fn palette(&self) -> Result<Palette> {
        match self.get(&UI_THEME)?.as_str() {
            AUTO_THEME => Ok(Palette::auto()),
            name => ThemeEntry::named(name, self)?.read(),
        }
    }
}
