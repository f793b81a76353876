//! The result of running a command: a report, an error or both. It gives the text, the JSON and the exit code.

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;

use super::{Page, json_text};
use crate::{
    error::{Error, Result},
    sys::image::Image,
};

/// The answer that a report gives, which sets the exit code.
#[derive(Clone)]
pub enum Verdict {
    /// Exit code 0.
    Yes,
    /// Exit code 1: the command finished, and a check failed or a search found nothing.
    No,
    /// The command did not finish, so any report is only part of the answer. The error sets the exit code.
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

/// Gives a report its text and its verdict.
pub trait Render: Send {
    /// Whether the report has a format of its own, such as a JSON Schema. `--json` then adds no `ok` field to it.
    const IS_DOCUMENT: bool = false;

    fn text(&self, page: &mut Page);

    fn verdict(&self) -> Verdict {
        Verdict::Yes
    }

    /// Returns the report as a model reads it in a conversation. With `None`, it reads an outline of the report's
    /// fields.
    fn model_text(&self) -> Option<String> {
        None
    }

    /// Returns the images that a model should see beside the report.
    fn images(&self) -> &[Image] {
        &[]
    }
}

// This is the object that `--json` prints. A doc comment here would become the description of every report's schema.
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

/// A report of any type. `Render` and `Serialize` cannot be trait objects themselves.
trait AnyReport: Send {
    fn text(&self, page: &mut Page);
    fn model_text(&self) -> Option<String>;
    fn images(&self) -> &[Image];
    fn json(&self, ok: bool, error: Option<&Error>, page: &mut Page);
    fn value(&self, ok: bool, error: Option<&Error>) -> serde_json::Result<Value>;
}

impl<R: Render + Serialize> AnyReport for R {
    fn text(&self, page: &mut Page) {
        Render::text(self, page);
    }

    fn model_text(&self) -> Option<String> {
        Render::model_text(self)
    }

    fn images(&self) -> &[Image] {
        Render::images(self)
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

/// What a command returned.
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

    pub fn model_text(&self) -> Option<String> {
        self.report.as_ref()?.model_text()
    }

    pub fn images(&self) -> &[Image] {
        self.report.as_ref().map_or(&[], |report| report.images())
    }

    pub fn json(&self, page: &mut Page) {
        match &self.report {
            Some(report) => report.json(self.exit_code() == 0, self.error(), page),
            None => page.document(&json_text(self)),
        }
    }

    /// Returns the schema of what `json` prints for reports of type `R`.
    pub(super) fn schema<R: Render + JsonSchema>() -> Schema {
        let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        let mut schema = if R::IS_DOCUMENT {
            generator.into_root_schema_for::<R>()
        } else {
            generator.into_root_schema_for::<Envelope<R>>()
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

/// An outcome serialises as the same object that `Outcome::json` prints.
impl Serialize for Outcome {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ok = self.exit_code() == 0;
        let error = self.error();
        match &self.report {
            Some(report) => report.value(ok, error).map_err(serde::ser::Error::custom)?.serialize(serializer),
            None => Envelope::<Value> { ok, report: None, error }.serialize(serializer),
        }
    }
}
