//! Renders one line of Markdown that is neither code nor a table: its emphasis and links, and its bullet or quote bar.

use owo_colors::Effect;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::capability::{Line, Styled, TextRole};

/// The widest that a rule is drawn.
const RULE_WIDTH: usize = 40;

/// One line of prose, before it is wrapped.
#[derive(Default)]
pub struct Prose {
    /// What goes before the first row, such as a bullet.
    pub first_margin: Line,
    /// What goes before each further row.
    pub margin: Line,
    pub text: Line,
    /// Whether the text has a character that could still become markup, if the line is not complete.
    pub may_change: bool,
}

impl Prose {
    pub fn parse(source: &str, width: usize) -> Self {
        // The parser would take an indented line for code, because it does not see the list that the line belongs to.
        let content = source.trim_start_matches(' ');
        let indent = " ".repeat((source.len() - content.len()).min(width / 3));
        let mut prose = Self { first_margin: indent.plain(), margin: indent.plain(), ..Self::default() };
        let mut inline = Inline::default();
        for event in Parser::new_ext(content, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS) {
            match event {
                Event::Start(Tag::List(number)) => {
                    let bullet = number.map_or("• ".to_owned(), |number| format!("{number}. "));
                    prose.add_margin(bullet.accent(), " ".repeat(bullet.chars().count()).plain(), width);
                }
                Event::Start(Tag::BlockQuote(_)) => prose.add_margin("│ ".faint(), "│ ".faint(), width),
                Event::Rule => inline.line = "─".repeat(width.min(RULE_WIDTH)).faint(),
                event => inline.push(event),
            }
        }
        // The parser gives no text for a line such as `[P1]: critical`, which it takes for a link's definition.
        if inline.line.width() == 0 && content.contains("]:") {
            return Self {
                first_margin: indent.plain(),
                margin: indent.plain(),
                text: content.plain(),
                may_change: true,
            };
        }
        prose.text = inline.line;
        prose.may_change = inline.may_change;
        prose
    }

    fn add_margin(&mut self, first: Line, further: Line, width: usize) {
        if self.margin.width() < width / 2 {
            self.first_margin = std::mem::take(&mut self.first_margin) + first;
            self.margin = std::mem::take(&mut self.margin) + further;
        }
    }
}

/// Builds a line from the parser's inline events.
#[derive(Default)]
pub struct Inline {
    pub line: Line,
    role: TextRole,
    effects: Vec<Effect>,
    /// The address of each link that has not ended, and its text so far.
    links: Vec<(String, String)>,
    may_change: bool,
}

impl Inline {
    pub fn push(&mut self, event: Event) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.role = TextRole::Heading,
            Event::Start(Tag::Strong) => self.effects.push(Effect::Bold),
            Event::Start(Tag::Emphasis) => self.effects.push(Effect::Italic),
            Event::Start(Tag::Strikethrough) => self.effects.push(Effect::Strikethrough),
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough) => drop(self.effects.pop()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.effects.push(Effect::Underline);
                self.links.push((dest_url.into_string(), String::new()));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.effects.pop();
                // The address is always shown, so that a link cannot pass for another.
                if let Some((address, _)) = self.links.pop().filter(|(address, text)| address != text) {
                    self.add(&format!(" ({address})"), TextRole::Faint);
                }
            }
            Event::Code(code) => self.add(&code, TextRole::Command),
            Event::TaskListMarker(is_done) => self.add(if is_done { "[x] " } else { "[ ] " }, TextRole::Faint),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.may_change |=
                    text.contains(['*', '`', '[', '~', '<', '&']) || text.split(' ').any(|word| word.starts_with('_'));
                self.add(&text, self.role);
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str, role: TextRole) {
        if let Some((_, link_text)) = self.links.last_mut() {
            *link_text += text;
        }
        let piece = self.effects.iter().fold(text.styled(role), |piece, effect| piece.with(*effect));
        self.line = std::mem::take(&mut self.line) + piece;
    }
}
