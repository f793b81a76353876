//! Whether an entry is intact. The checks are cw's, in cw's order, and the first failure ends them.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::{
    Check, Failure, Kind,
    Refusal::*,
    Signers,
    canonical::{MAX_DEPTH, Object, ParseError},
    seal::id_of,
};
use crate::{
    error::Result,
    sys::{text, words::some_of},
};

pub const MAX_BYTES: u64 = 64 << 20;
const QUOTED_CHARS: usize = 200;

/// An entry as it was read, intact or not. Until `failure` is `None`, its values are only claims.
pub struct Entry {
    object: Option<Object>,
    pub passed: Vec<Check>,
    pub failure: Option<Failure>,
    /// The keys that the seal does not cover.
    pub unsealed: Vec<String>,
}

/// What is asked of an entry beyond being intact.
#[derive(Default)]
pub struct Policy {
    pub kind: Option<Kind>,
    /// Refuse keys outside the seal.
    pub is_strict: bool,
    pub signers: Option<Signers>,
}

impl Entry {
    pub fn refused(failure: Failure) -> Self {
        Self { object: None, passed: Vec::new(), failure: Some(failure), unsealed: Vec::new() }
    }

    /// From what a reader gave, with `MAX_BYTES` as its limit.
    pub fn read(bytes: std::io::Result<impl AsRef<[u8]>>) -> Self {
        match bytes {
            Ok(bytes) => parse(bytes.as_ref()).map_or_else(Self::refused, Self::verify),
            Err(cause) if cause.kind() == std::io::ErrorKind::FileTooLarge => {
                Self::refused(Failure::new(Check::Parse, LedgerTooLarge, "an entry may have at most 64 MiB"))
            }
            Err(cause) => Self::refused(Failure::new(Check::File, LedgerEntryUnreadable, cause.to_string())),
        }
    }

    fn verify(object: Object) -> Self {
        let mut passed = Vec::with_capacity(8);
        let outcome = check(&object, &mut passed);
        let outside = |kind: &Kind| {
            object.keys().filter(|key| !kind.keys().any(|known| known == *key)).map(str::to_owned).collect()
        };
        Self {
            unsealed: outcome.as_ref().map(outside).unwrap_or_default(),
            failure: outcome.err(),
            passed,
            object: Some(object),
        }
    }

    pub fn is_ok(&self) -> bool {
        self.failure.is_none()
    }

    /// Runs one more check, unless an earlier one failed.
    pub fn require(&mut self, name: Check, check: impl FnOnce(&Self) -> Result<(), Failure>) {
        match self.is_ok().then(|| check(self)) {
            Some(Ok(())) => self.passed.push(name),
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
    }

    /// Its kind, if it passed.
    pub fn kind(&self) -> Option<Kind> {
        self.object.as_ref().filter(|_| self.is_ok()).and_then(kind)
    }

    /// A value that is a string.
    pub fn text(&self, key: &str) -> Option<String> {
        self.object.as_ref()?.text(key)
    }

    /// The entry without whatever is outside the seal, if it passed.
    pub fn sealed_values(&self) -> Option<Map<String, Value>> {
        let object = self.object.as_ref().filter(|_| self.is_ok())?;
        kind(object)?.keys().map(|key| Some((key.to_owned(), object.value(key)?))).collect()
    }

    /// The diff, which only a proposal that passed gives up.
    pub fn diff(&self) -> Result<String, Failure> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let Some(object) = self.object.as_ref().filter(|object| kind(object) == Some(Kind::Proposal)) else {
            return Err(Failure::new(Check::Kind, LedgerNotAProposal, "apply expects a proposal entry, not a review"));
        };
        let spelling = object.spelling("suggestedDiff").filter(|diff| diff.starts_with('"') && diff.len() > 2);
        let spelling = spelling
            .ok_or_else(|| Failure::new(Check::Diff, LedgerEmptyDiff, "proposal carries no suggestedDiff to apply"))?;
        serde_json::from_str(spelling).map_err(|_| {
            Failure::new(Check::Diff, LedgerDiffNotText, "the diff holds a lone surrogate, which no file can")
        })
    }
}

impl Policy {
    /// `file` is where the entry came from, and so where its signature lies.
    pub fn apply(&self, entry: &mut Entry, file: impl FnOnce() -> Option<PathBuf>) -> Result<()> {
        if let Some(wanted) = self.kind {
            let code = if wanted == Kind::Proposal { LedgerNotAProposal } else { LedgerNotAReview };
            entry.require(Check::ExpectedKind, |entry| match entry.kind() {
                Some(kind) if kind == wanted => Ok(()),
                _ => Err(Failure::new(Check::ExpectedKind, code, format!("a {wanted} was asked for"))),
            });
        }
        if self.is_strict {
            entry.require(Check::Strict, |entry| match entry.unsealed.as_slice() {
                [] => Ok(()),
                keys => Err(Failure::new(
                    Check::Strict,
                    LedgerUnsealedField,
                    format!("outside the seal: {}", some_of(keys)),
                )),
            });
        }
        if let Some(signers) = self.signers.as_ref().filter(|_| entry.is_ok()) {
            let outcome = signers.check(entry, file().as_deref())?;
            entry.require(Check::Signature, |_| outcome);
        }
        Ok(())
    }
}

fn parse(bytes: &[u8]) -> Result<Object, Failure> {
    let not_json = |why: String| Failure::without_detail(Check::Parse, LedgerBadJson, why);
    let text = text::decode(bytes).checked_unicode().map_err(|why| not_json(format!("it {why}")))?;
    let json = unfenced(&text).unwrap_or(&text);
    match Object::parse(json) {
        Ok(object) => {
            object.ok_or_else(|| Failure::new(Check::Structure, LedgerNotObject, "entry is not a JSON object"))
        }
        Err(ParseError::TooDeep) => {
            Err(Failure::new(Check::Parse, LedgerTooDeep, format!("more than {MAX_DEPTH} levels of nesting")))
        }
        Err(ParseError::DuplicateKey(key)) => Err(Failure::new(
            Check::Parse,
            LedgerDuplicateKey,
            format!("the key {} is there twice", quoted(Some(&key))),
        )),
        Err(ParseError::Syntax(_)) if json.trim().is_empty() => Err(not_json("it is empty".to_owned())),
        Err(ParseError::Syntax(at)) => {
            let before = &json[..json.floor_char_boundary(at)];
            let (line, column) =
                (before.split('\n').count(), before.chars().rev().take_while(|c| *c != '\n').count() + 1);
            Err(not_json(format!("it is not one JSON value; see line {line}, column {column}")))
        }
    }
}

/// What is inside a Markdown code fence that has nothing but white space around it.
fn unfenced(text: &str) -> Option<&str> {
    let text = text.trim();
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (opening, rest) = text.split_once(['\n', '\r'])?;
    let (language, inside) = (opening.trim_start_matches(mark), rest.trim_end_matches(mark));
    let (opened, closed) = (opening.len() - language.len(), rest.len() - inside.len());
    (opened >= 3 && closed >= opened && !language.contains(['{', '[', '"'])).then_some(inside)
}

fn kind(object: &Object) -> Option<Kind> {
    match object.spelling("kind")? {
        "\"proposal\"" => Some(Kind::Proposal),
        "\"review\"" => Some(Kind::Review),
        _ => None,
    }
}

/// The details are part of cw's reports, so they keep its wording.
fn check(object: &Object, passed: &mut Vec<Check>) -> Result<Kind, Failure> {
    let got = |key| quoted(object.spelling(key));
    let fail = |name, code, detail: String| Err(Failure::new(name, code, detail));
    passed.push(Check::Structure);
    let Some(kind) = kind(object) else {
        return fail(Check::Kind, LedgerUnknownKind, format!("kind must be proposal|review, got {}", got("kind")));
    };
    passed.push(Check::Kind);
    if object.spelling("schemaVersion") != Some("1") {
        return fail(Check::Schema, LedgerBadSchema, format!("schemaVersion must be 1, got {}", got("schemaVersion")));
    }
    passed.push(Check::Schema);
    let Some(stored) = object.text("digest").filter(|digest| !digest.is_empty()) else {
        return fail(Check::DigestPresent, LedgerMissingDigest, "digest is absent or not a string".to_owned());
    };
    passed.push(Check::DigestPresent);
    if let Some(field) = kind.fields().iter().find(|field| object.spelling(field).is_none()) {
        return fail(Check::Fields, LedgerMissingField, format!("required field {field} is absent"));
    }
    if kind == Kind::Review && !matches!(object.spelling("verdict"), Some("\"APPROVED\"" | "\"REJECTED\"")) {
        return fail(
            Check::Verdict,
            LedgerBadVerdict,
            format!("verdict must be APPROVED|REJECTED, got {}", got("verdict")),
        );
    }
    passed.push(Check::Fields);
    let digest = kind.digest(object);
    if digest != stored {
        return fail(
            Check::Digest,
            LedgerDigestMismatch,
            format!("stored digest does not match content (recomputed {digest})"),
        );
    }
    passed.push(Check::Digest);
    let id = id_of(&digest);
    if object.text("id").as_ref() != Some(&id) {
        let detail = format!("id {} is not the content-addressed id for this digest (expected {id})", got("id"));
        return fail(Check::Id, LedgerIdMismatch, detail);
    }
    passed.push(Check::Id);
    Ok(kind)
}

fn quoted(spelling: Option<&str>) -> String {
    spelling.unwrap_or("undefined").chars().take(QUOTED_CHARS).collect()
}
