//! Lists what a package holds, and what in it would run.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        definition::AgentDefinitions,
        extensions::{
            self, BadFile, Root, Source,
            commands::CustomCommands,
            expansion,
            hooks::HookFile,
            skills::{Skill, Skills},
        },
    },
    capability::Context,
    error::Result,
    mcp::client::Servers,
    sys::{paths, shell, words::display_as_json},
};

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub skills: Vec<String>,
    pub commands: Vec<String>,
    pub agents: Vec<String>,
    pub themes: Vec<String>,
    /// Everything in the package that would run.
    pub runs: Vec<Runnable>,
    pub bad_files: Vec<BadFile>,
}

#[derive(Serialize, JsonSchema)]
pub struct Runnable {
    pub kind: RunnableKind,
    /// The hook's event, or the name of the server, command or skill.
    pub name: String,
    /// The command line, the URL or the script's path.
    pub command: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RunnableKind {
    Hook,
    /// An MCP server, which runs outside the sandbox.
    Server,
    /// A shell command whose output a custom command includes.
    Command,
    /// A skill's script, which a model may run in the sandbox.
    Script,
}
display_as_json!(RunnableKind);

impl Contents {
    /// Reads the package in `folder`. Fails if its servers cannot be read, because they could not be shown.
    pub fn read(name: &str, folder: &Path, cx: &Context) -> Result<Self> {
        let root = Root::of_package(name, folder.to_owned());
        let roots = std::slice::from_ref(&root);
        let skills = Skills::from_roots(roots);
        let commands = CustomCommands::load(roots, &skills);
        let agents = AgentDefinitions::from_roots(roots, cx.catalog)?;
        let themes = extensions::visible_children(&folder.join("themes"))?;

        let mut contents = Self {
            skills: skills.all().map(|skill| skill.name.clone()).collect(),
            agents: agents
                .usable()
                .filter(|agent| agent.source == Source::Package)
                .map(|agent| agent.name.clone())
                .collect(),
            themes: themes.iter().map(|theme| paths::file_name(&theme.with_extension(""))).collect(),
            bad_files: [&skills.bad_files[..], &commands.bad_files, &agents.bad_files].concat(),
            ..Self::default()
        };
        for file in HookFile::read_all(&root) {
            for hook in file.hooks {
                let name = format!("{} {}", hook.event, hook.matcher);
                let command = hook.command.unwrap_or_else(|_| "(it cannot be run)".to_owned());
                contents.add(RunnableKind::Hook, name.trim_end(), command);
            }
            contents.bad_files.extend(file.problems);
        }
        for server in (Servers { settings: cx.settings, folder: cx.folder }).package_servers(folder)? {
            let summary = server.unmasked_summary()?;
            let folder = summary.cwd.map(|cwd| format!("(in {})", shell::quote(cwd)));
            let words: Vec<String> = summary.given.into_iter().chain([summary.target]).chain(folder).collect();
            let reads: String = summary.reads.iter().map(|variable| format!(" (gets your {variable})")).collect();
            contents.add(RunnableKind::Server, &server.name, words.join(" ") + &reads);
        }
        for command in commands.all().filter(|command| command.source == Source::Package) {
            contents.commands.extend((!command.is_skill()).then(|| command.name.clone()));
            for line in expansion::shell_commands(command) {
                contents.add(RunnableKind::Command, &format!("/{}", command.name), line.to_owned());
            }
        }
        for skill in skills.all() {
            for script in scripts_of(skill) {
                contents.add(RunnableKind::Script, &skill.name, script);
            }
        }
        Ok(contents)
    }

    fn add(&mut self, kind: RunnableKind, name: &str, command: String) {
        self.runs.push(Runnable { kind, name: name.to_owned(), command });
    }

    pub fn is_empty(&self) -> bool {
        [&self.skills, &self.commands, &self.agents, &self.themes].iter().all(|names| names.is_empty())
            && self.runs.is_empty()
    }
}

/// Returns the programs in a skill's folder, relative to it.
fn scripts_of(skill: &Skill) -> Vec<String> {
    let is_script = |path: &Path| {
        let is_executable =
            rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok() && !extensions::is_markdown_file(path);
        path.is_file() && (extensions::is_script_name(path) || is_executable)
    };
    let walk = ignore::WalkBuilder::new(skill.folder()).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    let scripts = walk.flatten().filter(|entry| is_script(entry.path()));
    scripts.filter_map(|entry| entry.path().strip_prefix(skill.folder()).ok().map(paths::to_text)).collect()
}
