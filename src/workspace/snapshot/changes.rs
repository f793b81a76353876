//! Defines a set of changes to a project's paths, and the form in which it is stored as JSON.

use std::{collections::BTreeMap, path::Component};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use super::{
    blob_id::BlobId,
    path_state::{PathState, RelativePath},
};

/// The ASCII bytes that are percent-encoded in a stored path. Bytes outside ASCII are always encoded.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

/// A change of one path from one state to another.
#[derive(Clone, Copy, PartialEq)]
pub struct Change {
    pub before: PathState,
    pub after: PathState,
}

impl Change {
    pub(super) fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    /// Returns the blobs of the old and the new state, for those that have one.
    pub(super) fn blobs(self) -> impl Iterator<Item = BlobId> {
        [self.before, self.after].into_iter().filter_map(PathState::blob)
    }
}

/// Changes by path. They are stored as rows of `[path, before, after]`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<[String; 3]>", into = "Vec<[String; 3]>")]
pub struct Changes(pub BTreeMap<RelativePath, Change>);

impl Changes {
    /// Returns the changes to files and links, without those that involve only a folder.
    pub fn files(&self) -> impl Iterator<Item = (&RelativePath, &Change)> {
        self.0.iter().filter(|(_, change)| change.blobs().next().is_some())
    }

    pub(super) fn blobs(&self) -> impl Iterator<Item = BlobId> {
        self.0.values().flat_map(|change| change.blobs())
    }

    pub(super) fn reversed(&self) -> Self {
        Self(self.0.iter().map(|(path, change)| (path.clone(), change.reversed())).collect())
    }

    /// Combines `next` with the earlier change to `path`, and drops the result if it changes nothing.
    ///
    /// Returns `false` if `next` does not start where the earlier change ended. `next` then replaces that change.
    pub(super) fn append(&mut self, path: &RelativePath, next: Change) -> bool {
        let earlier = self.0.remove(path);
        let is_continuous = earlier.is_none_or(|earlier| earlier.after == next.before);
        let before = match earlier {
            Some(earlier) if is_continuous => earlier.before,
            _ => next.before,
        };
        if before != next.after {
            self.0.insert(path.clone(), Change { before, after: next.after });
        }
        is_continuous
    }
}

fn format_state(state: PathState) -> String {
    match state {
        PathState::Absent => "absent".to_owned(),
        PathState::Folder { mode } => format!("folder {mode:o}"),
        PathState::File { blob, mode } => format!("file {mode:o} {}", blob.hex()),
        PathState::Link { blob } => format!("link {}", blob.hex()),
    }
}

fn parse_state(text: &str) -> Option<PathState> {
    let parse_mode = |mode| u32::from_str_radix(mode, 8).ok();
    let words: Vec<&str> = text.split(' ').collect();
    match words[..] {
        ["absent"] => Some(PathState::Absent),
        ["folder", mode] => Some(PathState::Folder { mode: parse_mode(mode)? }),
        ["file", mode, blob] => Some(PathState::File { blob: BlobId::parse(blob)?, mode: parse_mode(mode)? }),
        ["link", blob] => Some(PathState::Link { blob: BlobId::parse(blob)? }),
        _ => None,
    }
}

/// Parses one stored row. Rejects a path that could lead out of the project, because a restore would write there.
fn parse_row([path, before, after]: &[String; 3]) -> Option<(RelativePath, Change)> {
    let path = RelativePath(percent_decode_str(path).collect());
    let is_inside = !path.0.is_empty() && path.as_path().components().all(|part| matches!(part, Component::Normal(_)));
    if !is_inside {
        return None;
    }
    Some((path, Change { before: parse_state(before)?, after: parse_state(after)? }))
}

impl From<Changes> for Vec<[String; 3]> {
    fn from(changes: Changes) -> Self {
        let format_row = |(path, change): (&RelativePath, &Change)| {
            [percent_encode(&path.0, ESCAPED).to_string(), format_state(change.before), format_state(change.after)]
        };
        changes.0.iter().map(format_row).collect()
    }
}

impl TryFrom<Vec<[String; 3]>> for Changes {
    type Error = &'static str;

    fn try_from(rows: Vec<[String; 3]>) -> Result<Self, Self::Error> {
        let changes: Option<BTreeMap<_, _>> = rows.iter().map(parse_row).collect();
        changes.map(Self).ok_or("a change is not a path in the project and two states")
    }
}
