//! A list with one highlighted item, which typing narrows. Menus, completions and the history's search all use it.

use super::input::Key;
use crate::capability::{Line, MenuItem, Styled};

const PAGE: usize = 8;

pub struct Picker {
    items: Vec<MenuItem>,
    filter: String,
    /// The indices of the items that match the filter.
    matches: Vec<usize>,
    /// The highlighted item's place in `matches`.
    position: usize,
}

impl Picker {
    pub fn new(items: Vec<MenuItem>, selected: usize) -> Self {
        Self { matches: (0..items.len()).collect(), items, filter: String::new(), position: selected }
    }

    /// Returns the highlighted item with its index, unless nothing matches.
    pub fn selected(&self) -> Option<(usize, &MenuItem)> {
        self.matches.get(self.position).map(|index| (*index, &self.items[*index]))
    }

    /// Moves the highlight or changes the filter, and ignores any other key.
    pub fn press(&mut self, key: &Key) {
        let count = self.matches.len().max(1);
        match key {
            Key::Up | Key::ShiftTab => self.position = (self.position + count - 1) % count,
            Key::Down | Key::Tab | Key::Ctrl('r') => self.position = (self.position + 1) % count,
            Key::PageUp => self.position = self.position.saturating_sub(PAGE),
            Key::PageDown => self.position = (self.position + PAGE).min(count - 1),
            Key::Home => self.position = 0,
            Key::End => self.position = count - 1,
            Key::Char(c) => self.set_filter(format!("{}{c}", self.filter)),
            Key::Paste(text) => self.set_filter(format!("{}{}", self.filter, text.trim())),
            Key::Backspace => {
                self.set_filter(self.filter.chars().take(self.filter.chars().count().saturating_sub(1)).collect())
            }
            Key::Ctrl('u' | 'w') => self.set_filter(String::new()),
            _ => {}
        }
    }

    /// Keeps the items that hold `filter`, with those first whose label holds it.
    fn set_filter(&mut self, filter: String) {
        let wanted = filter.to_lowercase();
        let holds = |text: &str| text.to_lowercase().contains(&wanted);
        let (mut in_label, others): (Vec<usize>, Vec<usize>) =
            (0..self.items.len()).partition(|index| holds(&self.items[*index].label));
        in_label.extend(others.into_iter().filter(|index| holds(&self.items[*index].detail)));
        self.matches = in_label;
        self.filter = filter;
        self.position = 0;
    }

    /// Returns the title with the filter, the rows of the list, and a line about the keys.
    pub fn rows_with_title(&self, title: &str, width: usize, height: usize) -> Vec<Line> {
        let mut rows = (title.strong() + " " + self.filter.accent()).wrapped(width);
        rows.extend(self.rows(width, height.saturating_sub(rows.len() + 1)));
        rows.push("  ↑↓ move · type to filter · Enter chooses · Esc leaves".faint());
        rows
    }

    /// Returns at most `height` rows around the highlighted item.
    pub fn rows(&self, width: usize, height: usize) -> Vec<Line> {
        if self.matches.is_empty() {
            return vec!["  nothing matches".faint()];
        }
        let is_cut = self.matches.len() > height;
        let room = height.saturating_sub(usize::from(is_cut)).max(1);
        let first = self.position.saturating_sub(room / 2).min(self.matches.len().saturating_sub(room));
        let shown: Vec<&MenuItem> =
            self.matches.iter().skip(first).take(room).map(|index| &self.items[*index]).collect();
        let labels = shown.iter().filter(|item| !item.detail.is_empty()).map(|item| item.label.plain().width());
        let label_width = labels.max().unwrap_or(0).min(width * 2 / 3);

        let mut rows = Vec::new();
        for (MenuItem { label, detail }, position) in shown.into_iter().zip(first..) {
            let label = label.chars().take(width).collect::<String>().replace('\n', " ↵ ");
            let label =
                if position == self.position { format!("→ {label}").accent() } else { format!("  {label}").plain() };
            let label = if detail.is_empty() { label } else { label.truncated(label_width + 2) };
            rows.push(label.padded(label_width + 4) + detail.faint());
        }
        if is_cut {
            rows.push(format!("  {} of {}", self.position + 1, self.matches.len()).faint());
        }
        rows
    }
}
