//! Lays out the live region: the work in progress, what is pinned or queued, the editor or a dialog, and the status
//! bar.

use super::{
    dialog::{Dialog, Form},
    editor::Editor,
    input::Key,
    state::{DOUBLE_PRESS, State},
    status_bar,
};
use crate::{
    capability::{Line, Styled, theme_sample},
    config::StatusPosition,
};

/// The most rows of a draft that are shown at once.
const MAX_DRAFT_ROWS: usize = 12;

/// Returns the rows of the live region, which are at most `height`.
pub fn rows(state: &mut State, is_stopping: bool, height: usize, border_width: usize) -> Vec<Line> {
    let mut rows = state.transcript.answer_rows();
    let width = state.transcript.out.width;
    let mut footer = footer_rows(state, height, border_width);
    let room = height.saturating_sub(footer.len());

    match state.dialog.as_ref().filter(|dialog| dialog.takes_keys()) {
        Some(dialog) => {
            // On a very short screen the choices matter more than the editor.
            if room < 6 {
                footer.clear();
            }
            rows = dialog_rows(dialog, state, height - footer.len());
        }
        None => {
            let stop_hint = match (is_stopping, &state.dialog, &state.editor) {
                (true, ..) => "stopping",
                (_, Some(_), _) => "a question waits until you stop typing",
                (_, _, Some(_)) => "Esc stops",
                (_, _, None) => "",
            };
            let queued = state.editor.as_ref().map(Editor::queue_rows).unwrap_or_default();
            let activity = state.transcript.activity_rows(stop_hint);
            if !rows.is_empty() || !state.transcript.out.is_after_gap() {
                rows.push(Line::default());
            }
            rows.extend([activity, state.status.pinned.clone(), queued].concat());
        }
    }
    rows.extend(footer);
    rows.drain(..rows.len().saturating_sub(height));
    rows.into_iter().map(|row| row.truncated(width)).collect()
}

fn dialog_rows(dialog: &Dialog, state: &State, height: usize) -> Vec<Line> {
    let width = state.transcript.out.width;
    let Form::Menu { has_sample, .. } = dialog.form else { return dialog.rows(width, height) };
    let mut rows = Vec::new();
    if has_sample {
        rows.extend([state.looks.banner_rows(width), theme_sample(), vec![Line::default()]].concat());
    }
    let list_height = height.saturating_sub(rows.len()).max(height.min(7));
    rows.extend(dialog.rows(width, list_height));
    rows
}

/// Returns the editor with its borders, its list and the status bar, or nothing if there is no editor.
fn footer_rows(state: &State, height: usize, border_width: usize) -> Vec<Line> {
    let Some(editor) = &state.editor else { return Vec::new() };
    let State { looks, status, .. } = state;
    let width = state.transcript.out.width;
    let draft_height = (height / 3).clamp(1, MAX_DRAFT_ROWS);
    let has_cursor = !state.dialog.as_ref().is_some_and(Dialog::takes_keys);

    let mut rows = Vec::new();
    for row in editor.draft.rows(state.draft_width(), draft_height) {
        let margin = if rows.is_empty() { looks.prompt.clone() } else { " ".repeat(looks.prompt.width()).plain() };
        rows.push(margin + if has_cursor { row } else { row.to_plain().faint() });
    }
    if looks.has_border && height >= 6 {
        let border = "─".repeat(border_width).faint();
        rows.insert(0, border.clone());
        rows.push(border);
    }

    let bar = match &state.idle_press {
        Some(Key::Ctrl('c')) if state.last_key_time.elapsed() < DOUBLE_PRESS => "Press Ctrl-C again to leave".warn(),
        _ => status_bar::render(status, state.chosen_mode.or(status.mode), looks, width),
    };
    rows.extend(editor.list_rows(width, height.saturating_sub(rows.len() + 1)));
    match looks.status_position {
        StatusPosition::Above => rows.insert(0, bar),
        StatusPosition::Below => rows.push(bar),
    }
    rows
}
