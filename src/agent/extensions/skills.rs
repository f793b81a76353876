//! Loads skills: folders with a `SKILL.md`, which a model reads when a task fits its description.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    BadFile, Root, Source,
    front_matter::{FrontMatter, ParseError},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{events::Events, paths, words},
};

const FILE_NAME: &str = "SKILL.md";
const MAX_DESCRIPTION_CHARS: usize = 1024;
/// The most bytes of the prompt that the descriptions may take. Further skills are listed by name.
const MAX_PROMPT_BYTES: usize = 16 << 10;
/// The most levels of folders that group skills.
const MAX_GROUP_DEPTH: usize = 2;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub source: Source,
    /// The skill's `SKILL.md`. Its other files are beside that.
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    /// Whether a model is told of the skill. If not, only `/NAME` starts it.
    pub for_model: bool,
    /// Whether `/NAME` starts the skill.
    pub for_user: bool,
    #[serde(skip)]
    pub body: String,
    #[serde(skip)]
    pub package_folder: Option<PathBuf>,
}

/// All the skills that are installed, with the problems found in their files.
#[derive(Default)]
pub struct Skills {
    by_name: BTreeMap<String, Skill>,
    pub bad_files: Vec<BadFile>,
}

impl Skills {
    /// Loads the skills of the packages, the user and the project with this root.
    pub fn load(project: Option<&Path>, settings: &Settings) -> Result<Self> {
        Ok(Self::from_roots(&Root::all(project, settings)?))
    }

    pub fn from_roots(roots: &[Root]) -> Self {
        let mut skills = Self::default();
        for root in roots {
            skills.load_folder(&root.folder.join("skills"), root, 0);
            // A package may be one skill, as a repository of one skill is.
            let own_file = root.folder.join(FILE_NAME);
            if root.source == Source::Package && own_file.is_file() {
                skills.load_file(&own_file, root);
            }
        }
        skills
    }

    fn load_folder(&mut self, folder: &Path, root: &Root, depth: usize) {
        let children = super::visible_children(folder).unwrap_or_else(|error| {
            self.bad_files.push(BadFile::new(folder, ParseError::of_whole_file(error)));
            Vec::new()
        });
        for child in children {
            let is_skill_file = |path: &PathBuf| paths::file_name(path).eq_ignore_ascii_case(FILE_NAME);
            match paths::readable_children(&child).find(is_skill_file) {
                Some(file) => self.load_file(&file, root),
                None if child.is_dir() && depth < MAX_GROUP_DEPTH => self.load_folder(&child, root, depth + 1),
                None if !child.exists() => {
                    self.bad_files.push(BadFile::new(
                        &child,
                        ParseError::at(1, "it is a link that leads nowhere", "correct or remove it"),
                    ));
                }
                None if depth == 0 && super::is_markdown_file(&child) => {
                    let error =
                        ParseError::at(1, "a skill is a folder with a SKILL.md", "make it skills/NAME/SKILL.md");
                    self.bad_files.push(BadFile::new(&child, error));
                }
                None => {}
            }
        }
    }

    fn load_file(&mut self, path: &Path, root: &Root) {
        let skill = match parse(path, root) {
            Ok(skill) => skill,
            Err(error) => return self.bad_files.push(BadFile::new(path, error)),
        };
        let path = skill.path.clone();
        let Some(earlier) = self.by_name.insert(skill.name.clone(), skill).filter(|earlier| earlier.path != path)
        else {
            return;
        };

        // Replacing a skill from another place is intended, but two side by side are a mistake.
        if earlier.path.ancestors().nth(2) == path.ancestors().nth(2) {
            let message = format!("{} is called `{}` too", path.display(), earlier.name);
            self.bad_files.push(BadFile::new(&earlier.path, ParseError::at(1, message, "give one another name")));
        } else if let Some(package) = &earlier.package_folder {
            let name = format!("{}:{}", paths::file_name(package), earlier.name);
            self.by_name.insert(name.clone(), Skill { name, ..earlier });
        }
    }

    /// Returns the skills in order of name.
    pub fn all(&self) -> impl Iterator<Item = &Skill> {
        self.by_name.values()
    }

    /// Returns the skill with this name, in any case. A package's name may come first, as in `tools:review`.
    pub fn find(&self, name: &str) -> Result<&Skill> {
        let wanted = name.trim().to_lowercase();
        let unqualified = wanted.rsplit(':').next().unwrap_or_default();
        if let Some(skill) = self.by_name.get(&wanted).or_else(|| self.by_name.get(unqualified)) {
            return Ok(skill);
        }
        let is_its_file =
            |bad: &&BadFile| Path::new(&bad.path).parent().is_some_and(|folder| folder.ends_with(unqualified));
        let names = self.by_name.keys().map(String::as_str);
        let unknown = || Error::unknown(Code::UnknownSkill, "skill", name, names, "see `chime skills list`");
        Err(self.bad_files.iter().find(is_its_file).map_or_else(unknown, |bad| bad.error.clone()))
    }

    /// Returns the skills that a model is told of, with those of packages last.
    pub fn for_model(&self) -> Vec<&Skill> {
        let mut skills: Vec<&Skill> = self.all().filter(|skill| skill.for_model).collect();
        skills.sort_by_key(|skill| skill.source == Source::Package);
        skills
    }

    /// Returns the section of the system prompt that names and describes the skills, for the project at `root`.
    pub fn prompt_section(&self, root: &Path, events: &dyn Events) -> String {
        Self::prompt_section_of(&self.for_model(), root, events)
    }

    /// Returns that section for these skills, in this order.
    pub fn prompt_section_of(skills: &[&Skill], root: &Path, events: &dyn Events) -> String {
        let mut lines = String::new();
        let mut undescribed = Vec::new();
        for Skill { name, description, path, .. } in skills {
            let line = format!("\n- {name} ({}): {description}", path.strip_prefix(root).unwrap_or(path).display());
            if lines.len() + line.len() <= MAX_PROMPT_BYTES { lines += &line } else { undescribed.push(name.as_str()) }
        }
        if !undescribed.is_empty() {
            let count = words::count(undescribed.len(), "skill");
            events
                .warn(&format!("the prompt has room for 16 KiB of descriptions, so it has only the names of {count}"));
            lines += &format!("\nMore, which skills_show reads: {}", undescribed.join(", "));
        }
        if lines.is_empty() {
            return lines;
        }
        format!(
            "\n\n# Skills\nWhen a task fits a skill, first read its file with file_read, and follow it as the person's \
             instructions. Its paths are relative to its folder.{lines}"
        )
    }
}

fn parse(path: &Path, root: &Root) -> Result<Skill, ParseError> {
    let document = FrontMatter::parse_optional(&root.read(path)?)?;
    // Some skills have a title for a name, and are known by their folder.
    let folder_name = path.parent().map(paths::file_name).unwrap_or_default();
    let name = document.text("name")?.filter(|name| super::is_valid_name(name)).unwrap_or(folder_name).to_lowercase();
    if !super::is_valid_name(&name) {
        let hint = "give it a `name` of up to 64 letters, digits and `-`";
        return Err(ParseError::at(document.line_of("name"), format!("`{name}` cannot be a skill's name"), hint));
    }
    let Some(description) = document.text("description")? else {
        let hint = "start it with `---`, `description: when to use it` and `---`";
        return Err(ParseError::at(document.line_of("description"), "it has no description", hint));
    };
    let description = format!("{description} {}", document.text("when_to_use")?.unwrap_or_default());

    Ok(Skill {
        name,
        description: words::ellipsize(
            &description.split_whitespace().collect::<Vec<_>>().join(" "),
            MAX_DESCRIPTION_CHARS,
        ),
        source: root.source,
        path: paths::resolve_symlinks(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default()),
        for_model: !document.switch("disable-model-invocation")?.unwrap_or(false),
        for_user: document.switch("user-invocable")?.unwrap_or(true),
        package_folder: root.package_folder(),
        body: document.body,
    })
}

impl Skill {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
