//! `chime completions`: prints a shell's completion script. It extends clap's script to complete project names.

use std::collections::BTreeSet;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, CommandSpec, Context, Effect, Page, Render, ToolPolicy},
    error::Result,
};

/// Print a shell's completion script, which completes project names too
#[derive(clap::Args)]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

#[derive(Clone, Copy, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    shell: Shell,
    script: String,
}

impl Capability for Completions {
    const NAME: &'static str = "completions";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Install for bash", "chime completions bash > ~/.local/share/bash-completion/completions/chime"),
        ("Install for zsh, with ~/.zfunc in your fpath", "chime completions zsh > ~/.zfunc/_chime"),
        ("Install for fish", "chime completions fish > ~/.config/fish/completions/chime.fish"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let generated = |shell: clap_complete::Shell| {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut cx.catalog.command(), "chime", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        };
        // A positional's value name tells what it takes: PROJECT and PROJECTS a name or a path, and NAME only a name.
        let taking = |value_name: &str| -> Vec<String> {
            let takes = |spec: &&CommandSpec| {
                let command = spec.command();
                command.get_positionals().any(|arg| arg.get_value_names().is_some_and(|names| names[0] == value_name))
            };
            let specs = cx.catalog.commands.iter().filter(takes);
            specs.flat_map(|spec| std::iter::once(spec.name.to_owned()).chain(spec.alias_names())).collect()
        };
        let by_name_or_path = [taking("PROJECTS"), taking("PROJECT")].concat();
        let by_name = taking("NAME");

        let script = match self.shell {
            Shell::Bash => {
                let flags: Vec<String> = flags_with_values(&cx.catalog.command()).into_iter().collect();
                bash(&generated(clap_complete::Shell::Bash), &by_name_or_path, &by_name)
                    .replace("@FLAGS_WITH_VALUES@", &flags.join(" | "))
            }
            Shell::Zsh => zsh(&generated(clap_complete::Shell::Zsh)),
            Shell::Fish => {
                generated(clap_complete::Shell::Fish)
                    + &fish(&by_name_or_path, &by_name)
                    + &fish_third_level(cx.catalog.commands)
            }
        };
        Ok(Report { shell: self.shell, script })
    }
}

/// Returns every flag that takes a value, in `command` and in the commands below it.
fn flags_with_values(command: &clap::Command) -> BTreeSet<String> {
    let spellings = |arg: &clap::Arg| {
        [arg.get_long().map(|long| format!("--{long}")), arg.get_short().map(|short| format!("-{short}"))]
    };
    let own = command.get_arguments().filter(|arg| arg.get_action().takes_values()).flat_map(spellings).flatten();
    own.chain(command.get_subcommands().flat_map(flags_with_values)).collect()
}

/// Returns the bash script. It renames clap's function, and puts one in its place that completes projects and calls it.
fn bash(generated: &str, by_name_or_path: &[String], by_name: &[String]) -> String {
    let patterns =
        |commands: &[String]| commands.iter().map(|name| format!("\" {name} \"*")).collect::<Vec<_>>().join(" | ");
    let ours = include_str!("projects.bash")
        .replace("@BY_NAME_OR_PATH@", &patterns(by_name_or_path))
        .replace("@BY_NAME@", &patterns(by_name));
    ours + "\n" + &generated.replacen("_chime() {", "_chime_flags() {", 1)
}

/// Returns the zsh script. It changes the action of each argument that takes a project.
fn zsh(generated: &str) -> String {
    let with_projects = |line: &str| match line.split_once(" -- ") {
        Some(("'*::projects", _)) => {
            line.replace(":_files -/'", ":_chime_projects_or_folders'").replacen("*::", "*:", 1)
        }
        Some((":name" | "':name", about)) if about.contains("registry") => {
            line.replace(":_default'", ":_chime_projects'")
        }
        Some(("'::name", _)) => line.replace(":_files -/'", ":_chime_projects_or_folders'"),
        None if line.starts_with("'--project=") || line.contains(")--project=") => {
            line.replace(":_files -/'", ":_chime_projects_or_folders'")
        }
        _ => line.to_owned(),
    };
    let script = generated.lines().map(|line| with_projects(line) + "\n").collect::<String>();
    script.replacen("\n_chime() {", &format!("\n{}\n_chime() {{", include_str!("projects.zsh")), 1)
}

/// Returns the lines that add project names to clap's script for fish.
fn fish(by_name_or_path: &[String], by_name: &[String]) -> String {
    let line = |command: &String, more: &str| {
        let condition = match command.split_once(' ') {
            Some((group, verb)) => {
                format!("__fish_chime_using_subcommand {group}; and __fish_seen_subcommand_from {verb}")
            }
            None => format!("__fish_chime_using_subcommand {command}"),
        };
        format!("complete -c chime -n \"{condition}\" -f -a \"(chime projects list --names 2>/dev/null){more}\"\n")
    };
    let with_paths = by_name_or_path.iter().map(|command| line(command, " (__fish_complete_directories)"));
    let for_flag = "complete -c chime -n \"__fish_prev_arg_in --project\" -l project -x -a \"(chime projects list --names 2>/dev/null)\"\n";
    with_paths.chain(by_name.iter().map(|command| line(command, ""))).chain([for_flag.to_owned()]).collect()
}

/// Returns the fish completions for the flags of commands with three words, which clap's script leaves out.
fn fish_third_level(specs: &[CommandSpec]) -> String {
    let flags = |spec: &CommandSpec| -> Vec<String> {
        let [group, inner, verb] = spec.name.split(' ').collect::<Vec<_>>()[..] else { return Vec::new() };
        let seen = "and __fish_seen_subcommand_from";
        let condition = format!("__fish_chime_using_subcommand {group}; {seen} {inner}; {seen} {verb}");
        let flag = |arg: &clap::Arg| {
            let choices: Vec<String> =
                arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            let value = if arg.get_action().takes_values() {
                format!(" -x -a \"{}\"", choices.join(" "))
            } else {
                String::new()
            };
            Some(format!("complete -c chime -n \"{condition}\" -l {}{value}\n", arg.get_long()?))
        };
        spec.command().get_arguments().filter_map(flag).collect()
    };
    specs.iter().flat_map(flags).collect()
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.document(&self.script);
    }
}
