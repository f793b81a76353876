//! Computes a value once for each key, for threads that may ask for the same key at the same time.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;

pub struct Memo<T>(Mutex<HashMap<PathBuf, Arc<OnceLock<T>>>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Returns the value for `key`. The first caller computes it, and any other waits for that.
    ///
    /// `compute` must not use rayon, whose waiting thread could take up a job that asks for the same key.
    pub fn get(&self, key: &Path, compute: impl FnOnce() -> T) -> T {
        let cell = Arc::clone(self.0.lock().entry(key.to_owned()).or_default());
        cell.get_or_init(compute).clone()
    }
}
