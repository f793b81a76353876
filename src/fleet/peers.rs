//! Other machines' rows, for `status` and `doctor`. A peer is a chime that is one of the person's MCP servers.

use std::thread;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    rows::{Machine, Row},
    selection::{self, ProjectArgs},
};
use crate::{
    capability::Context,
    error::{Code, Error, Result},
    mcp::{
        client::{ServerHandle, TimeoutArgs, ToolResult},
        messages::Object,
    },
    project::{Request, Selection, git},
    sys::{jsonc, words::first_line},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Other machines", about = None, long_about = None)]
pub struct Peers {
    /// Add the projects of this chime from `mcp list`, or NAME:PROJECT for one; repeatable
    ///
    /// With no project chosen here, a whole peer goes beside --all and the current repository.
    #[arg(long = "peer", id = "peer", value_name = "NAME")]
    peers: Vec<String>,

    #[command(flatten)]
    patience: TimeoutArgs,
}

/// This machine's rows, and each peer's answer.
type Board<T, Rest> = (Vec<Row<T>>, Vec<Answer<T, Rest>>);

/// What one peer said. If it could not, `projects` is one row with the error.
pub struct Answer<T, Rest> {
    pub peer: String,
    pub projects: Vec<Row<T>>,
    /// The other fields of its report.
    pub rest: Option<Rest>,
}

#[derive(Deserialize)]
struct Report {
    projects: Option<Vec<Value>>,
    error: Option<Error>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    path: String,
    error: Option<Value>,
}

impl Peers {
    pub fn is_given(&self) -> bool {
        !self.peers.is_empty()
    }

    /// Each peer once, with the projects wanted of it, or none for all.
    fn wanted(&self) -> Vec<(&str, Vec<&str>)> {
        let mut wanted: Vec<(&str, Vec<&str>)> = Vec::new();
        for (peer, project) in self
            .peers
            .iter()
            .map(|it| it.split_once(':').map_or((it.as_str(), None), |(peer, project)| (peer, Some(project))))
        {
            let project = project.filter(|_| !self.peers.iter().any(|whole| whole == peer));
            match wanted.iter_mut().find(|(known, _)| *known == peer) {
                Some((_, projects)) => projects.extend(project),
                None => wanted.push((peer, Vec::from_iter(project))),
            }
        }
        wanted
    }

    /// This machine's projects.
    pub fn select(&self, choice: &ProjectArgs, is_exhaustive: bool, cx: &Context) -> Result<Selection> {
        let request = Request { is_exhaustive, searches_folders: true, ..choice.request() };
        if self.peers.is_empty() || !choice.is_empty() {
            return match selection::select(&request, cx) {
                // It may be one that only a peer has.
                Err(error) if error.code == Code::UnknownTag && !self.peers.is_empty() => Ok(Selection::default()),
                selection => selection,
            };
        }
        if self.wanted().iter().all(|(_, projects)| !projects.is_empty()) {
            return Ok(Selection::default());
        }
        let current = Vec::from_iter(git::enclosing_root(cx.folder).map(ToOwned::to_owned));
        selection::select(&Request { all: true, names: &current, ..request }, cx)
    }

    /// Calls `tool` on each peer while `locally` runs.
    pub fn beside<T, Rest>(
        &self,
        tool: &str,
        arguments: Value,
        choice: &ProjectArgs,
        cx: &Context,
        locally: impl FnOnce() -> Result<Vec<Row<T>>>,
    ) -> Result<Board<T, Rest>>
    where
        T: DeserializeOwned + Send,
        Rest: DeserializeOwned + Send,
    {
        let mut links = Vec::new();
        for (peer, projects) in self.wanted() {
            let arguments = with_choice(&arguments, &projects, choice);
            match ServerHandle::open(peer, self.patience, cx) {
                Err(error) if error.code == Code::UnknownServer => return Err(error),
                link => links.push((peer, link, arguments)),
            }
        }
        let (mut rows, answers): Board<T, Rest> = thread::scope(|scope| {
            let asked = links.into_iter().map(|(peer, link, arguments)| {
                scope.spawn(move || {
                    let answer = link.and_then(|mut link| read(peer, &link.call(tool, &arguments)?));
                    answer.unwrap_or_else(|error| failed(peer, error))
                })
            });
            let asked: Vec<_> = asked.collect();
            let rows = locally();
            let join = |asked: thread::ScopedJoinHandle<_>| {
                asked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            rows.map(|rows| (rows, asked.into_iter().map(join).collect()))
        })?;
        let knows_no_tag = |answer: &Answer<T, Rest>| answer.rest.is_none() && answer.projects.is_empty();
        if rows.is_empty() && !answers.is_empty() && answers.iter().all(knows_no_tag) {
            selection::select(&choice.request(), cx)?;
        }
        rows.iter_mut().for_each(|row| row.peer = (!self.peers.is_empty()).then_some(Machine(None)));
        cx.cancel.check().map(|()| (rows, answers))
    }
}

/// Only what is set, so that a peer of another version has less to refuse.
fn with_choice(arguments: &Value, projects: &[&str], choice: &ProjectArgs) -> Object {
    let choice = json!({"all": projects.is_empty(), "projects": projects, "tag": choice.request().tags});
    let all = [arguments, &choice].into_iter().filter_map(Value::as_object).flatten();
    all.filter(|(_, value)| **value != false && **value != json!([]))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn failed<T, Rest>(peer: &str, error: Error) -> Answer<T, Rest> {
    let row = Row::named(peer.to_owned(), String::new(), Err(error)).on(peer);
    Answer { peer: peer.to_owned(), projects: vec![row], rest: None }
}

fn unreadable(peer: &str, why: &str) -> Error {
    let hint = "see that it is a chime, and upgrade this one if that is newer";
    Error::new(Code::ServerFailed, format!("the answer of `{peer}` is no report that this chime knows: {why}"), hint)
}

/// A peer does not get to choose this command's exit code, or to pass its words off as chime's.
fn reported_by(peer: &str, error: Error) -> Error {
    let code = if (2..=3).contains(&error.code.exit_code()) { error.code } else { Code::ServerFailed };
    Error::new(code, format!("`{peer}` says: {}", error.message), format!("on `{peer}`: {}", error.hint))
}

fn read<T: DeserializeOwned, Rest: DeserializeOwned>(peer: &str, result: &ToolResult) -> Result<Answer<T, Rest>> {
    let report = &result.structured_content;
    let said = result.content.iter().find_map(|block| block.text()).map(|text| first_line(text, 200));
    let unreadable = |why: String| unreadable(peer, &why);
    let rows = match jsonc::typed(report) {
        Ok(Report { projects: Some(rows), .. }) => rows,
        Ok(Report { error: Some(error), .. }) if error.code == Code::UnknownTag => {
            return Ok(Answer { peer: peer.to_owned(), projects: Vec::new(), rest: None });
        }
        Ok(Report { error: Some(error), .. }) => return Err(reported_by(peer, error)),
        other => return Err(unreadable(said.or(other.err()).unwrap_or_else(|| "it has no projects".to_owned()))),
    };
    let row = |row: &Value| {
        let Named { name, path, error } = jsonc::typed(row).map_err(unreadable)?;
        let found = match error {
            Some(error) => Err(jsonc::typed(&error).map_or_else(unreadable, |error| reported_by(peer, error))),
            None => jsonc::typed(row).map_err(unreadable),
        };
        Ok(Row::named(name, path, found).on(peer))
    };
    let projects = rows.iter().map(row).collect::<Result<_>>()?;
    Ok(Answer { peer: peer.to_owned(), projects, rest: Some(jsonc::typed(report).map_err(unreadable)?) })
}
