//! What a call came to: a report, an error or both, as text, JSON and an exit code.

use std::fmt::Write;

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;

use super::Page;
use crate::{
    error::{Error, Result},
    sys::text::is_unprintable,
};

#[derive(Clone)]
pub enum Verdict {
    Yes,
    No,
    /// There is a report, and it is not the whole answer.
    Incomplete(Error),
}

impl Verdict {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Yes => 0,
            Self::No => 1,
            Self::Incomplete(error) => error.code.exit_code(),
        }
    }
}

impl From<bool> for Verdict {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

impl From<Option<Error>> for Verdict {
    fn from(failure: Option<Error>) -> Self {
        failure.map_or(Self::Yes, Self::Incomplete)
    }
}

pub trait Render: Send {
    /// The report is a document in its own right, so `--json` adds no `ok` to it.
    const IS_DOCUMENT: bool = false;

    fn text(&self, page: &mut Page);

    fn verdict(&self) -> Verdict {
        Verdict::Yes
    }
}

#[derive(Serialize, JsonSchema)]
struct Envelope<'a, R> {
    /// True exactly when the exit code is 0.
    ok: bool,
    #[serde(flatten)]
    report: Option<&'a R>,
    /// Present when the exit code is 2 or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a Error>,
}

trait AnyReport: Send {
    fn text(&self, page: &mut Page);
    fn json(&self, ok: bool, error: Option<&Error>, page: &mut Page);
    fn value(&self, ok: bool, error: Option<&Error>) -> serde_json::Result<Value>;
}

impl<R: Render + Serialize> AnyReport for R {
    fn text(&self, page: &mut Page) {
        Render::text(self, page);
    }

    fn json(&self, ok: bool, error: Option<&Error>, page: &mut Page) {
        if R::IS_DOCUMENT {
            page.json(self)
        } else {
            page.document(&json_text(&Envelope { ok, report: Some(self), error }))
        }
    }

    fn value(&self, ok: bool, error: Option<&Error>) -> serde_json::Result<Value> {
        if R::IS_DOCUMENT {
            serde_json::to_value(self)
        } else {
            serde_json::to_value(Envelope { ok, report: Some(self), error })
        }
    }
}

pub struct Outcome {
    report: Option<Box<dyn AnyReport>>,
    verdict: Verdict,
}

impl Outcome {
    pub fn of<R: Render + Serialize + 'static>(result: Result<R>) -> Self {
        match result {
            Ok(report) => Self { verdict: report.verdict(), report: Some(Box::new(report)) },
            Err(error) => error.into(),
        }
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    pub fn error(&self) -> Option<&Error> {
        match &self.verdict {
            Verdict::Incomplete(error) => Some(error),
            Verdict::Yes | Verdict::No => None,
        }
    }

    pub fn exit_code(&self) -> u8 {
        self.verdict.exit_code()
    }

    pub fn text(&self, page: &mut Page) {
        if let Some(report) = &self.report {
            report.text(page);
        }
    }

    pub fn json(&self, page: &mut Page) {
        match &self.report {
            Some(report) => report.json(self.exit_code() == 0, self.error(), page),
            None => page.document(&json_text(self)),
        }
    }

    /// Describes what `json` gives for this kind of report.
    pub(super) fn schema<R: Render + JsonSchema>() -> Schema {
        let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        let mut schema = match R::IS_DOCUMENT {
            true => generator.into_root_schema_for::<R>(),
            false => generator.into_root_schema_for::<Envelope<R>>(),
        };
        schema.remove("title");
        schema
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self { report: None, verdict: Verdict::Incomplete(error) }
    }
}

/// The same object that `json` prints.
impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (ok, error) = (self.exit_code() == 0, self.error());
        match &self.report {
            Some(report) => report.value(ok, error).map_err(serde::ser::Error::custom)?.serialize(to),
            None => Envelope::<Value> { ok, report: None, error }.serialize(to),
        }
    }
}

pub(super) fn indented(report: &impl Serialize) -> String {
    serde_json::to_string_pretty(report).expect("a report has only text keys, and paths that cannot fail") + "\n"
}

/// Indented JSON that is safe for a terminal: serde leaves some control characters as they are.
pub fn json_text(report: &impl Serialize) -> String {
    let json = indented(report);
    let is_raw = |c: char| c != '\n' && is_unprintable(c);
    // Each of those starts with one of these bytes.
    if memchr::memchr3(0x7F, 0xC2, 0xE2, json.as_bytes()).is_none() {
        return json;
    }
    json.chars().fold(String::new(), |mut safe, c| {
        let _ = if is_raw(c) { write!(safe, "\\u{:04x}", u32::from(c)) } else { safe.write_char(c) };
        safe
    })
}
