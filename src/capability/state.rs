//! Holds what must last from one tool call to the next, such as the undo recorder and the MCP connections.
//!
//! The values belong to areas that `capability` may not import, so the map is keyed by type. `agent::state` builds
//! every map, and nothing is added to one afterwards.

use std::{
    any::{Any, TypeId, type_name},
    collections::HashMap,
    sync::Arc,
};

/// One value of each type.
pub struct StateMap(HashMap<TypeId, Arc<dyn Any + Send + Sync>>);

impl StateMap {
    pub fn empty() -> Self {
        Self(HashMap::new())
    }

    /// Adds a value, in place of any earlier value of its type.
    pub fn with<T: Any + Send + Sync>(mut self, value: T) -> Self {
        self.0.insert(TypeId::of::<T>(), Arc::new(value));
        self
    }

    /// Makes this map and `other` use the same value of type `T`.
    pub fn sharing<T: Any + Send + Sync>(mut self, other: &Self) -> Self {
        self.0.insert(TypeId::of::<T>(), other.get::<T>());
        self
    }

    pub fn has<T: Any>(&self) -> bool {
        self.0.contains_key(&TypeId::of::<T>())
    }

    /// Returns the value of type `T`.
    ///
    /// # Panics
    ///
    /// Panics if `agent::state` did not add a `T`. That is a bug, and a default value would hide it: a default
    /// recorder, for example, would silently record no undo.
    pub fn get<T: Any + Send + Sync>(&self) -> Arc<T> {
        let value = self.0.get(&TypeId::of::<T>()).and_then(|value| Arc::clone(value).downcast().ok());
        value.unwrap_or_else(|| panic!("`agent::state::root` must add a {}", type_name::<T>()))
    }
}
