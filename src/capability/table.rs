//! Lays out a table. One that is too wide has its longest columns wrapped.

use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};

use super::{Line, OutputOptions, Theme};

const COLUMN_GAP: usize = 2;
/// One endless cell must not make every row as long.
const MAX_PADDING: usize = 200;
const WRAPPING_ROOM: usize = 16;

/// The first row is the header.
pub fn write<const N: usize>(rows: &[[Line; N]], medium: OutputOptions, out: &mut String) {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0).min(MAX_PADDING));
    let needed = widths.iter().sum::<usize>() + COLUMN_GAP * (N - 1);
    match medium.width.filter(|width| needed > usize::from(*width)) {
        Some(width) => out.extend([&wrapped(rows, &widths, width, medium.theme), "\n"]),
        None => rows.iter().for_each(|row| {
            for (cell, width) in row.iter().zip(widths) {
                cell.paint(medium.theme, out);
                out.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + COLUMN_GAP));
            }
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        }),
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
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, if at + 1 < N { COLUMN_GAP as u16 } else { 0 }));
        if kept_whole.contains(&at) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// The narrowest columns stay whole for as long as the others keep room to wrap in.
fn whole_columns(widths: &[usize], first: Option<usize>, mut room: usize) -> Vec<usize> {
    let mut columns: Vec<usize> = (0..widths.len()).collect();
    columns.sort_by_key(|at| (Some(*at) != first, widths[*at]));
    let mut others = widths.len();
    let fits = |at: &usize| {
        others -= 1;
        let left = room.checked_sub(widths[*at] + COLUMN_GAP);
        room = left.unwrap_or(0);
        left.is_some_and(|left| Some(*at) == first || left >= others * WRAPPING_ROOM)
    };
    columns.into_iter().take_while(fits).collect()
}
