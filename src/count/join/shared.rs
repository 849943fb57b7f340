//! Sharing prepared tables between threads, without making any thread wait.

use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A value that lives for as long as some worker holds it.
pub(super) struct Shared<T>(Mutex<Weak<T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shared<T> {
    /// The value, made afresh if nobody holds it. Threads that come at the same time each make it, and keep the first.
    pub(super) fn get_or_make<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = slot().upgrade() {
            return Ok(value);
        }
        let (made, mut slot) = (Arc::new(make()?), slot());
        let value = slot.upgrade().unwrap_or(made);
        *slot = Arc::downgrade(&value);
        Ok(value)
    }
}
