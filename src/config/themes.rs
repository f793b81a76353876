//! Finds and reads colour themes: the built-in ones, the user's files and those of packages.

use std::{collections::BTreeMap, path::PathBuf, sync::LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Settings, extensions::PackageRecord};
use crate::{
    error::{Code, Error, Result},
    sys::{jsonc, lenient_json, paths, words::display_as_json},
};

/// The theme that uses the terminal's own colours.
pub const AUTO_THEME: &str = "auto";
const FOLDER: &str = "themes";
const ANSI_NAMES: [&str; 8] = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

static BUILT_IN: LazyLock<BTreeMap<String, ThemeFile>> =
    LazyLock::new(|| toml::from_str(include_str!("themes.toml")).expect("a test lists the built-in themes"));

/// What a theme gives a colour to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColourKey {
    Muted,
    Accent,
    Success,
    Warning,
    Error,
    Code,
    Heading,
    Keyword,
    String,
    Number,
    Comment,
    Function,
    Type,
    /// The background of the user's messages.
    Surface,
    /// The background of a diff's new lines.
    Added,
    /// The background of a diff's old lines.
    Removed,
}
display_as_json!(ColourKey);

impl ColourKey {
    pub const COUNT: usize = Self::Removed as usize + 1;
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Colour {
    /// One of the terminal's own 16 colours.
    Ansi(u8),
    Rgb(u8, u8, u8),
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let (plain_name, offset) = name.strip_prefix("bright-").map_or((name.as_str(), 0), |rest| (rest, 8));
        if let Some(index) = ANSI_NAMES.iter().position(|known| *known == plain_name) {
            return Ok(Self::Ansi(index as u8 + offset));
        }
        let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let Some(number) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
            return Err(format!("`{text}` is not a colour such as #88c0d0, red or bright-red"));
        };
        let [_, red, green, blue] = number.to_be_bytes();
        Ok(Self::Rgb(red, green, blue))
    }
}

impl From<Colour> for String {
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Ansi(index @ 0..8) => ANSI_NAMES[usize::from(index)].to_owned(),
            Colour::Ansi(index) => format!("bright-{}", ANSI_NAMES[usize::from(index % 8)]),
            Colour::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}

/// The background that a theme is made for.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    Dark,
    Light,
}
display_as_json!(Appearance);

#[derive(Clone, Deserialize)]
struct ThemeFile {
    /// The built-in theme that supplies what the file leaves out.
    extends: Option<String>,
    appearance: Option<Appearance>,
    #[serde(default)]
    colors: BTreeMap<ColourKey, Colour>,
}

/// A theme's colours. A key without one has the terminal's default.
pub struct Palette {
    pub appearance: Option<Appearance>,
    pub colours: BTreeMap<ColourKey, Colour>,
}

impl Palette {
    pub fn auto() -> Self {
        Self { appearance: None, colours: BUILT_IN[AUTO_THEME].colors.clone() }
    }
}

/// A theme that has been found, and not read yet.
pub struct ThemeEntry {
    pub name: String,
    /// The theme's file, unless it is built in.
    pub path: Option<PathBuf>,
}

impl ThemeEntry {
    /// Lists every theme. The user's file hides a built-in theme of the same name, and both hide a package's.
    pub fn all(settings: &Settings) -> Result<Vec<Self>> {
        let mut themes = BTreeMap::new();
        for package in PackageRecord::read(settings)?.packages {
            themes.extend(files_in(package.folder(settings)?)?);
        }
        themes.extend(BUILT_IN.keys().map(|name| (name.clone(), None)));
        themes.extend(files_in(settings.data_path("")?)?);
        Ok(themes.into_iter().map(|(name, path)| Self { name, path }).collect())
    }

    pub fn named(name: &str, settings: &Settings) -> Result<Self> {
        let mut themes = Self::all(settings)?;
        match themes.iter().position(|theme| theme.name.eq_ignore_ascii_case(name.trim_end_matches(".json"))) {
            Some(index) => Ok(themes.swap_remove(index)),
            None => Err(unknown_theme(name, themes.iter().map(|theme| theme.name.as_str()))),
        }
    }

    pub fn read(&self) -> Result<Palette> {
        let file = match &self.path {
            Some(path) => {
                let content: Value = jsonc::read(path)?.unwrap_or_default();
                lenient_json::from_value_exact(&content).map_err(|reason| jsonc::wrong_shape_error(path, &reason))?
            }
            None => BUILT_IN[&self.name].clone(),
        };
        let base_name = file.extends.as_deref().unwrap_or(AUTO_THEME);
        let Some(base) = BUILT_IN.get(&base_name.to_lowercase()) else {
            let error = unknown_theme(base_name, BUILT_IN.keys().map(String::as_str));
            let message = format!("the theme {} extends `{base_name}`, which is not a built-in theme", self.name);
            return Err(Error { message, ..error });
        };
        let colours = base.colors.clone().into_iter().chain(file.colors).collect();
        Ok(Palette { appearance: file.appearance.or(base.appearance), colours })
    }
}

/// Returns the name and path of each theme in a package's folder or in chime's own.
fn files_in(holder: PathBuf) -> Result<impl Iterator<Item = (String, Option<PathBuf>)>> {
    let files = paths::sorted_children(&holder.join(FOLDER))?;
    Ok(files.into_iter().filter_map(|path| {
        let name = paths::file_name(&path).strip_suffix(".json")?.to_owned();
        (!name.starts_with('.')).then_some((name, Some(path)))
    }))
}

fn unknown_theme<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    Error::unknown(Code::UnknownTheme, "theme", name, known, "see `chime themes list`")
}
