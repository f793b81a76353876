//! Parses a ledger entry and checks that it is intact.
//!
//! The checks are cw's and run in cw's order. They stop at the first failure.

use serde_json::{Map, Value};

use super::{
    Check, Failure,
    FailureCode::*,
    Kind,
    canonical::{MAX_DEPTH, Object, ParseError},
    seal::id_of,
};
use crate::{error::Result, sys::text};

/// The most characters of a value that a failure's detail quotes.
const MAX_QUOTED_CHARS: usize = 200;

/// A ledger entry as it was read, intact or not. Its values are untrusted unless `failure` is `None`.
pub struct Entry {
    object: Option<Object>,
    /// The checks that passed, in the order in which they ran.
    pub passed: Vec<Check>,
    pub failure: Option<Failure>,
    /// The keys that the seal does not cover.
    pub unsealed: Vec<String>,
}

impl Entry {
    /// Returns an entry that has no content and failed with `failure`.
    pub fn refused(failure: Failure) -> Self {
        Self { object: None, passed: Vec::new(), failure: Some(failure), unsealed: Vec::new() }
    }

    /// Parses and verifies the result of a read that was limited to `MAX_BYTES`.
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
        let unsealed = match &outcome {
            Ok(kind) => unsealed_keys(&object, *kind),
            Err(_) => Vec::new(),
        };
        Self { unsealed, failure: outcome.err(), passed, object: Some(object) }
    }

    pub fn is_ok(&self) -> bool {
        self.failure.is_none()
    }

    /// Runs one more check, unless an earlier one failed.
    pub fn require(&mut self, name: Check, check: impl FnOnce(&Self) -> Result<(), Failure>) {
        if !self.is_ok() {
            return;
        }
        match check(self) {
            Ok(()) => self.passed.push(name),
            Err(failure) => self.failure = Some(failure),
        }
    }

    /// Returns the entry's kind, if the entry passed every check.
    pub fn kind(&self) -> Option<Kind> {
        self.verified_object().and_then(kind)
    }

    /// Returns the value of `key` if it is a string, whether or not the entry is intact.
    pub fn text(&self, key: &str) -> Option<String> {
        self.object.as_ref()?.text(key)
    }

    /// Returns the entry without its unsealed keys, if it passed every check.
    pub fn sealed_values(&self) -> Option<Map<String, Value>> {
        let object = self.verified_object()?;
        kind(object)?.keys().map(|key| Some((key.to_owned(), object.value(key)?))).collect()
    }

    /// Returns the suggested diff. Fails unless the entry is a proposal that passed every check.
    pub fn diff(&self) -> Result<String, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let Some(object) = self.object.as_ref().filter(|object| kind(object) == Some(Kind::Proposal)) else {
            return Err(Failure::new(Check::Kind, LedgerNotAProposal, "apply expects a proposal entry, not a review"));
        };
        let json = object.canonical_json("suggestedDiff").filter(|diff| diff.starts_with('"') && diff.len() > 2);
        let Some(json) = json else {
            return Err(Failure::new(Check::Diff, LedgerEmptyDiff, "proposal carries no suggestedDiff to apply"));
        };
        serde_json::from_str(json).map_err(|_| {
            Failure::new(Check::Diff, LedgerDiffNotText, "the diff holds a lone surrogate, which no file can")
        })
    }

    fn verified_object(&self) -> Option<&Object> {
        if self.is_ok() { self.object.as_ref() } else { None }
    }
}

fn unsealed_keys(object: &Object, kind: Kind) -> Vec<String> {
    let is_known = |key: &str| kind.keys().any(|known| known == key);
    object.keys().filter(|key| !is_known(key)).map(str::to_owned).collect()
}

fn parse(bytes: &[u8]) -> Result<Object, Failure> {
    let not_json = |why: String| Failure::without_detail(Check::Parse, LedgerBadJson, why);
    let text = text::decode(bytes).into_unicode_text().map_err(|why| not_json(format!("it {why}")))?;
    let json = strip_code_fence(&text).unwrap_or(&text);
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
        Err(ParseError::Syntax(offset)) => {
            let before = &json[..json.floor_char_boundary(offset)];
            let line = before.split('\n').count();
            let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
            Err(not_json(format!("it is not one JSON value; see line {line}, column {column}")))
        }
    }
}

/// Returns the content of a Markdown code fence, if `text` is one fence with only white space around it.
fn strip_code_fence(text: &str) -> Option<&str> {
    let text = text.trim();
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (opening, rest) = text.split_once(['\n', '\r'])?;
    let language = opening.trim_start_matches(mark);
    let inside = rest.trim_end_matches(mark);
    let opening_marks = opening.len() - language.len();
    let closing_marks = rest.len() - inside.len();
    let is_fence = opening_marks >= 3 && closing_marks >= opening_marks && !language.contains(['{', '[', '"']);
    is_fence.then_some(inside)
}

fn kind(object: &Object) -> Option<Kind> {
    match object.canonical_json("kind")? {
        "\"proposal\"" => Some(Kind::Proposal),
        "\"review\"" => Some(Kind::Review),
        _ => None,
    }
}

/// Runs cw's checks, and adds each one that passes to `passed`. The failure details are part of cw's reports, so they
/// keep cw's wording.
fn check(object: &Object, passed: &mut Vec<Check>) -> Result<Kind, Failure> {
    let actual = |key| quoted(object.canonical_json(key));
    let fail = |name, code, detail: String| Err(Failure::new(name, code, detail));
    passed.push(Check::Structure);

    let Some(kind) = kind(object) else {
        return fail(Check::Kind, LedgerUnknownKind, format!("kind must be proposal|review, got {}", actual("kind")));
    };
    passed.push(Check::Kind);

    if object.canonical_json("schemaVersion") != Some("1") {
        return fail(
            Check::Schema,
            LedgerBadSchema,
            format!("schemaVersion must be 1, got {}", actual("schemaVersion")),
        );
    }
    passed.push(Check::Schema);

    let Some(stored) = object.text("digest").filter(|digest| !digest.is_empty()) else {
        return fail(Check::DigestPresent, LedgerMissingDigest, "digest is absent or not a string".to_owned());
    };
    passed.push(Check::DigestPresent);

    if let Some(field) = kind.fields().iter().find(|field| object.canonical_json(field).is_none()) {
        return fail(Check::Fields, LedgerMissingField, format!("required field {field} is absent"));
    }
    if kind == Kind::Review && !matches!(object.canonical_json("verdict"), Some("\"APPROVED\"" | "\"REJECTED\"")) {
        return fail(
            Check::Verdict,
            LedgerBadVerdict,
            format!("verdict must be APPROVED|REJECTED, got {}", actual("verdict")),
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
        let detail = format!("id {} is not the content-addressed id for this digest (expected {id})", actual("id"));
        return fail(Check::Id, LedgerIdMismatch, detail);
    }
    passed.push(Check::Id);
    Ok(kind)
}

/// Returns the start of a JSON value for a failure's detail. A missing value is `undefined`, as in JavaScript.
fn quoted(json: Option<&str>) -> String {
    json.unwrap_or("undefined").chars().take(MAX_QUOTED_CHARS).collect()
}
