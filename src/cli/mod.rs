//! The command line: parses it, runs the capability, prints the outcome and picks the exit code.

mod converter;
mod editor;
mod events;
mod markdown;
mod questions;
mod terminal;
mod typing;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{ArgMatches, ColorChoice, CommandFactory, Parser, error::ErrorKind};

use self::terminal::Terminal;
use crate::{
    agent,
    capability::{Caller, Catalog, Context, Effect, Outcome, usage_error},
    commands,
    config::Settings,
    error::{Code, Error, Result},
    llm::Backend,
    sys::{cancel::Cancel, env, paths, sandbox_init},
};

const EXAMPLES: &str = "\
\x1b[1m\x1b[4mExamples:\x1b[0m
  # Score this repository, with a fix for each finding
  chime doctor

  # Which repositories under a folder need attention?
  chime status --root ~/src --attention

  # Can I wipe this laptop?
  chime status --all --at-risk";

/// Looks after all of your repositories: their state, health and checks, and the agents that work on them
///
/// Every command that reports takes --json. Exit codes: 0 yes, 1 no, 2 bad usage or input, 3 could not finish,
/// 4 needs set-up, 5 needs consent, 6 a limit was reached, 130 interrupted.
#[derive(Parser)]
#[command(name = "chime", bin_name = "chime", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(subcommand_required = true, arg_required_else_help = true, args_override_self = true)]
struct Globals {
    /// Print one JSON object
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    color: ColorChoice,

    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath, help_heading = "Global options")]
    folder: Option<PathBuf>,
}

static CATALOG: Catalog =
    Catalog { root: Globals::command, groups: commands::GROUPS, commands: commands::ALL, hooks: &[] };

pub fn main() -> ExitCode {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    if words.first().is_some_and(|program| program == sandbox_init::PROGRAM) {
        return sandbox_init::become_command(&words[1..]).into();
    }
    if words.first().is_some_and(|program| program == crate::search::web::convert::PROGRAM) {
        return converter::main().into();
    }
    if let [program, id] = &words[..]
        && program == commands::JOB_PROGRAM
    {
        let terminal = Terminal::new(ColorChoice::Never, false);
        let served = in_context(Path::new("/"), false, &terminal, |cx| {
            commands::startup::withhold_keys(cx);
            commands::serve_job(&id.to_string_lossy(), cx)
        });
        return served.map_or_else(|error| terminal.conclude(&error.into()), |()| 0).into();
    }
    if words.len() == 1 && terminal::is_all_terminal() && has_model() {
        words.push("chat".into());
    }
    let matches = match CATALOG.parse(&words) {
        Ok(matches) => matches,
        Err(cause) => return refuse(&cause, &words).into(),
    };
    let terminal = Terminal::new(matches.get_one("color").copied().unwrap_or_default(), matches.get_flag("json"));
    let outcome = run(&matches, &terminal).unwrap_or_else(Outcome::from);
    terminal.conclude(&outcome).into()
}

fn has_model() -> bool {
    let backend = env::current_dir().and_then(|folder| Backend::choose(None, &Settings::new(&folder)));
    !backend.is_err_and(|error| matches!(error.code, Code::NoBackend | Code::NoHome))
}

fn run(matches: &ArgMatches, terminal: &Terminal) -> Result<Outcome> {
    refuse_two_formats(matches)?;
    let folder = start_folder(matches.get_one::<PathBuf>("folder").map(PathBuf::as_path))?;
    let (declaration, _) = CATALOG.chosen(matches)?;
    in_context(&folder, matches.get_flag("json"), terminal, |cx| {
        commands::startup::prepare(declaration.name, cx);
        let outcome = CATALOG.dispatch(matches, cx);
        // A command that changes things knows how far it came, and may have had to go on to the end.
        if matches!(declaration.effect, Effect::Destroy | Effect::Edit) {
            Ok(outcome)
        } else {
            cx.cancel.check().map(|()| outcome)
        }
    })
}

fn in_context<T>(folder: &Path, is_json: bool, terminal: &Terminal, work: impl FnOnce(&Context) -> T) -> T {
    work(&Context {
        folder,
        settings: &Settings::new(folder),
        cancel: &Cancel::on_signals(),
        events: terminal,
        prompt: terminal,
        caller: Caller::Person,
        author: "chime",
        rights: None,
        state: &agent::state::root(),
        is_json,
        catalog: &CATALOG,
    })
}

/// clap cannot see a conflict between a global flag and a command's own.
fn refuse_two_formats(matches: &ArgMatches) -> Result<()> {
    let mut levels = std::iter::successors(Some(matches), |outer| outer.subcommand().map(|(_, inner)| inner));
    match matches.get_flag("json") && levels.any(|level| level.ids().any(|id| id == "format")) {
        true => Err(Error::new(Code::Usage, "--format cannot be used with --json", "choose one of them")),
        false => Ok(()),
    }
}

fn start_folder(written: Option<&Path>) -> Result<PathBuf> {
    let Some(written) = written else { return env::current_dir() };
    let base = if written.is_absolute() { PathBuf::new() } else { env::current_dir()? };
    let folder = paths::canonical_or_same(&paths::resolve(written, &base, env::home().as_deref()));
    if !folder.is_dir() {
        let message = format!("there is no folder at `{}`", written.display());
        return Err(Error::new(Code::MissingFolder, message, paths::hint_for_missing(&folder, "give -C a folder")));
    }
    Ok(folder)
}

/// Shows help, the version or a usage error. The flags that say how are read from the raw words.
fn refuse(cause: &clap::Error, words: &[OsString]) -> u8 {
    let flags: Vec<&str> = words.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
    let colour = flags.iter().enumerate().rev().find_map(|(at, flag)| match *flag {
        "--color" => flags.get(at + 1)?.parse().ok(),
        _ => flag.strip_prefix("--color=")?.parse().ok(),
    });
    let terminal = Terminal::new(colour.unwrap_or_default(), flags.contains(&"--json"));
    match cause.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => terminal.show_help(&cause.render(), false),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => terminal.show_help(&cause.render(), true),
        _ => terminal.conclude(&usage_error(cause).into()),
    }
}
