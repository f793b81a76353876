//! Checks that chime can read each of the stores in its folder.

use std::path::Path;

use super::probe::Probe;
use crate::{
    capability::Context,
    colima::Journals,
    config::extensions,
    dashboard,
    error::{Code, Error, Result},
    mcp::client::Journal,
    project::SavedRoot,
    search::notes::NotebookStore,
    sys::{database, paths},
    unattended::tasks::TaskList,
    workspace::snapshot::History,
};

/// A way to read a store.
enum Reader {
    /// A command that lists the store. Its error may quote the user's data, so the probe gives only the error's code.
    Command(&'static str),
    /// SQLite's own check of the file, or of each database in the folder.
    Sqlite,
    Function(fn(&Context) -> Result<()>),
}

use Reader::{Command, Function, Sqlite};

/// Each store's name, its file or folder, and the ways to read it.
const STORES: &[(&str, &str, &[Reader])] = &[
    ("projects", "projects.json", &[Command("projects list")]),
    ("roots", "roots.json", &[Function(|cx| SavedRoot::read_all(cx.settings).map(drop))]),
    ("spending", "spend.db", &[Sqlite, Command("cost")]),
    ("sessions", "sessions", &[Command("sessions list")]),
    ("snapshots", "snapshots", &[Function(|cx| History::check_all(cx.settings))]),
    ("jobs", "jobs.db", &[Sqlite, Command("jobs list --all"), Command("missions list --all")]),
    ("tasks", "mind/INBOX.md", &[Function(|cx| TaskList::read(cx.settings).map(drop))]),
    ("cycles", "mind/mind.db", &[Sqlite, Command("cycles list"), Command("mutations list --all")]),
    ("trust", "mind/trust.json", &[Command("trust journal")]),
    ("outbox", "outbox", &[Command("ledger list --outbox")]),
    ("handoff", "handoff/ledger.json", &[Command("handoff list --all")]),
    ("memory", "memory", &[Function(read_notebooks)]),
    ("wiki", "wiki", &[Command("wiki list")]),
    ("index", "index", &[Sqlite]),
    ("scores", "scores.db", &[Sqlite]),
    ("dashboard", "dashboard.json", &[Function(|cx| dashboard::Layout::read(cx).map(drop))]),
    ("extensions", extensions::RECORD_FILE, &[Command("extensions list")]),
    ("mcp", "mcp/journal", &[Function(|cx| Journal::check_all(cx.settings))]),
    ("colima", "colima", &[Function(require_no_recovery)]),
];

pub fn check_all(cx: &Context) -> Result<Vec<Probe>> {
    // A command would also read the files of a project that it is started in.
    let cx = &cx.without_rights_in("/".as_ref());
    let folder = cx.settings.data_path("")?;
    if let Err(error) = require_writable(&folder) {
        let remedy = "make it a folder that you own and can write to, or set CHIME_HOME to one";
        return Ok(vec![Probe::fail("chime-home", &error.message, remedy)]);
    }
    let mut probes = vec![Probe::pass("chime-home", "chime can write to its folder")];
    for (name, file, readers) in STORES {
        let (name, path) = (format!("store-{name}"), cx.settings.data_path(file)?);
        probes.push(check(&name, &path, readers, cx).unwrap_or_else(|error| failure(&name, &error)));
        cx.cancel.check()?;
    }
    Ok(probes)
}

/// Fails unless a file can be made in `folder`, or, if that does not exist yet, in the nearest folder above it.
fn require_writable(folder: &Path) -> Result<()> {
    // Taking a path's components drops a final slash, with which a file in the folder's place would seem absent.
    let existing = folder.ancestors().find(|path| path.components().as_path().exists()).unwrap_or(folder);
    let try_it = || existing.read_dir().and_then(|_| tempfile::tempfile_in(existing));
    try_it().map(drop).map_err(|cause| Error::io("write to", folder, &cause))
}

/// Returns the failure for an error, without the cause that follows its colon, as a parser's may quote the file.
fn failure(name: &str, error: &Error) -> Probe {
    let subject = error.message.split(": ").next().unwrap_or_default();
    Probe::fail(name, &format!("{subject} ({})", error.code), &error.hint)
}

fn check(name: &str, path: &Path, readers: &[Reader], cx: &Context) -> Result<Probe> {
    if !paths::exists(path)? {
        return Ok(Probe::skipped(name, "nothing is stored yet"));
    }
    for reader in readers {
        match reader {
            Command(line) => {
                let outcome = cx.catalog.run_line(&line.split(' ').collect::<Vec<_>>(), cx);
                if outcome.exit_code() != 0 {
                    let code = outcome.error().map(|error| format!(" ({})", error.code)).unwrap_or_default();
                    let detail = format!("{} cannot be read whole{code}", path.display());
                    return Ok(Probe::fail(name, &detail, &format!("run `chime {line}`, which names the problem")));
                }
            }
            Sqlite if path.is_dir() => {
                for file in paths::children_with_extension(path, "db")? {
                    database::check(&file)?;
                }
            }
            Sqlite => database::check(path)?,
            Function(read) => read(cx)?,
        }
    }
    Ok(Probe::pass(name, &format!("{} can be read", path.display())))
}

fn read_notebooks(cx: &Context) -> Result<()> {
    let notebooks = NotebookStore::new(cx.settings)?;
    for name in notebooks.names()? {
        notebooks.read(&name)?;
    }
    Ok(())
}

fn require_no_recovery(cx: &Context) -> Result<()> {
    if Journals::new(cx.settings)?.any_needs_recovery()? {
        return Err(Error::new(
            Code::RecoveryPending,
            "work on a disk was interrupted",
            "run `chime colima status`, which says how to recover",
        ));
    }
    Ok(())
}
