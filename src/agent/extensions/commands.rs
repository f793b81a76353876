//! Loads custom commands, which are Markdown files that `/NAME` sends as a message.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    BadFile, Root, Source,
    front_matter::{FrontMatter, ParseError, Shape},
    skills::{Skill, Skills},
};
use crate::sys::{paths, words};

const INIT: &str = include_str!("init.md");

#[derive(Clone)]
pub struct CustomCommand {
    pub name: String,
    pub description: String,
    /// What to type after the name, as its author words it.
    pub argument_hint: String,
    pub source: Source,
    /// The package or subfolder that the command is in. It may be typed first, as in `/git:commit`.
    group: Option<String>,
    pub(super) body: String,
    pub(super) package_folder: Option<PathBuf>,
    /// The skill's folder, if the command is a skill.
    pub(super) skill_folder: Option<PathBuf>,
}

/// The commands that `chime code` has besides its own, with the problems found in their files.
#[derive(Default)]
pub struct CustomCommands {
    by_name: BTreeMap<String, CustomCommand>,
    pub bad_files: Vec<BadFile>,
}

impl CustomCommands {
    /// Loads the commands in these folders, and `/init`, which wins. A skill is a command too, unless a command has its
    /// name.
    pub fn load(roots: &[Root], skills: &Skills) -> Self {
        let mut commands = Self::default();
        for command in skills.all().filter(|skill| skill.for_user).map(CustomCommand::of_skill) {
            commands.add(command);
        }
        for root in roots {
            let folder = root.folder.join("commands");
            match super::markdown_files(&folder) {
                // The nearest files come last, so that they get the names without a group.
                Ok(files) => {
                    for path in files.iter().rev() {
                        commands.load_file(path, &folder, root);
                    }
                }
                Err(error) => commands.bad_files.push(BadFile::new(&folder, ParseError::of_whole_file(error))),
            }
        }
        if let Ok(init) = parse(INIT, "init", Source::BuiltIn) {
            commands.add(init);
        }
        commands
    }

    fn load_file(&mut self, path: &Path, folder: &Path, root: &Root) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let subfolder = path.parent().filter(|parent| *parent != folder).map(paths::file_name);
        match root.read(path).and_then(|text| parse(&text, &name, root.source)) {
            Ok(command) => self.add(CustomCommand {
                group: subfolder.or(root.package_name.clone()).map(|group| group.to_lowercase()),
                package_folder: root.package_folder(),
                ..command
            }),
            Err(error) => self.bad_files.push(BadFile::new(path, error)),
        }
    }

    /// Adds a command. An earlier one of the same name stays within reach if it has a group.
    fn add(&mut self, command: CustomCommand) {
        if let Some(earlier) = self.by_name.insert(command.name.clone(), command)
            && let Some(name) = earlier.qualified_name()
        {
            self.by_name.insert(name.clone(), CustomCommand { name, group: None, ..earlier });
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &CustomCommand> {
        self.by_name.values()
    }

    /// Returns the command that a line such as `/review 12` names, and the text of its arguments.
    pub fn find<'a>(&self, line: &'a str) -> Option<(&CustomCommand, &'a str)> {
        let line = line.trim().strip_prefix('/')?;
        let (name, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = name.to_lowercase();
        let by_group = || self.all().find(|command| command.qualified_name().as_ref() == Some(&name));
        Some((self.by_name.get(&name).or_else(by_group)?, arguments.trim()))
    }

    /// Returns whether a line names a command, or a command's file that could not be loaded.
    pub fn is_named_by(&self, line: &str) -> bool {
        self.find(line).is_some() || self.bad_file_for(line).is_some()
    }

    /// Returns the problem in the file that a line such as `/review 12` names, if that file could not be loaded.
    pub fn bad_file_for(&self, line: &str) -> Option<&BadFile> {
        let name = line.split_whitespace().next()?.strip_prefix('/')?;
        self.bad_files
            .iter()
            .find(|bad| Path::new(&bad.path).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name)))
    }
}

fn parse(text: &str, name: &str, source: Source) -> Result<CustomCommand, ParseError> {
    if !super::is_valid_name(name) {
        return Err(ParseError::at(
            1,
            format!("`{name}` cannot be a command's name"),
            "name the file with letters, digits and `-`",
        ));
    }
    let document = FrontMatter::parse_optional(text)?;
    if document.body.is_empty() {
        return Err(ParseError::at(document.closing_line.max(1), "it has no text", "write the message that it sends"));
    }
    // YAML reads a hint such as `[file]` as a list.
    let argument_hint = document.field("argument-hint").map(|field| {
        let text = field.scalars.iter().map(|scalar| scalar.text.as_str()).collect::<Vec<_>>().join(", ");
        if field.shape == Shape::Scalar { text } else { format!("[{text}]") }
    });
    Ok(CustomCommand {
        name: name.to_owned(),
        description: document
            .text("description")?
            .unwrap_or_else(|| words::first_line(document.body.trim_start_matches('#'), 200)),
        argument_hint: argument_hint.unwrap_or_default(),
        source,
        group: None,
        body: document.body,
        package_folder: None,
        skill_folder: None,
    })
}

impl CustomCommand {
    fn of_skill(skill: &Skill) -> Self {
        Self {
            name: skill.name.clone(),
            description: skill.description.clone(),
            argument_hint: String::new(),
            source: skill.source,
            group: None,
            body: skill.body.clone(),
            package_folder: skill.package_folder.clone(),
            skill_folder: Some(skill.folder().to_owned()),
        }
    }

    fn qualified_name(&self) -> Option<String> {
        Some(format!("{}:{}", self.group.as_ref()?, self.name))
    }

    pub fn is_skill(&self) -> bool {
        self.skill_folder.is_some()
    }
}
