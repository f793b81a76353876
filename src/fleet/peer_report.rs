//! Reads the report that a peer returns for `status` or `doctor`. Everything in it is untrusted.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{maybe_known::MaybeKnown, rows::Row};
use crate::{
    error::{Code, Error, Result},
    mcp::client::ToolResult,
    sys::{jsonc, words::first_line},
};

/// How much of a peer's text an error message quotes.
const MAX_QUOTED_CHARS: usize = 200;

/// One peer's report. If the call failed, `projects` is a single row that holds the error.
pub struct PeerReport<T, Extra> {
    pub peer: String,
    pub projects: Vec<Row<T>>,
    /// The report's fields other than its rows. It is `None` if the call failed or the peer does not know the tag.
    pub extra: Option<Extra>,
}

/// The fields that every report has.
#[derive(Deserialize)]
struct Envelope {
    projects: Option<Vec<Value>>,
    error: Option<PeerError>,
}

/// An error as a peer reports it. A newer peer may use a code that this release does not have.
#[derive(Deserialize)]
struct PeerError {
    code: MaybeKnown<Code>,
    message: String,
    hint: String,
}

/// The fields that every row has.
#[derive(Deserialize)]
struct RowHeader {
    name: String,
    path: String,
    error: Option<Value>,
}

impl<T: DeserializeOwned, Extra: DeserializeOwned> PeerReport<T, Extra> {
    /// Reads the result of a tool call. A row whose data cannot be read becomes a row with an error.
    pub fn parse(peer: &str, result: &ToolResult) -> Result<Self> {
        let report = &result.structured_content;
        let rows = match jsonc::from_value(report) {
            Ok(Envelope { projects: Some(rows), .. }) => rows,
            Ok(Envelope { error: Some(error), .. }) if error.code == Code::UnknownTag => {
                return Ok(Self { peer: peer.to_owned(), projects: Vec::new(), extra: None });
            }
            Ok(Envelope { error: Some(error), .. }) => return Err(attribute_to_peer(peer, error)),
            other => {
                let text = result.content.iter().find_map(|block| block.text());
                let quoted_text = text.map(|text| first_line(text, MAX_QUOTED_CHARS));
                let reason = quoted_text.or(other.err()).unwrap_or_else(|| "it has no projects".to_owned());
                return Err(unreadable(peer, &reason));
            }
        };
        let projects = rows.iter().map(|row| parse_row(peer, row)).collect::<Result<_>>()?;
        Ok(Self { peer: peer.to_owned(), projects, extra: Some(deserialize(peer, report)?) })
    }

    /// Returns the report of a peer that could not be called, or whose response could not be read.
    pub fn failed(peer: &str, error: Error) -> Self {
        let row = Row::named(peer.to_owned(), String::new(), Err(error)).with_peer(peer);
        Self { peer: peer.to_owned(), projects: vec![row], extra: None }
    }

    /// Returns whether the peer refused the call because it does not know a `--tag`.
    pub fn is_unknown_tag(&self) -> bool {
        self.extra.is_none() && self.projects.is_empty()
    }
}

fn parse_row<T: DeserializeOwned>(peer: &str, row: &Value) -> Result<Row<T>> {
    let RowHeader { name, path, error } = deserialize(peer, row)?;
    let data = match error {
        Some(error) => deserialize(peer, &error).and_then(|error| Err(attribute_to_peer(peer, error))),
        None => deserialize(peer, row),
    };
    Ok(Row::named(name, path, data).with_peer(peer))
}

fn deserialize<T: DeserializeOwned>(peer: &str, value: &Value) -> Result<T> {
    jsonc::from_value(value).map_err(|reason| unreadable(peer, &reason))
}

fn unreadable(peer: &str, reason: &str) -> Error {
    let message = format!("cannot read the report from `{peer}`: {reason}");
    Error::new(Code::ServerFailed, message, "check that the peer is chime, and upgrade this chime if the peer is newer")
}

/// Labels an error as the peer's, so that the peer cannot pass its words off as chime's.
///
/// The code is kept only if it exits 2 or 3, because a peer must not choose this command's exit code. An unknown code
/// has no exit code here, so it is quoted in the message instead.
fn attribute_to_peer(peer: &str, error: PeerError) -> Error {
    let mut message = format!("`{peer}` says: {}", error.message);
    let code = match error.code {
        MaybeKnown::Known(code) if (2..=3).contains(&code.exit_code()) => code,
        MaybeKnown::Known(_) => Code::ServerFailed,
        MaybeKnown::Unknown(code) => {
            message += &format!(" (code `{code}`)");
            Code::ServerFailed
        }
    };
    Error::new(code, message, format!("on `{peer}`: {}", error.hint))
}
