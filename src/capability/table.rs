//! Lays out a table, and wraps its widest columns if it does not fit the terminal.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};

use super::{Line, OutputOptions, Theme};

const COLUMN_GAP: usize = 2;
/// The most that a cell is padded to, so that one very long cell does not make every row as long.
const MAX_PADDING: usize = 200;
/// The least width that is left to a column that has to wrap.
const WRAPPING_ROOM: usize = 16;

/// Appends the table to `out`. The first row is the header.
pub fn write(rows: &[Vec<Line>], options: OutputOptions, out: &mut String) {
    let widths = column_widths(rows);
    let needed = total_width(&widths);
    match options.width.filter(|width| needed > usize::from(*width)) {
        Some(width) => out.extend([&wrapped(rows, &widths, width, options.theme.as_ref()), "\n"]),
        None => {
            for row in rows {
                for (cell, width) in row.iter().zip(&widths) {
                    cell.paint(options.theme.as_ref(), out);
                    out.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + COLUMN_GAP));
                }
                out.truncate(out.trim_end_matches(' ').len());
                out.push('\n');
            }
        }
    }
}

/// Removes those of the `optional` columns that are empty, and then others of them, in order, until the table fits.
pub fn drop_columns(rows: &mut [Vec<Line>], optional: &[&str], options: OutputOptions) {
    let remove_if = |rows: &mut [Vec<Line>], header: &str, applies: &dyn Fn(&[Vec<Line>], usize) -> bool| {
        if let Some(column) = column_named(rows, header).filter(|column| applies(rows, *column)) {
            for row in rows {
                row.remove(column);
            }
        }
    };
    for header in optional {
        remove_if(rows, header, &|rows, column| rows[1..].iter().all(|row| row[column].width() == 0));
    }
    for header in optional {
        remove_if(rows, header, &|rows, _| {
            options.width.is_some_and(|width| total_width(&column_widths(rows)) > width.into())
        });
    }
}

fn column_named(rows: &[Vec<Line>], name: &str) -> Option<usize> {
    rows[0].iter().position(|header| header.to_plain() == name)
}

fn column_widths(rows: &[Vec<Line>]) -> Vec<usize> {
    let width_of = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_PADDING);
    (0..rows[0].len()).map(width_of).collect()
}

fn total_width(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + COLUMN_GAP * (widths.len() - 1)
}

fn wrapped(rows: &[Vec<Line>], widths: &[usize], width: u16, theme: Option<&Theme>) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .force_no_tty()
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| cell.painted(theme))));
    // People copy ids and the names of projects, so that column is not wrapped, unless a name would fill the line.
    let name_column = column_named(rows, "PROJECT").filter(|column| widths[*column] <= usize::from(width / 2));
    let id_column = column_named(rows, "ID").or(name_column);
    let kept_whole = whole_columns(widths, id_column, width.into());
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, if index + 1 < widths.len() { COLUMN_GAP as u16 } else { 0 }));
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
