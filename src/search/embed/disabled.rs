//! Replaces the `builtin` module when chime is built without the `builtin-embeddings` feature.

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, task_control::TaskControl},
};

/// A placeholder for the built-in model. Any attempt to use it fails with an error that names the feature.
pub struct Builtin;

impl Builtin {
    pub fn new(_: &Settings) -> Result<Self> {
        Ok(Self)
    }

    pub fn name(&self) -> String {
        "all-MiniLM-L6-v2".to_owned()
    }

    pub fn require_files(&self) -> Result<()> {
        let message = "this chime was built without the feature builtin-embeddings";
        Err(Error::new(Code::NoModel, message, "install it with its default features, or choose other --embeddings"))
    }

    pub fn download_bytes(&self) -> u64 {
        0
    }

    pub fn lacks_model_files(&self) -> bool {
        false
    }

    pub fn download(&self, _: TaskControl) -> Result<()> {
        self.require_files()
    }

    pub fn embed(&mut self, _: &[String], _: &Cancel) -> Result<Vec<Vec<f32>>> {
        self.require_files()?;
        Ok(Vec::new())
    }
}
