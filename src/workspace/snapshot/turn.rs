//! What one turn changed, and how that is stored.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Component,
};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use super::{
    blobs::Blob,
    tree::{Difference, Name, State},
};
use crate::{
    error::Result,
    sys::{clock::Time, random, words},
};

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

#[derive(Clone, Copy, PartialEq)]
pub struct Change {
    pub before: State,
    pub after: State,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<[String; 3]>", into = "Vec<[String; 3]>")]
pub struct Changes(pub BTreeMap<Name, Change>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub id: String,
    pub session: String,
    pub time: Time,
    /// The start of what was asked.
    pub title: String,
    pub changes: Changes,
    /// Changed, and too large or not readable.
    #[serde(rename = "notKept")]
    pub unrecorded: BTreeSet<String>,
}

impl Changes {
    /// All but folders.
    pub fn files(&self) -> impl Iterator<Item = (&Name, &Change)> {
        self.0.iter().filter(|(_, change)| change.before.blob().or(change.after.blob()).is_some())
    }

    pub(super) fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.0.values().flat_map(|change| [change.before.blob(), change.after.blob()]).flatten()
    }

    pub(super) fn reversed(&self) -> Self {
        Self(self.0.iter().map(|(name, it)| (name.clone(), Change { before: it.after, after: it.before })).collect())
    }

    /// Gives false if `next` does not start where these end, and then takes `next` alone.
    pub(super) fn then(&mut self, name: &Name, next: Change) -> bool {
        let earlier = self.0.remove(name);
        let joins = earlier.is_none_or(|earlier| earlier.after == next.before);
        let before = earlier.filter(|_| joins).unwrap_or(next).before;
        if before != next.after {
            self.0.insert(name.clone(), Change { before, after: next.after });
        }
        joins
    }
}

impl Turn {
    pub fn new(session: &str, request: &str) -> Result<Self> {
        let (id, title) = (random::token()?[..16].to_owned(), words::first_line(request, 60));
        Ok(Self {
            id,
            session: session.to_owned(),
            time: Time::now()?,
            title,
            changes: Changes::default(),
            unrecorded: BTreeSet::new(),
        })
    }

    /// Where the person edited a file between two steps, undo goes back only as far as their version.
    pub(super) fn add(&mut self, difference: Difference) {
        for (name, change) in &difference.changes {
            self.changes.then(name, *change);
        }
        for name in difference.unrecorded {
            self.changes.0.remove(&name);
            self.unrecorded.insert(name.text());
        }
    }

    /// Those that are not as they were at an earlier point of this turn.
    pub fn files_changed_since(&self, earlier: &Self) -> Vec<String> {
        let both = self.changes.files().chain(earlier.changes.files()).map(|(name, _)| name);
        let differing = both.filter(|name| self.changes.0.get(name) != earlier.changes.0.get(name)).map(Name::text);
        Vec::from_iter(BTreeSet::from_iter(differing.chain(self.unrecorded.difference(&earlier.unrecorded).cloned())))
    }

    pub fn changed_files(&self) -> Vec<String> {
        let all = self.changes.files().map(|(name, _)| name.text()).chain(self.unrecorded.iter().cloned());
        Vec::from_iter(BTreeSet::from_iter(all))
    }
}

fn spell(state: State) -> String {
    match state {
        State::Absent => "absent".to_owned(),
        State::Folder { mode } => format!("folder {mode:o}"),
        State::File { blob, mode } => format!("file {mode:o} {}", blob.hex()),
        State::Link { blob } => format!("link {}", blob.hex()),
    }
}

fn parse(state: &str) -> Option<State> {
    Some(match state.split(' ').collect::<Vec<_>>()[..] {
        ["absent"] => State::Absent,
        ["folder", mode] => State::Folder { mode: u32::from_str_radix(mode, 8).ok()? },
        ["file", mode, blob] => State::File { blob: Blob::parse(blob)?, mode: u32::from_str_radix(mode, 8).ok()? },
        ["link", blob] => State::Link { blob: Blob::parse(blob)? },
        _ => return None,
    })
}

impl From<Changes> for Vec<[String; 3]> {
    fn from(changes: Changes) -> Self {
        changes
            .0
            .iter()
            .map(|(name, it)| [percent_encode(&name.0, ESCAPED).to_string(), spell(it.before), spell(it.after)])
            .collect()
    }
}

impl TryFrom<Vec<[String; 3]>> for Changes {
    type Error = &'static str;

    fn try_from(rows: Vec<[String; 3]>) -> Result<Self, Self::Error> {
        let change = |[name, before, after]: &[String; 3]| {
            let name = Name(percent_decode_str(name).collect());
            let is_inside =
                !name.0.is_empty() && name.path().components().all(|part| matches!(part, Component::Normal(_)));
            is_inside.then_some((name, Change { before: parse(before)?, after: parse(after)? }))
        };
        rows.iter()
            .map(change)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or("a change is not a path in the project and two states")
    }
}
