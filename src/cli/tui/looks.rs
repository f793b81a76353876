//! The `ui` settings that the screen is drawn with, and the banner.

use std::time::Duration;

use owo_colors::Effect;

use crate::{
    capability::{ColourDepth, Line, Styled, Theme},
    config::{
        Banner, Palette, Settings, StatusItem, StatusLayout, StatusPosition, StatusStyle, UI_BANNER, UI_BELL,
        UI_BELL_AFTER, UI_PROMPT, UI_STATUS_BORDER, UI_STATUS_ITEMS, UI_STATUS_LAYOUT, UI_STATUS_POSITION,
        UI_STATUS_STYLE,
    },
    error::Result,
};

const MAX_PROMPT_WIDTH: usize = 16;
const KEY_HINTS: [(&str, &str); 6] =
    [("/", "commands"), ("@", "files"), ("!", "shell"), ("Ctrl-O", "unfolds"), ("Esc", "stops"), ("/keys", "the rest")];

pub struct Looks {
    pub theme: Theme,
    pub banner: Banner,
    /// The sign before the user's text, with a space after it.
    pub prompt: Line,
    pub status_style: StatusStyle,
    pub status_position: StatusPosition,
    pub status_layout: StatusLayout,
    pub has_border: bool,
    pub status_items: Vec<StatusItem>,
    /// How long after the user's last key the bell may ring, unless it is off.
    pub bell_after: Option<Duration>,
}

impl Looks {
    pub fn load(settings: &Settings, depth: ColourDepth) -> Result<Self> {
        // The terminal has already warned of a theme that cannot be read.
        let palette = settings.palette().unwrap_or_else(|_| Palette::auto());
        Ok(Self {
            theme: Theme::new(&palette, depth),
            banner: settings.get(&UI_BANNER)?,
            prompt: settings
                .get(&UI_PROMPT)?
                .unwrap_or_default()
                .accent()
                .truncated(MAX_PROMPT_WIDTH)
                .with(Effect::Bold)
                + " ",
            status_style: settings.get(&UI_STATUS_STYLE)?,
            status_position: settings.get(&UI_STATUS_POSITION)?,
            status_layout: settings.get(&UI_STATUS_LAYOUT)?,
            has_border: settings.get(&UI_STATUS_BORDER)?,
            status_items: settings.get(&UI_STATUS_ITEMS)?,
            bell_after: settings.get(&UI_BELL)?.then_some(settings.get(&UI_BELL_AFTER)?),
        })
    }

    pub fn banner_rows(&self, width: usize) -> Vec<Line> {
        let name = "chime".accent().with(Effect::Bold) + " " + env!("CARGO_PKG_VERSION").faint();
        match self.banner {
            Banner::None => Vec::new(),
            Banner::Minimal => vec![name],
            Banner::Full => {
                let mut rows = vec![name, Line::default()];
                for (key, meaning) in KEY_HINTS {
                    let hint = key.command() + " " + meaning.faint();
                    match rows.pop().unwrap_or_default() {
                        row if row.width() == 0 => rows.push(hint),
                        row if row.width() + 3 + hint.width() <= width => rows.push(row + " · ".faint() + hint),
                        row => rows.extend([row, hint]),
                    }
                }
                rows
            }
        }
    }
}
