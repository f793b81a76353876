//! Reads and writes `dashboard.json`, which holds the user's theme and their arrangement of the widgets.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::widgets::{Preset, WIDGETS, Widget};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    sys::{jsonc, store::LockedFile},
};

const FILE_NAME: &str = "dashboard.json";
const MAX_SPAN: u8 = 4;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// Where the user has put one widget.
#[derive(Clone, Serialize, Deserialize)]
pub struct Placement {
    pub id: String,
    pub columns: u8,
    pub rows: u8,
    #[serde(default)]
    pub pinned: bool,
    #[serde(default)]
    pub hidden: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub theme: Theme,
    /// The widgets that the user has arranged, in their order.
    widgets: Vec<Placement>,
    #[serde(flatten)]
    unknown_fields: Map<String, Value>,
}

/// What the page sends when the user changes something.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Theme(Theme),
    /// All the widgets of one preset in their order, with the id of the one that was changed.
    Widgets {
        placements: Vec<Placement>,
        changed: String,
    },
    /// The name of a preset to put back as it was.
    Reset(String),
}

impl Layout {
    pub fn read(cx: &Context) -> Result<Self> {
        Ok(jsonc::read(&cx.settings.data_path(FILE_NAME)?)?.unwrap_or_default())
    }

    pub fn save(change: Change, cx: &Context) -> Result<()> {
        let file = LockedFile::acquire(&cx.settings.data_path(FILE_NAME)?, cx.cancel)?;
        let mut layout = Self::read(cx)?;
        match change {
            Change::Theme(theme) => layout.theme = theme,
            Change::Widgets { mut placements, changed } => {
                if placements.len() > WIDGETS.len() || placements.iter().any(|placement| find(&placement.id).is_none())
                {
                    return Err(Error::new(Code::Usage, "the layout names an unknown widget", "reload the page"));
                }
                // Another tab may have changed the other widgets since this one was drawn.
                for placement in placements.iter_mut().filter(|placement| placement.id != changed) {
                    if let Some(saved) = layout.widgets.iter().find(|saved| saved.id == placement.id) {
                        placement.clone_from(saved);
                    }
                }
                layout.widgets.retain(|old| placements.iter().all(|new| new.id != old.id));
                layout.widgets.extend(placements);
            }
            Change::Reset(preset) => {
                layout.widgets.retain(|old| find(&old.id).is_none_or(|widget| widget.preset.to_string() != preset));
            }
        }
        file.write(format!("{:#}\n", json!(layout)).as_bytes())
    }

    /// Returns a preset's widgets with their places: the pinned first, and any that the user has not placed last.
    pub fn arrange(&self, preset: Preset) -> Vec<(&'static Widget, Placement)> {
        let position = |widget: &Widget| self.widgets.iter().position(|placement| placement.id == widget.id);
        let place = |widget: &'static Widget| {
            let saved = position(widget).map(|index| &self.widgets[index]);
            let (columns, rows) = saved.map_or(widget.size, |saved| (saved.columns, saved.rows));
            let placement = Placement {
                id: widget.id.to_owned(),
                columns: columns.clamp(1, MAX_SPAN),
                rows: rows.clamp(1, MAX_SPAN),
                pinned: saved.is_some_and(|saved| saved.pinned),
                hidden: saved.is_some_and(|saved| saved.hidden),
            };
            (widget, placement)
        };
        let mut placed: Vec<_> = WIDGETS.iter().filter(|widget| widget.preset == preset).map(place).collect();
        placed.sort_by_key(|(widget, placement)| (!placement.pinned, position(widget).unwrap_or(usize::MAX)));
        placed
    }
}

fn find(id: &str) -> Option<&'static Widget> {
    WIDGETS.iter().find(|widget| widget.id == id)
}
