//! Finds a project's version in its manifests, its changelog or its tags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Package;
use crate::{error::Result, project::files::ProjectFiles};

/// The way in which a file holds a version. The registry calls this `versionKind`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Format")]
pub enum VersionFormat {
    Json,
    Cargo,
    Changelog,
    /// Any other format, which is chosen by the file's name.
    #[serde(other)]
    Other,
}

/// A version number and where it was found.
#[derive(Clone)]
pub struct Version {
    pub number: String,
    /// The path of the file in the project, or `tag NAME`.
    pub source: String,
    pub format: VersionFormat,
}

impl Version {
    pub(super) fn in_file(number: &str, path: &str, format: VersionFormat) -> Self {
        Self { number: number.trim().to_owned(), source: path.to_owned(), format }
    }

    /// Reads the version from the file at `path`. Without a specific `format`, the file's name decides.
    pub fn declared(files: &ProjectFiles, path: &str, format: Option<VersionFormat>) -> Option<Self> {
        let text = files.read(path)?;
        let format = match format {
            None | Some(VersionFormat::Other) => format_from_name(path),
            Some(format) => format,
        };
        let number = match format {
            VersionFormat::Json => {
                serde_json::from_str::<serde_json::Value>(&text).ok()?.get("version")?.as_str()?.to_owned()
            }
            VersionFormat::Cargo => super::rust::version(&text.parse().ok()?)?.to_owned(),
            VersionFormat::Changelog => in_changelog(&text)?.to_owned(),
            VersionFormat::Other => ["version", "__version__", "VERSION"]
                .iter()
                .find_map(|name| in_source(&text, name))
                .or_else(|| leading_number(text.trim_start()))?
                .to_owned(),
        };
        Some(Self::in_file(&number, path, format))
    }

    /// Detects the version. Tries the root's manifests, a `VERSION` file, a changelog, the nearest tag, and the
    /// manifests in subfolders, in that order.
    pub fn detect(files: &ProjectFiles, packages: &[Package]) -> Result<Option<Self>> {
        let in_manifests = |at_root: bool| {
            let packages = packages.iter().filter(move |package| package.dir.is_empty() == at_root);
            packages.filter_map(|package| package.version(files))
        };
        let in_files = |names: &'static [&str], format| {
            let paths =
                files.root_listing().keys().filter(|file| names.iter().any(|name| file.eq_ignore_ascii_case(name)));
            paths.filter_map(move |path| Self::declared(files, path, Some(format)))
        };

        // Release tools leave `0.0.0` or `0.0.0-development` in a manifest, and keep the real version elsewhere.
        let written = in_manifests(true)
            .filter(|version| !version.number.starts_with("0.0.0"))
            .chain(in_files(&["version", "version.txt"], VersionFormat::Other))
            .chain(in_files(&["changelog.md", "changelog", "changes.md", "history.md"], VersionFormat::Changelog))
            .next();
        if written.is_some() {
            return Ok(written);
        }
        Ok(Self::from_nearest_tag(files)?.or_else(|| in_manifests(true).chain(in_manifests(false)).next()))
    }

    /// Returns the version in the nearest tag that has one.
    fn from_nearest_tag(files: &ProjectFiles) -> Result<Option<Self>> {
        let Some(repo) = files.repo() else { return Ok(None) };
        let tags = repo.nearest_tags(|tag| in_tag(tag).is_some())?;
        // Of `v1`, `v1.2.0-rc.1` and `v1.2.0` on one commit, the last is the most precise.
        let rank = |number: &str| {
            let release = number.split('-').next().unwrap_or(number);
            let components: Vec<u64> = release.split('.').map(|part| part.parse().unwrap_or(0)).collect();
            let is_final = release == number;
            (components, is_final)
        };
        let best = tags.iter().filter_map(|tag| Some((in_tag(tag)?, tag))).max_by_key(|(number, _)| rank(number));
        Ok(best.map(|(number, tag)| Self {
            number: number.to_owned(),
            source: format!("tag {tag}"),
            format: VersionFormat::Other,
        }))
    }
}

/// Returns the format that a file's name implies.
fn format_from_name(path: &str) -> VersionFormat {
    let name = path.to_lowercase();
    match name.rsplit_once('.') {
        Some((_, "json")) => VersionFormat::Json,
        Some((_, "md")) => VersionFormat::Changelog,
        _ if name.ends_with("cargo.toml") => VersionFormat::Cargo,
        _ => VersionFormat::Other,
    }
}

/// Returns the version in a tag, such as `1.2` in `v1.2`, `jq-1.2` or `app@1.2`.
fn in_tag(tag: &str) -> Option<&str> {
    let after_name = || {
        tag.match_indices(['-', '@', '/'])
            .find_map(|(index, _)| leading_number(&tag[index + 1..]).filter(|number| number.contains('.')))
    };
    leading_number(tag).or_else(after_name)
}

/// Returns the version in the first `##` heading that starts with a digit, after an optional `[` and `v`.
fn in_changelog(text: &str) -> Option<&str> {
    text.lines().find_map(|line| {
        let heading = line.strip_prefix("##")?.trim_start();
        leading_number(heading.strip_prefix('[').unwrap_or(heading))
    })
}

/// Returns the version number at the start of `text`, after an optional `v`.
fn leading_number(text: &str) -> Option<&str> {
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c)).unwrap_or(text.len());
    text.starts_with(|c: char| c.is_ascii_digit()).then(|| text[..end].trim_end_matches(['.', '-']))
}

/// Returns the first quoted string that source code assigns to `name`.
pub(super) fn assigned_string<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source.match_indices(name).find_map(|(start, _)| {
        if source[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_') {
            return None;
        }
        let rest = source[start + name.len()..].trim_start();
        let rest = rest.strip_prefix(": str").unwrap_or(rest).trim_start().strip_prefix('=')?.trim_start();
        let quote = rest.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        rest[1..].split([quote, '\n']).next()
    })
}

/// Returns the version number that source code assigns to `name`.
pub(super) fn in_source<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    assigned_string(source, name).and_then(leading_number)
}
