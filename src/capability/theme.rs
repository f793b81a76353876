//! Maps what a piece of text means to how it looks. Reports name a role, and only this file names a colour.

use owo_colors::Style;
use termimad::{Alignment, CompoundStyle, MadSkin, crossterm::style::Color};

/// What a piece of text means.
#[derive(Clone, Copy)]
pub enum TextRole {
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
    /// A command or other code that the user may copy.
    Command,
    /// A heading in `--help`.
    Heading,
    DiffHeader,
    DiffHunk,
    DiffAdded,
    DiffRemoved,
}

/// The style of each role.
pub struct Theme {
    strong: Style,
    faint: Style,
    good: Style,
    warning: Style,
    bad: Style,
    command: Style,
    heading: Style,
    diff_header: Style,
    diff_hunk: Style,
    diff_added: Style,
    diff_removed: Style,
    inline_code: Color,
}

impl Theme {
    pub const DEFAULT: Self = Self {
        strong: Style::new().bold(),
        faint: Style::new().dimmed(),
        good: Style::new().green(),
        warning: Style::new().yellow(),
        bad: Style::new().red().bold(),
        command: Style::new().cyan(),
        heading: Style::new().bold().underline(),
        diff_header: Style::new().bold(),
        diff_hunk: Style::new().dimmed(),
        diff_added: Style::new().green(),
        diff_removed: Style::new().red().bold(),
        inline_code: Color::DarkCyan,
    };

    /// Returns the styles of Markdown: the renderer's own, with this theme's colour for `code`.
    pub fn markdown_skin(&self) -> MadSkin {
        let mut skin = MadSkin { inline_code: CompoundStyle::with_fg(self.inline_code), ..MadSkin::default() };
        for header in &mut skin.headers {
            header.align = Alignment::Left;
        }
        skin
    }

    pub fn style(&self, role: TextRole) -> Style {
        match role {
            TextRole::Plain => Style::new(),
            TextRole::Strong => self.strong,
            TextRole::Faint => self.faint,
            TextRole::Good => self.good,
            TextRole::Warning => self.warning,
            TextRole::Bad => self.bad,
            TextRole::Command => self.command,
            TextRole::Heading => self.heading,
            TextRole::DiffHeader => self.diff_header,
            TextRole::DiffHunk => self.diff_hunk,
            TextRole::DiffAdded => self.diff_added,
            TextRole::DiffRemoved => self.diff_removed,
        }
    }
}
