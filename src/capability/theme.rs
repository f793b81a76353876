//! Maps what a piece of text means to how it looks. Reports name a role, and only a theme names a colour.

use owo_colors::{AnsiColors, DynColors, Style, XtermColors};

use crate::config::{Colour, ColourKey, Palette};

/// What a piece of text means.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum TextRole {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
    /// A command or other code that the user may copy.
    Command,
    /// The prompt, and whatever is selected or in progress.
    Accent,
    /// A heading in an answer.
    Heading,
    DiffHeader,
    DiffHunk,
    DiffAdded,
    DiffRemoved,
    Keyword,
    String,
    Number,
    Comment,
    Function,
    Type,
}

impl TextRole {
    pub fn colour_key(self) -> Option<ColourKey> {
        Some(match self {
            Self::Plain | Self::Strong | Self::DiffHeader => return None,
            Self::Faint | Self::DiffHunk => ColourKey::Muted,
            Self::Good | Self::DiffAdded => ColourKey::Success,
            Self::Warning => ColourKey::Warning,
            Self::Bad | Self::DiffRemoved => ColourKey::Error,
            Self::Command => ColourKey::Code,
            Self::Accent => ColourKey::Accent,
            Self::Heading => ColourKey::Heading,
            Self::Keyword => ColourKey::Keyword,
            Self::String => ColourKey::String,
            Self::Number => ColourKey::Number,
            Self::Comment => ColourKey::Comment,
            Self::Function => ColourKey::Function,
            Self::Type => ColourKey::Type,
        })
    }
}

/// How many colours a terminal can show.
#[derive(Clone, Copy, PartialEq)]
pub enum ColourDepth {
    /// No colours, but bold, dim and reversed text.
    Monochrome,
    Sixteen,
    Indexed,
    True,
}

/// A palette, as one terminal can show it.
#[derive(Clone, Copy)]
pub struct Theme {
    colours: [Option<DynColors>; ColourKey::COUNT],
    pub depth: ColourDepth,
}

impl Theme {
    pub fn new(palette: &Palette, depth: ColourDepth) -> Self {
        let auto = Palette::auto();
        let mut colours = [None; ColourKey::COUNT];
        for (key, colour) in &palette.colours {
            let colour = match (colour, depth) {
                (_, ColourDepth::Monochrome) => None,
                // The nearest of 16 colours to a soft red is a grey, so the terminal's own red keeps the meaning
                // better.
                (Colour::Rgb(..), ColourDepth::Sixteen) => auto.colours.get(key),
                _ => Some(colour),
            };
            colours[*key as usize] = colour.map(|colour| displayed(*colour, depth));
        }
        Self { colours, depth }
    }

    pub fn colour(&self, key: ColourKey) -> Option<DynColors> {
        self.colours[key as usize]
    }

    pub fn style(&self, role: TextRole) -> Style {
        use TextRole::{Bad, Comment, DiffHeader, DiffHunk, DiffRemoved, Faint, Heading, Strong};
        let style = match role.colour_key().and_then(|key| self.colour(key)) {
            Some(colour) => Style::new().color(colour),
            None if matches!(role, Faint | DiffHunk | Comment) => Style::new().dimmed(),
            None => Style::new(),
        };
        if matches!(role, Strong | Bad | Heading | DiffHeader | DiffRemoved) { style.bold() } else { style }
    }
}

fn displayed(colour: Colour, depth: ColourDepth) -> DynColors {
    use AnsiColors::*;
    const NORMAL: [AnsiColors; 8] = [Black, Red, Green, Yellow, Blue, Magenta, Cyan, White];
    const BRIGHT: [AnsiColors; 8] =
        [BrightBlack, BrightRed, BrightGreen, BrightYellow, BrightBlue, BrightMagenta, BrightCyan, BrightWhite];
    match colour {
        Colour::Ansi(index @ 0..8) => DynColors::Ansi(NORMAL[usize::from(index)]),
        Colour::Ansi(index) => DynColors::Ansi(BRIGHT[usize::from(index % 8)]),
        Colour::Rgb(red, green, blue) if depth == ColourDepth::True => DynColors::Rgb(red, green, blue),
        Colour::Rgb(red, green, blue) => {
            let nearest = anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue));
            DynColors::Xterm(XtermColors::from(nearest.index()))
        }
    }
}
