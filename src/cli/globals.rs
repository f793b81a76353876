//! The top-level command: chime's own help, and the flags that every subcommand takes.

use std::{ffi::OsString, path::PathBuf};

use clap::{ArgMatches, ColorChoice, Parser};

use crate::{
    capability::examples_help,
    error::{Code, Error, Result},
    sys::{env, paths},
};

const EXAMPLES: &[(&str, &str)] = &[
    ("Score this repository, with a fix for each finding", "chime doctor"),
    ("Which repositories under a folder need attention?", "chime status --root ~/src --attention"),
    ("Can I wipe this laptop?", "chime status --all --at-risk"),
];

/// Looks after all of your repositories: their state, health and checks, and the agents that work on them
///
/// Run `chime COMMAND --help` for a command's flags and examples. Every command that reports takes --json.
///
/// Exit codes: 0 yes, 1 no, 2 bad usage or input, 3 could not finish, 4 needs set-up, 5 needs consent, 6 a limit was
/// reached, 130 interrupted.
#[derive(Parser)]
#[command(name = "chime", bin_name = "chime", version, after_help = examples_help(EXAMPLES), max_term_width = 100)]
#[command(subcommand_required = true, arg_required_else_help = true, args_override_self = true)]
pub struct Globals {
    /// Print one JSON object
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    pub color: ColorChoice,

    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath, help_heading = "Global options")]
    folder: Option<PathBuf>,

    /// Whether the command has an `--events` flag, and it was given.
    #[arg(skip)]
    pub events: bool,
}

impl Globals {
    pub fn from_matches(matches: &ArgMatches) -> Self {
        Self {
            json: matches.get_flag("json"),
            color: matches.get_one("color").copied().unwrap_or_default(),
            folder: matches.get_one("folder").cloned(),
            events: matches
                .subcommand()
                .is_some_and(|(_, inner)| matches!(inner.try_get_one("events"), Ok(Some(true)))),
        }
    }

    /// Reads `--json`, `--events` and `--color` from a command line that did not parse, so that its error follows them
    /// too.
    pub fn from_unparsed(words: &[OsString]) -> Self {
        let flags: Vec<&str> = words.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
        let last_colour = flags.iter().enumerate().rev().find_map(|(index, flag)| match *flag {
            "--color" => flags.get(index + 1)?.parse().ok(),
            _ => flag.strip_prefix("--color=")?.parse().ok(),
        });
        let (json, events) = (flags.contains(&"--json"), flags.contains(&"--events"));
        Self { json, color: last_colour.unwrap_or_default(), folder: None, events }
    }

    /// Refuses `--json` with a command's own `--format`. clap cannot express a conflict with a global flag.
    pub fn check_conflicts(&self, matches: &ArgMatches) -> Result<()> {
        let mut levels = std::iter::successors(Some(matches), |outer| outer.subcommand().map(|(_, inner)| inner));
        if self.json && levels.any(|level| level.ids().any(|id| id == "format")) {
            return Err(Error::new(Code::Usage, "--format cannot be used with --json", "choose one of them"));
        }
        Ok(())
    }

    /// Returns the folder that `-C` names, or else the current one.
    pub fn start_folder(&self) -> Result<PathBuf> {
        let Some(written) = self.folder.as_deref() else { return env::current_dir() };
        // An absolute path must work even if the current folder has been deleted.
        let base = if written.is_absolute() { PathBuf::new() } else { env::current_dir()? };
        let folder = paths::canonical_or_same(&paths::resolve(written, &base, env::home().as_deref()));
        if !folder.is_dir() {
            let message = format!("there is no folder at `{}`", written.display());
            return Err(Error::new(Code::MissingFolder, message, paths::hint_for_missing(&folder, "give -C a folder")));
        }
        Ok(folder)
    }
}
