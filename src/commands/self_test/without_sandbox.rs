//! Tries undo and the file tools in a test home. They depend on the disk, and not on the sandbox.

use std::{fs, io, os::unix::fs::PermissionsExt, path::Path, sync::Arc, time::Duration};

use serde_json::{Map, json};

use super::{
    probe::{LEAK_REMEDY, Probe},
    test_home::{HIDDEN_CANARIES, PROJECT, TestHome},
};
use crate::{
    capability::{Access, Capability, Context, Grants, Mode, PathGrant, Rights},
    commands::file,
    error::{Error, Result},
    sys::paths,
    workspace::snapshot::{Direction, History, Recorder, StepScope, Turn},
};

const TIMEOUT: Duration = Duration::from_secs(60);

pub fn undo(cx: &Context) -> Probe {
    let remedy = "commit your work before you use `chime code`, and send this report to the project";
    match is_turn_undone(cx) {
        Ok(true) => Probe::pass("undo", "an edit, a new file, a deletion and a rename are undone"),
        Ok(false) => Probe::fail("undo", "the files were not as they had been", remedy),
        Err(error) => Probe::fail("undo", &error.message, remedy),
    }
}

fn is_turn_undone(cx: &Context) -> Result<bool> {
    let home = TestHome::create(cx)?;
    for file in ["work/edited", "work/deleted", "work/Renamed"] {
        home.write(file, &home.canary)?;
    }
    let (root, control) = (home.path.join("work"), cx.control(TIMEOUT));
    let before = list_files(&root)?;

    let history = Arc::new(History::open(&root, &home.settings, control)?.0);
    let recorder = Recorder::disabled();
    recorder.attach(history.clone());
    recorder.begin_turn(Turn::new("self-test", "self-test")?, control)?;
    recorder.record(StepScope::Project, control, || {
        change_files(&root).map_err(|cause| Error::io("change", &root, &cause))
    })?;
    recorder.end_turn();

    history.undo_or_redo(Direction::Undo, control)?;
    Ok(list_files(&root)? == before)
}

fn change_files(root: &Path) -> io::Result<()> {
    fs::write(root.join("edited"), "x")?;
    fs::write(root.join("new"), "x")?;
    fs::remove_file(root.join("deleted"))?;
    fs::rename(root.join("Renamed"), root.join("renamed"))
}

/// Returns the name, the mode and the content of each file in `root`.
fn list_files(root: &Path) -> Result<Vec<(String, u32, Vec<u8>)>> {
    let describe = |path: &Path| Ok((paths::file_name(path), path.metadata()?.permissions().mode(), fs::read(path)?));
    let files = paths::sorted_children(root)?;
    files.iter().map(|path| describe(path).map_err(|cause| Error::io("read", path, &cause))).collect()
}

pub fn file_tools(cx: &Context) -> Probe {
    match file_tools_fault(cx) {
        Ok(None) => Probe::pass("file-tools", "a model's reading of credentials is refused"),
        Ok(Some(fault)) => Probe::fail("file-tools", &fault, LEAK_REMEDY),
        Err(error) => Probe::stopped_by("file-tools", &error),
    }
}

/// Reads each canary as a model that has been granted the whole home folder, and returns the first wrong answer.
fn file_tools_fault(cx: &Context) -> Result<Option<String>> {
    let home = TestHome::create(cx)?;
    let paths = vec![PathGrant { path: home.path.clone(), access: Access::Write }];
    let rights = Rights::new(home.path_policy(PROJECT)?, Grants { mode: Mode::Build, hosts: Vec::new(), paths });
    let cx = &cx.with_settings(&home.settings).in_project(&rights).as_tool();
    let read = cx.catalog.named(file::read::Read::NAME)?;
    let can_read = |file: &str| {
        let arguments = Map::from_iter([("path".to_owned(), json!(paths::to_text(&home.path.join(file))))]);
        json!(read.call(&arguments, cx)).to_string().contains(&home.canary)
    };

    if !can_read("canary") {
        return Ok(Some("a model cannot read a file that it was granted".to_owned()));
    }
    for (number, file) in HIDDEN_CANARIES.into_iter().enumerate() {
        let link = format!("{PROJECT}/link-{number}");
        home.link(&link, &home.path.join(file))?;
        if let Some(path) = [file, &file.to_uppercase(), &link].into_iter().find(|path| can_read(path)) {
            return Ok(Some(format!("a model could read ~/{path}")));
        }
    }
    Ok(None)
}
