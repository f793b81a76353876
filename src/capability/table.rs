//! Lays out a table, and wraps its widest columns if it does not fit the terminal.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};

use super::{Line, OutputOptions, Theme};

const COLUMN_GAP: usize = 2;
/// The most that a cell is padded to, so that one very long cell does not make every row as long.
const MAX_PADDING: usize = 200;
/// The least width that is left to a column that has to wrap.
const WRAPPING_ROOM: usize = 16;

/// Appends the table to `out`. The first row is the header.
pub fn write<const N: usize>(rows: &[[Line; N]], options: OutputOptions, out: &mut String) {
    let widths: [usize; N] =
        std::array::from_fn(|index| rows.iter().map(|row| row[index].width()).max().unwrap_or(0).min(MAX_PADDING));
    let needed = widths.iter().sum::<usize>() + COLUMN_GAP * (N - 1);
    match options.width.filter(|width| needed > usize::from(*width)) {
        Some(width) => out.extend([&wrapped(rows, &widths, width, options.theme), "\n"]),
        None => {
            for row in rows {
                for (cell, width) in row.iter().zip(widths) {
                    cell.paint(options.theme, out);
                    out.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + COLUMN_GAP));
                }
                out.truncate(out.trim_end_matches(' ').len());
                out.push('\n');
            }
        }
    }
}

fn wrapped<const N: usize>(rows: &[[Line; N]], widths: &[usize], width: u16, theme: Option<&Theme>) -> String {
    let painted = |cell: &Line| {
        let mut text = String::new();
        cell.paint(theme, &mut text);
        text
    };
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .force_no_tty()
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width);
    table.add_rows(rows.iter().map(|row| row.each_ref().map(painted)));
    // People copy ids, so that column is never wrapped.
    let id_column = rows[0].iter().position(|header| header.clone().into_plain() == "ID");
    let kept_whole = whole_columns(widths, id_column, width.into());
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, if index + 1 < N { COLUMN_GAP as u16 } else { 0 }));
        if kept_whole.contains(&index) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// Returns the columns that are not wrapped: `first`, and then the narrowest ones while the rest keep room to wrap in.
fn whole_columns(widths: &[usize], first: Option<usize>, mut room: usize) -> Vec<usize> {
    let mut columns: Vec<usize> = (0..widths.len()).collect();
    columns.sort_by_key(|index| (Some(*index) != first, widths[*index]));

    let mut whole = Vec::new();
    for column in columns {
        let Some(room_left) = room.checked_sub(widths[column] + COLUMN_GAP) else { break };
        let columns_left = widths.len() - whole.len() - 1;
        if Some(column) != first && room_left < columns_left * WRAPPING_ROOM {
            break;
        }
        room = room_left;
        whole.push(column);
    }
    whole
}
