//! `chime config check`: looks for errors and unknown keys in every file that users edit.

use std::{collections::BTreeSet, path::Path};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{
        definition::AgentDefinitions,
        extensions::{Root, commands::CustomCommands, hooks::HookFile, skills::Skills},
    },
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::{BACKEND, Keys},
    error::{Error, Result},
    llm::{ModelTable, Providers},
    mcp::client::Servers,
    project::{REPO_FILE, Registry, RepoFile, SavedRoot, git},
    sys::{clock::Time, jsonc},
};

/// Check the settings, the CHIME_* variables and the other files that you edit; exit 1 if a value is not usable
#[derive(clap::Args)]
pub struct Check {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// Values that a command would refuse.
    problems: Vec<Error>,
    /// Unknown variables and keys, and variables that override the file.
    warnings: Vec<String>,
}

impl Capability for Check {
    const NAME: &'static str = "config check";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find typos after editing by hand", "chime config check")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let registry = Registry::read(cx.settings)?;
        let mut report = Report { problems: cx.settings.invalid_values()?, warnings: Vec::new() };
        report.problems.extend(Time::now().err());
        for ignored in cx.settings.ignored_variables().into_iter().chain(cx.settings.ignored_keys()?) {
            if ignored.stops_commands() {
                report.problems.push(ignored.into_error());
            } else {
                report.warnings.push(ignored.to_string());
            }
        }
        report.warnings.extend(cx.settings.override_warnings()?);
        report.add_projects(&registry, cx);
        report.problems.extend(model_problems(cx));
        report.add_servers(cx);
        report.add_extensions(cx);
        Ok(report)
    }
}

impl Report {
    /// Adds the warnings from a project's, a server's or an agent's file. An error in such a file is only a warning
    /// here, because the command that uses the file reports it.
    fn add_warnings(&mut self, found: Result<Vec<String>>) {
        self.warnings.extend(found.unwrap_or_else(|error| vec![format!("{error}; {}", error.hint)]));
    }

    fn add_repeated_keys(&mut self, file: &Path) {
        for key in jsonc::duplicate_keys(file).unwrap_or_default() {
            self.warnings
                .push(format!("{} gives `{key}` twice in one object, and only the last counts", file.display()));
        }
    }

    fn add_projects(&mut self, registry: &Registry, cx: &Context) {
        if let Ok(file) = Registry::file(cx.settings) {
            self.add_repeated_keys(&file);
        }
        for project in &registry.projects {
            self.problems.extend(project.problem.clone());
            self.warnings.extend(project.warnings());
        }
        self.problems.extend(SavedRoot::read_all(cx.settings).err());
        let here = git::enclosing_root(cx.folder).filter(|_| cx.caller == Caller::User);
        let registered =
            registry.projects.iter().filter(|project| project.problem.is_none()).map(|project| project.path.as_path());
        let folders: BTreeSet<&Path> = registered.chain(here).collect();
        for folder in folders {
            self.add_warnings(RepoFile::read(folder).map(|file| file.warnings));
            self.add_repeated_keys(&folder.join(REPO_FILE));
        }
    }

    fn add_servers(&mut self, cx: &Context) {
        let servers = Servers { settings: cx.settings, folder: cx.folder };
        let Ok(own_file) = servers.user_file() else { return };
        self.add_repeated_keys(&own_file);
        for listed in [servers.user_servers(), servers.project_servers()] {
            match listed {
                Ok(listed) => {
                    for server in listed {
                        self.add_warnings(server.definition().map(|_| server.warnings()));
                    }
                }
                Err(error) => self.add_warnings(Err(error)),
            }
        }
    }

    fn add_extensions(&mut self, cx: &Context) {
        if cx.settings.home().is_err() {
            return;
        }
        match AgentDefinitions::load(git::enclosing_root(cx.folder), cx.settings, cx.catalog) {
            Ok(agents) => {
                self.warnings.extend(agents.bad_files.iter().map(|file| file.error.message.clone()));
                self.warnings.extend(agents.warnings);
            }
            Err(error) => return self.add_warnings(Err(error)),
        }

        let roots = Root::all(git::enclosing_root(cx.folder), cx.settings).unwrap_or_default();
        let skills = Skills::from_roots(&roots);
        let commands = CustomCommands::load(&roots, &skills);
        let hook_problems = roots.iter().flat_map(HookFile::read_all).flat_map(|file| file.problems);
        let bad_files = skills.bad_files.into_iter().chain(commands.bad_files).chain(hook_problems);
        self.warnings.extend(bad_files.map(|file| file.error.message));
    }
}

fn model_problems(cx: &Context) -> Vec<Error> {
    let check_providers = || -> Result<()> {
        let providers = Providers::load(cx.settings)?;
        let backend = cx.settings.get(&BACKEND)?;
        for name in providers.names().chain(backend.as_deref()) {
            providers.find(name)?;
        }
        Ok(())
    };
    [check_providers().err(), ModelTable::load(cx.settings).err(), Keys::load(cx.settings).err()]
        .into_iter()
        .flatten()
        .collect()
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        if self.problems.is_empty() { Verdict::Yes } else { Verdict::No }
    }

    fn text(&self, page: &mut Page) {
        for problem in &self.problems {
            page.item("problem: ".bad(), &format!("{}; {}", problem.message, problem.hint));
        }
        for warning in &self.warnings {
            page.item("warning: ".warn(), warning);
        }
        if self.problems.is_empty() {
            page.line("Every setting and every row of the registry is usable.");
        }
    }
}
