//! An HTML table as a Markdown one, with each cell in its column. htmd's own drops row headers and ignores spans.

use htmd::{
    element_handler::{Context, Element, HandlerResult, Handlers},
    node::Node,
};

use super::html::{is_hidden, squeezed};

/// A span past this only means "all".
const MAX_SPAN: usize = 100;
/// A cell with one of these is a part of the page's layout, and no datum.
const LAYOUT_SIGNS: &[&str] = &["table", "pre", "h1", "h2", "h3"];

fn children<'a>(node: &Node<'a>, tags: &'a [&str]) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let all = std::iter::successors(node.first_child(), Node::next_sibling);
    all.filter(|child| child.tag_name().is_some_and(|tag| tags.contains(&tag)) && !is_hidden(child))
}

pub fn to_markdown(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let table = element.node;
    let rows = children(table, &["thead", "tbody", "tfoot"]).flat_map(|part| children(&part, &["tr"]));
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(children(&row, &["th", "td"]))));
    let content = |cell: &Node| {
        handlers.walk_children_content(cell, Context { literal: element.context.literal, ..Context::BLOCK })
    };
    let mut blocks = Vec::from_iter(children(table, &["caption"]).map(|caption| content(&caption)));
    let is_sign = |node: &Node| node.tag_name().is_some_and(|tag| LAYOUT_SIGNS.contains(&tag));
    let has_header = rows.first().is_some_and(|row| row.iter().all(|cell| cell.tag_name() == Some("th")));
    if rows.iter().flatten().any(|cell| cell.find(is_sign).is_some())
        || !has_header && rows.iter().all(|row| row.len() < 2)
    {
        blocks.extend(rows.iter().flatten().map(content));
    } else {
        blocks.push(lines(grid(&rows, |cell| squeezed(&content(cell)).replace('|', "\\|")), has_header));
    }
    let blocks = Vec::from_iter(blocks.iter().map(|block| block.trim_matches('\n')).filter(|block| !block.is_empty()));
    Some(format!("\n\n{}\n\n", blocks.join("\n\n")).into())
}

/// A cell that spans rows is in each of them, and one that spans columns in the first.
fn grid(rows: &[Vec<Node>], text: impl Fn(&Node) -> String) -> Vec<Vec<Option<String>>> {
    let mut grid = vec![Vec::new(); rows.len()];
    for (first_row, cells) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in cells {
            column += grid[first_row].iter().skip(column).take_while(|taken: &&Option<String>| taken.is_some()).count();
            let span = |name| cell.attr(name).and_then(|span| span.trim().parse().ok()).unwrap_or(1).clamp(1, MAX_SPAN);
            let (text, end) = (text(cell), column + span("colspan"));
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

fn lines(mut grid: Vec<Vec<Option<String>>>, has_header: bool) -> String {
    let filled =
        |row: &Vec<Option<String>>| row.iter().rposition(|cell| cell.as_ref().is_some_and(|it| !it.is_empty()));
    let Some(width) = grid.iter().filter_map(filled).max().map(|last| last + 1) else { return String::new() };
    if !has_header {
        grid.insert(0, Vec::new());
    }
    grid.insert(1, vec![Some("-".to_owned()); width]);
    let line = |row: &Vec<Option<String>>| {
        let cells = (0..width).map(|column| row.get(column).and_then(Option::as_deref).unwrap_or_default());
        format!("| {} |", Vec::from_iter(cells).join(" | "))
    };
    Vec::from_iter(grid.iter().map(line)).join("\n")
}
