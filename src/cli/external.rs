//! Runs `chime NAME` as the program `chime-NAME` from `PATH`, if chime has no command of that name.

use std::{ffi::OsString, path::PathBuf};

use rustix::fs::{Access, access};

use crate::{
    capability::Catalog,
    error::Error,
    sys::{env, process},
};

/// Replaces this process with the program that the command line names. Returns `None` if there is no such program, and
/// an error if it cannot start.
pub fn run(words: &[OsString], catalog: &Catalog) -> Option<Error> {
    let mut folder = None;
    // A program cannot know chime's flags, so it gets those that came before its name after its own arguments.
    let mut global_flags: Vec<OsString> = Vec::new();
    let mut rest = words.get(1..)?;
    let (name, arguments) = loop {
        rest = match rest {
            [flag, written, more @ ..] if flag == "-C" => {
                folder = Some(PathBuf::from(written));
                more
            }
            [flag, more @ ..] if flag == "--json" => {
                global_flags.push(flag.clone());
                more
            }
            [name, arguments @ ..] => break (name.to_str()?, arguments),
            [] => return None,
        };
    };

    let is_name = !name.is_empty() && !name.starts_with('-') && !name.contains('/');
    if !is_name || name == "help" || catalog.command().find_subcommand(name).is_some() {
        return None;
    }
    let file_name = format!("chime-{name}");
    let program = env::find_on_path(&file_name).find(|path| access(path, Access::EXEC_OK).is_ok())?;
    Some(process::replace_with(&program, &[arguments, &global_flags].concat(), folder.as_deref()))
}
