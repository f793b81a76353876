//! Draws the status bar in the user's style, with as many of its items as fit.

use owo_colors::Effect;

use super::looks::Looks;
use crate::{
    capability::{Line, Mode, Status, Styled, TextRole},
    config::{StatusItem, StatusLayout, StatusStyle},
    llm::spend::Usd,
    sys::paths,
};

/// The percentage of the context from which it is shown as a warning.
const FULL_CONTEXT_PERCENT: u64 = 70;
const MAX_ITEM_WIDTH: usize = 36;
/// The colours that the segments of `powerline` and `rounded` take in turn.
const SEGMENT_ROLES: [TextRole; 4] = [TextRole::Function, TextRole::Keyword, TextRole::Command, TextRole::String];
// These three characters are a Nerd Font's.
const ARROW: &str = "\u{e0b0}";
const LEFT_CAP: &str = "\u{e0b6}";
const RIGHT_CAP: &str = "\u{e0b4}";

/// An item's text, and its role if it is to stand out.
type Segment = (String, Option<TextRole>);

/// `mode` takes the place of the status's own, because Shift-Tab shows its choice before that is in force.
pub fn render(status: &Status, mode: Option<Mode>, looks: &Looks, width: usize) -> Line {
    let mut segments: Vec<Segment> =
        looks.status_items.iter().filter_map(|item| segment(*item, status, mode)).collect();
    let mut bar = join(&segments, looks.status_style);
    while bar.width() > width && segments.len() > 1 {
        segments.pop();
        bar = join(&segments, looks.status_style);
    }
    let gap = width.saturating_sub(bar.width());
    let indent = match looks.status_layout {
        StatusLayout::Left => 0,
        StatusLayout::Middle => gap / 2,
        StatusLayout::Right => gap,
    };
    " ".repeat(indent).plain() + bar
}

fn segment(item: StatusItem, status: &Status, mode: Option<Mode>) -> Option<Segment> {
    let plain = |text: String| Some((text, None));
    let (text, role) = match item {
        StatusItem::Mode => mode.map(|mode| (mode.to_string(), Some(mode_role(mode)))),
        StatusItem::Folder => plain(paths::file_name(&status.folder)),
        StatusItem::Branch => plain(status.branch.clone()?),
        StatusItem::Model => plain(status.model.clone()),
        StatusItem::Effort => plain(format!("effort {}", status.effort.as_ref()?)),
        StatusItem::Cost => plain(Usd::from_dollars(status.cost_usd).to_string()),
        StatusItem::Context => {
            let percent = status.context_tokens.saturating_mul(100).checked_div(status.context_window)?;
            Some((format!("{percent}% context"), (percent >= FULL_CONTEXT_PERCENT).then_some(TextRole::Warning)))
        }
        StatusItem::Index => status.is_indexed.then(|| ("indexed".to_owned(), None)),
        StatusItem::Mcp => (status.mcp_servers > 0).then(|| (format!("{} mcp", status.mcp_servers), None)),
        StatusItem::Todo => plain(status.todo.clone()?),
        StatusItem::Jobs => Some((status.jobs.clone()?, Some(TextRole::Warning))),
    }?;
    (!text.is_empty()).then(|| (text.plain().truncated(MAX_ITEM_WIDTH).to_plain(), role))
}

fn mode_role(mode: Mode) -> TextRole {
    match mode {
        Mode::Build => TextRole::Good,
        Mode::Plan => TextRole::Accent,
        Mode::Ask => TextRole::Warning,
        Mode::Yolo => TextRole::Bad,
    }
}

fn join(segments: &[Segment], style: StatusStyle) -> Line {
    let colour_of = |index: usize| Some(segments.get(index)?.1.unwrap_or(SEGMENT_ROLES[index % SEGMENT_ROLES.len()]));
    let mut bar = Line::default();
    for (index, (text, role)) in segments.iter().enumerate() {
        let colour = colour_of(index).unwrap_or_default();
        let is_last = index + 1 == segments.len();
        bar = bar
            + match style {
                StatusStyle::Minimal => {
                    text.styled(role.unwrap_or(TextRole::Faint)) + if is_last { "" } else { " · " }.faint()
                }
                StatusStyle::Rounded => {
                    let pill =
                        LEFT_CAP.styled(colour) + text.styled(colour).with(Effect::Reversed) + RIGHT_CAP.styled(colour);
                    pill + if is_last { "" } else { " " }
                }
                StatusStyle::Powerline => {
                    let next = colour_of(index + 1).and_then(TextRole::colour_key);
                    let arrow = next.into_iter().fold(ARROW.styled(colour), Line::on);
                    format!(" {text} ").styled(colour).with(Effect::Reversed) + arrow
                }
            };
    }
    bar
}
