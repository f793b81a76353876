//! `chime themes list` and `chime themes show`: the colour themes that `ui.theme` can name.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict, theme_sample},
    config::{Appearance, Colour, ColourKey, Palette, ThemeEntry, UI_THEME},
    error::{Error, Result},
    sys::paths,
};

/// List the colour themes: the built-in ones, yours in ~/.chime/themes, and those of packages
#[derive(clap::Args)]
pub struct List {}

/// Show a theme's colours, with a sample
#[derive(clap::Args)]
pub struct Show {
    /// The theme
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ListReport {
    themes: Vec<ThemeReport>,
    /// An error for each theme's file that could not be read.
    unreadable: Vec<Error>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Theme")]
pub struct ThemeReport {
    name: String,
    /// The background that the theme is made for, or null if it does not say.
    appearance: Option<Appearance>,
    /// The theme's file, or null if it is built in.
    path: Option<String>,
    /// Whether `ui.theme` names it.
    current: bool,
    #[schemars(with = "BTreeMap<String, String>")]
    colors: BTreeMap<ColourKey, Colour>,
}

impl ThemeReport {
    fn read(theme: ThemeEntry, cx: &Context) -> Result<Self> {
        let Palette { appearance, colours } = theme.read()?;
        let current = theme.name.eq_ignore_ascii_case(&cx.settings.get(&UI_THEME)?);
        let path = theme.path.as_deref().map(paths::to_text);
        Ok(Self { name: theme.name, appearance, path, current, colors: colours })
    }

    fn palette(&self) -> Palette {
        Palette { appearance: self.appearance, colours: self.colors.clone() }
    }
}

impl Capability for List {
    const NAME: &'static str = "themes list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which themes there are", "chime themes list"), ("Use one", "chime config set ui.theme nord")];
    type Report = ListReport;

    fn run(self, cx: &Context) -> Result<ListReport> {
        let mut report = ListReport { themes: Vec::new(), unreadable: Vec::new() };
        for theme in ThemeEntry::all(cx.settings)? {
            match ThemeReport::read(theme, cx) {
                Ok(theme) => report.themes.push(theme),
                Err(error) => report.unreadable.push(error),
            }
        }
        Ok(report)
    }
}

impl Capability for Show {
    const NAME: &'static str = "themes show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Look at a theme before you use it", "chime themes show gruvbox-light")];
    type Report = ThemeReport;

    fn run(self, cx: &Context) -> Result<ThemeReport> {
        ThemeReport::read(ThemeEntry::named(&self.name, cx.settings)?, cx)
    }
}

impl Render for ListReport {
    fn verdict(&self) -> Verdict {
        self.unreadable.first().cloned().into()
    }

    fn text(&self, page: &mut Page) {
        let to_row = |theme: &ThemeReport| {
            [
                if theme.current { theme.name.strong() + " (in use)".good() } else { theme.name.plain() },
                theme.appearance.map_or("any".to_owned(), |appearance| appearance.to_string()).plain(),
                theme.path.as_ref().map_or("built in".to_owned(), |path| page.path(path)).faint(),
            ]
        };
        let rows: Vec<_> = self.themes.iter().map(to_row).collect();
        page.table(["THEME", "BACKGROUND", "FROM"], rows);
        // The first is the command's own error.
        for error in self.unreadable.iter().skip(1) {
            page.write_stderr(&format!("error: {error}\n"));
        }
    }
}

impl Render for ThemeReport {
    fn text(&self, page: &mut Page) {
        page.use_palette(&self.palette());
        let background = self.appearance.map(|appearance| format!(", for a {appearance} background"));
        page.line(self.name.strong() + background.unwrap_or_default().faint());
        page.gap();
        for line in theme_sample() {
            page.line(line);
        }
        page.gap();
        for (key, colour) in &self.colors {
            page.line(
                key.to_string().faint().padded(10) + String::from(*colour).plain().padded(16) + "    ".plain().on(*key),
            );
        }
    }
}
