//! Implements `--peer`, which adds the projects of other machines to `status` and `doctor`.
//!
//! A peer is another chime that the user has added as an MCP server.

use std::{panic, path::PathBuf, thread, time::Duration};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    peer_report::PeerReport,
    rows::{Machine, Row},
    selection::{self, ProjectArgs},
};
use crate::{
    capability::Context,
    error::{Code, Result},
    mcp::{
        client::{ServerHandle, TimeoutArgs},
        messages::Object,
    },
    project::{Selection, SelectionRequest, git},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Other machines", about = None, long_about = None)]
pub struct PeerArgs {
    /// Add the projects of a peer in `mcp list`, or just one with NAME:PROJECT; repeatable
    ///
    /// If no local project is chosen, NAME implies --all and the current repository.
    #[arg(long = "peer", id = "peer", value_name = "NAME")]
    peers: Vec<String>,

    #[command(flatten)]
    timeouts: TimeoutArgs,
}

/// This machine's rows, and each peer's report.
type GatheredRows<T, Extra> = (Vec<Row<T>>, Vec<PeerReport<T, Extra>>);

impl PeerArgs {
    pub fn timeout(&self) -> Option<Duration> {
        self.timeouts.timeout
    }

    pub fn is_empty(&self) -> bool {
        self.peers.is_empty()
    }

    /// Returns each peer once, with the projects to request from it. An empty list means all of its projects.
    fn projects_by_peer(&self) -> Vec<(&str, Vec<&str>)> {
        let mut requests: Vec<(&str, Vec<&str>)> = Vec::new();
        for argument in &self.peers {
            let (peer, project) = match argument.split_once(':') {
                // A bare `--peer NAME` asks for every project, and so overrides `--peer NAME:PROJECT`.
                Some((peer, _)) if self.peers.iter().any(|other| other == peer) => (peer, None),
                Some((peer, project)) => (peer, Some(project)),
                None => (argument.as_str(), None),
            };
            match requests.iter_mut().find(|(name, _)| *name == peer) {
                Some((_, projects)) => projects.extend(project),
                None => requests.push((peer, project.into_iter().collect())),
            }
        }
        requests
    }

    /// Chooses this machine's projects.
    ///
    /// If the user chose none, `--peer NAME` implies `--all` and the current repository, while `--peer NAME:PROJECT`
    /// alone implies no local project.
    pub fn select_local(&self, project_args: &ProjectArgs, is_exhaustive: bool, cx: &Context) -> Result<Selection> {
        let request = SelectionRequest { is_exhaustive, searches_folders: true, ..project_args.request() };
        if self.is_empty() || !project_args.is_empty() {
            return match selection::select(&request, cx) {
                // The tag may exist only on a peer.
                Err(error) if error.code == Code::UnknownTag && !self.is_empty() => Ok(Selection::default()),
                selection => selection,
            };
        }

        if self.projects_by_peer().iter().all(|(_, projects)| !projects.is_empty()) {
            return Ok(Selection::default());
        }
        let current_repo: Option<PathBuf> = git::enclosing_root(cx.folder).map(ToOwned::to_owned);
        selection::select(&SelectionRequest { all: true, names: current_repo.as_slice(), ..request }, cx)
    }

    /// Calls `tool` on each peer, in a thread of its own, while `examine_local` makes this machine's rows.
    ///
    /// A peer that fails becomes a row with an error. A name that is not a configured server fails the whole call.
    pub fn gather<T, Extra>(
        &self,
        tool: &str,
        flags: Value,
        project_args: &ProjectArgs,
        cx: &Context,
        examine_local: impl FnOnce() -> Result<Vec<Row<T>>>,
    ) -> Result<GatheredRows<T, Extra>>
    where
        T: DeserializeOwned + Send,
        Extra: DeserializeOwned + Send,
    {
        let mut calls = Vec::new();
        for (peer, projects) in self.projects_by_peer() {
            let arguments = tool_arguments(&flags, &projects, project_args);
            match ServerHandle::open(peer, self.timeouts, cx) {
                Err(error) if error.code == Code::UnknownServer => return Err(error),
                server => calls.push((peer, server, arguments)),
            }
        }

        let (mut rows, reports) = thread::scope(|scope| -> Result<GatheredRows<T, Extra>> {
            let mut threads = Vec::new();
            for (peer, server, arguments) in calls {
                threads.push(scope.spawn(move || {
                    let report = server.and_then(|mut server| PeerReport::parse(peer, &server.call(tool, &arguments)?));
                    report.unwrap_or_else(|error| PeerReport::failed(peer, error))
                }));
            }
            let rows = examine_local()?;
            let reports =
                threads.into_iter().map(|thread| thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
            Ok((rows, reports.collect()))
        })?;

        // If no machine knows the tag, selecting again raises the error that `select_local` held back.
        if rows.is_empty() && !reports.is_empty() && reports.iter().all(PeerReport::is_unknown_tag) {
            selection::select(&project_args.request(), cx)?;
        }
        if !self.is_empty() {
            for row in &mut rows {
                row.peer = Some(Machine(None));
            }
        }
        cx.cancel.check()?;
        Ok((rows, reports))
    }
}

/// Builds the arguments of a peer's tool call from the command's flags and the chosen projects.
///
/// Unset arguments are left out, since a peer of another version would refuse any that it does not know.
fn tool_arguments(flags: &Value, projects: &[&str], project_args: &ProjectArgs) -> Object {
    let selection = json!({"all": projects.is_empty(), "projects": projects, "tag": project_args.request().tags});
    let mut arguments = Object::new();
    for (key, value) in [flags, &selection].into_iter().filter_map(Value::as_object).flatten() {
        let is_unset = *value == false || *value == json!([]);
        if !is_unset {
            arguments.insert(key.clone(), value.clone());
        }
    }
    arguments
}
