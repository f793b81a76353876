//! Converts an HTML table to a Markdown table, keeping each cell in its column.
//!
//! htmd's own table handler drops row headers and ignores `rowspan` and `colspan`.

use htmd::{
    element_handler::{Context, Element, HandlerResult, Handlers},
    node::Node,
};

use super::{dom::collapse_whitespace, visibility::Visibility};

/// The limit on `rowspan` and `colspan`. Pages use larger values only to mean "all the rest".
const MAX_SPAN: usize = 100;
/// Tags that show, when a cell contains one, that the table lays out the page and holds no data.
const LAYOUT_TAGS: &[&str] = &["table", "pre", "h1", "h2", "h3"];

/// Converts a `<table>`. A layout table, or a single column with no header, becomes one block for each cell.
pub fn to_markdown(handlers: &dyn Handlers, element: &Element, visibility: &Visibility) -> Option<HandlerResult> {
    let children = |node, tags| visible_children(node, tags, visibility);
    let table = element.node;
    let rows: Vec<Vec<Node>> = children(table.clone(), &["thead", "tbody", "tfoot"])
        .flat_map(|group| children(group, &["tr"]))
        .map(|row| children(row, &["th", "td"]).collect())
        .collect();
    let content = |cell: &Node| {
        handlers.walk_children_content(cell, Context { literal: element.context.literal, ..Context::BLOCK })
    };

    let is_layout_tag = |node: &Node| node.tag_name().is_some_and(|tag| LAYOUT_TAGS.contains(&tag));
    let is_layout = rows.iter().flatten().any(|cell| cell.find(is_layout_tag).is_some());
    let has_header = rows.first().is_some_and(|row| row.iter().all(|cell| cell.tag_name() == Some("th")));
    let is_single_column = rows.iter().all(|row| row.len() < 2);

    let mut blocks: Vec<String> = children(table.clone(), &["caption"]).map(|caption| content(&caption)).collect();
    if is_layout || (is_single_column && !has_header) {
        blocks.extend(rows.iter().flatten().map(content));
    } else {
        let grid = build_grid(&rows, |cell| collapse_whitespace(&content(cell)).replace('|', "\\|"));
        blocks.push(render_grid(grid, has_header));
    }
    let blocks: Vec<&str> =
        blocks.iter().map(|block| block.trim_matches('\n')).filter(|block| !block.is_empty()).collect();
    Some(format!("\n\n{}\n\n", blocks.join("\n\n")).into())
}

fn visible_children<'a>(
    node: Node<'a>,
    tags: &'a [&str],
    visibility: &'a Visibility,
) -> impl Iterator<Item = Node<'a>> {
    let all = std::iter::successors(node.first_child(), Node::next_sibling);
    all.filter(|child| child.tag_name().is_some_and(|tag| tags.contains(&tag)) && !visibility.is_hidden(child))
}

/// Places each cell's text in a grid, in which `None` is a free position. A cell that spans rows is repeated in each
/// row, and a cell that spans columns appears only in the first.
fn build_grid(rows: &[Vec<Node>], cell_text: impl Fn(&Node) -> String) -> Vec<Vec<Option<String>>> {
    let mut grid = vec![Vec::new(); rows.len()];
    for (first_row, cells) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in cells {
            column += grid[first_row].iter().skip(column).take_while(|taken: &&Option<String>| taken.is_some()).count();
            let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN);
            let text = cell_text(cell);
            let end = column + span("colspan");
            for row in grid[first_row..].iter_mut().take(span("rowspan")) {
                row.resize(row.len().max(end), None);
                row[column..end].fill(Some(String::new()));
                row[column] = Some(text.clone());
            }
            column = end;
        }
    }
    grid
}

/// Renders a grid as a Markdown table, without trailing empty columns. Markdown needs a header row, so a table that
/// has none gets an empty one.
fn render_grid(mut grid: Vec<Vec<Option<String>>>, has_header: bool) -> String {
    let has_text = |cell: &Option<String>| cell.as_ref().is_some_and(|text| !text.is_empty());
    let Some(last_column) = grid.iter().filter_map(|row| row.iter().rposition(has_text)).max() else {
        return String::new();
    };
    let width = last_column + 1;
    if !has_header {
        grid.insert(0, Vec::new());
    }
    grid.insert(1, vec![Some("-".to_owned()); width]);

    let mut lines = Vec::new();
    for row in &grid {
        let cells: Vec<&str> =
            (0..width).map(|column| row.get(column).and_then(Option::as_deref).unwrap_or_default()).collect();
        lines.push(format!("| {} |", cells.join(" | ")));
    }
    lines.join("\n")
}
