//! What lasts from one call to the next, for as long as the command runs: one value of each type.

use std::{any::Any, sync::Arc};

use parking_lot::Mutex;

#[derive(Default)]
pub struct StateMap(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl StateMap {
    /// With another's value of this type.
    pub fn sharing<T: Any + Send + Sync>(value: Arc<T>) -> Self {
        Self(Mutex::new(vec![value]))
    }

    pub fn get<T: Default + Any + Send + Sync>(&self) -> Arc<T> {
        let mut values = self.0.lock();
        values.iter().find_map(|value| Arc::clone(value).downcast().ok()).unwrap_or_else(|| {
            let value = Arc::<T>::default();
            values.push(value.clone());
            value
        })
    }
}
