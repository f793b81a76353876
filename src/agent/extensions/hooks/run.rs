//! Runs one hook's command, in the session's sandbox unless the user has said otherwise.

use std::path::{Path, PathBuf};

use super::{
    Hook, HookFile,
    protocol::{Answer, Input},
};
use crate::{
    agent::extensions::{self, Source},
    capability::{Context, Grants, Mode, Rights},
    config::{PathAccess, PathPolicy, extensions::PACKAGE_VARIABLES},
    error::{Error, Result},
    sys::{json_store, paths},
    workspace::{
        command,
        permissions::PermissionArgs,
        sandbox::{SandboxOutcome, SearchPath, ShellCommand},
    },
};

/// Runs a hook and returns its answer. Fails only if the user has cancelled.
pub fn run(hook: &Hook, file: &HookFile, input: &Input, cx: &Context) -> Result<Answer> {
    let answer = match &hook.command {
        Ok(line) => run_command(line, hook, file, input, cx).unwrap_or_else(|error| Answer::failed(error.message)),
        Err(reason) => Answer::failed(reason.clone()),
    };
    cx.cancel.check()?;
    Ok(answer)
}

fn run_command(line: &str, hook: &Hook, file: &HookFile, input: &Input, cx: &Context) -> Result<Answer> {
    let own_rights;
    let rights = match cx.rights {
        Some(rights) => rights,
        None => {
            own_rights = rights_outside_a_project(cx)?;
            &own_rights
        }
    };
    let root = &rights.path_policy.root;
    let stdin = json_store::encode(input)? + "\n";
    let mut job =
        ShellCommand { merges_output: false, input: Some(stdin.as_bytes()), ..ShellCommand::in_shell(line, root) };
    job.variables.extend(["CHIME_PROJECT_DIR", "CLAUDE_PROJECT_DIR"].map(|name| (name, root.into())));
    if let Some(folder) = &file.package_folder {
        job.variables.extend(PACKAGE_VARIABLES.map(|name| (name, folder.into())));
    }

    let control = cx.control(hook.timeout);
    if !hook.is_sandboxed {
        job.search_path = SearchPath::OutsideProject;
    }
    if !hook.is_sandboxed || rights.mode() == Mode::Yolo {
        return Ok(Answer::of(&command::run_unsandboxed(&job, rights, control, cx)?.output, hook.event));
    }
    let mut policy = command::policy_for(rights, cx)?;
    if file.source == Source::User {
        let is_outside = |script: &PathBuf| rights.path_policy.access(script) >= PathAccess::Outside;
        policy.readable.extend(script_of(line, cx.settings.home()?).filter(is_outside));
    }
    Ok(match command::run_sandboxed(&job, &policy, control, cx)? {
        SandboxOutcome::Ran(result) => Answer::of(&result.output, hook.event),
        SandboxOutcome::NoSandbox(reason) => Answer::failed(format!("there is no sandbox ({reason})")),
    })
}

/// Returns the rights for a hook of `chime chat`: those of `chime shell` in the current project, or those of an empty
/// folder if the current one is too much to hand to a sandbox.
fn rights_outside_a_project(cx: &Context) -> Result<Rights> {
    PermissionArgs::default().rights(cx).or_else(|_: Error| {
        let path_policy = PathPolicy::new(cx.settings.empty_folder()?, Vec::new(), cx.settings)?;
        Ok(Rights::new(path_policy, Grants { mode: Mode::Plan, ..Grants::default() }))
    })
}

/// Returns the script that one of the user's own hooks runs, so that it can be read even in a hidden folder. It is the
/// command's program, or a script that is given to an interpreter. One in a `hooks` folder may need the others there,
/// so that whole folder is returned.
fn script_of(line: &str, home: &Path) -> Option<PathBuf> {
    let words = shlex::split(&line.replace("${HOME}", "~").replace("$HOME", "~"))?;
    let mut files =
        words.iter().take(3).map(|word| paths::resolve(Path::new(word), Path::new(""), Some(home))).enumerate();
    let script = files.rfind(|(index, path)| {
        path.is_absolute() && path.is_file() && (*index == 0 || extensions::is_script_name(path))
    });
    let script = paths::resolve_symlinks(&script?.1);
    Some(script.parent().filter(|folder| folder.ends_with("hooks")).unwrap_or(&script).to_owned())
}
