//! The command line and the terminal: parses the arguments, runs the command, prints its outcome and exits.
//!
//! Start with `main` below. `terminal.rs` does all the printing, `events.rs` turns progress into lines, and
//! `questions.rs` does all the reading. On a terminal that is not plain, `tui/` takes their place for a conversation.
//!
//! This is the only area that may print, prompt or exit; the exceptions are MCP's stdio transport and the helper
//! programs in `sys`. It holds no logic of any particular command.

mod converter;
mod editor;
mod events;
mod external;
mod globals;
mod json_events;
mod markdown;
mod progress;
mod questions;
mod terminal;
mod tui;
mod typing;

use std::{
    ffi::{OsStr, OsString},
    path::Path,
    process::ExitCode,
};

use clap::{ArgMatches, ColorChoice, CommandFactory, error::ErrorKind};

use self::{globals::Globals, terminal::Terminal};
use crate::{
    agent,
    capability::{Caller, Catalog, Context, Effect, Outcome},
    commands,
    config::Settings,
    error::{Code, Result},
    llm::Backend,
    search::web::convert,
    sys::{cancel::Cancel, env, port_relay, probe_helper, sandbox_init},
};

static CATALOG: Catalog = Catalog {
    root: Globals::command,
    groups: commands::GROUPS,
    commands: commands::ALL,
    suggestions: commands::SUGGESTIONS,
};

pub fn main() -> ExitCode {
    crate::sys::open_files::raise_limit();
    let words: Vec<OsString> = std::env::args_os().collect();
    // chime starts copies of itself under other program names, for work that needs a process of its own.
    let exit_code = match words.as_slice() {
        [program, command @ ..] if program == sandbox_init::PROGRAM_PATH => sandbox_init::exec_command(command),
        [program, port] if program == port_relay::PROCESS_NAME => port_relay::main(port),
        [program, ..] if program == convert::PROCESS_NAME => converter::main(),
        [program, action @ ..] if Path::new(program).ends_with(probe_helper::PROCESS_NAME) => {
            probe_helper::main(action)
        }
        [program, id] if program == commands::JOB_PROGRAM => run_background_job(id),
        [program] if terminal::is_all_terminal() => run_without_arguments(program),
        _ => run_command_line(&words),
    };
    exit_code.into()
}

/// Runs what the user typed, and returns the exit code.
fn run_command_line(words: &[OsString]) -> u8 {
    let matches = match CATALOG.parse(words) {
        Ok(matches) => matches,
        Err(cause) => return show_help_or_error(&cause, words),
    };
    let globals = Globals::from_matches(&matches);
    let terminal = Terminal::new(globals.color, globals.json).printing_events(globals.events);
    let outcome = run_command(&matches, &globals, &terminal).unwrap_or_else(Outcome::from);
    terminal.print_outcome(&outcome)
}

fn run_command(matches: &ArgMatches, globals: &Globals, terminal: &Terminal) -> Result<Outcome> {
    globals.check_conflicts(matches)?;
    let folder = globals.start_folder()?;
    let (command, _) = CATALOG.chosen(matches)?;
    with_context(&folder, globals.json || globals.events, terminal, |cx| {
        terminal.load_theme(cx.settings);
        commands::startup::prepare(command.name, cx);
        let dispatch = |cx: &Context| CATALOG.dispatch(matches, cx);
        let has_screen = command.uses_screen && tui::is_wanted(cx)?;
        let outcome = if has_screen { tui::run(terminal, cx, dispatch)? } else { dispatch(cx) };
        // After Ctrl-C, a command that changes things still reports how far it came. Any other report may be partial.
        if !matches!(command.effect, Effect::Destroy | Effect::Edit) {
            cx.cancel.check()?;
        }
        Ok(outcome)
    })
}

fn run_background_job(id: &OsStr) -> u8 {
    let terminal = Terminal::new(ColorChoice::Never, false);
    let result = with_context(Path::new("/"), false, &terminal, |cx| {
        commands::startup::withhold_keys(cx);
        commands::serve_job(&id.to_string_lossy(), cx)
    });
    match result {
        Ok(()) => 0,
        Err(error) => terminal.print_outcome(&error.into()),
    }
}

/// Calls `run` with the context of a command that the user started.
fn with_context<T>(folder: &Path, is_json: bool, terminal: &Terminal, run: impl FnOnce(&Context) -> T) -> T {
    run(&Context {
        folder,
        settings: &Settings::new(folder),
        cancel: &Cancel::on_signals(),
        events: terminal,
        prompt: terminal,
        caller: Caller::User,
        author: "chime",
        rights: None,
        state: &agent::state::root(),
        is_json,
        is_in_conversation: false,
        catalog: &CATALOG,
    })
}

/// Runs a bare `chime` on a terminal: a chat if there is a model, or else the set-up the first time, or else the help.
fn run_without_arguments(program: &OsString) -> u8 {
    let run = |words: &[&str]| {
        run_command_line(&[vec![program.clone()], words.iter().map(OsString::from).collect()].concat())
    };
    let Ok(settings) = env::current_dir().map(|folder| Settings::new(&folder)) else { return run(&["chat"]) };
    // If the model's set-up is broken, `chat` starts anyway and says why.
    let has_model =
        !Backend::choose(None, &settings).is_err_and(|error| matches!(error.code, Code::NoBackend | Code::NoHome));
    match (has_model, commands::setup::is_first_run(&settings)) {
        (true, _) => run(&["chat"]),
        (false, true) => run(&["setup", "--offer"]),
        (false, false) => run(&[]),
    }
}

/// Prints what clap returned in place of arguments: help, the version or a usage error. Returns the exit code.
fn show_help_or_error(cause: &clap::Error, words: &[OsString]) -> u8 {
    let globals = Globals::from_unparsed(words);
    let terminal = Terminal::new(globals.color, globals.json).printing_events(globals.events);
    match cause.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => terminal.print_help(&cause.render()),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => terminal.print_help_as_error(&cause.render()),
        _ => {
            let error = external::run(words, &CATALOG).unwrap_or_else(|| CATALOG.parse_error(cause, words));
            terminal.print_outcome(&error.into())
        }
    }
}
