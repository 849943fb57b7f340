//! Shares prepared tables between threads, so that each is made once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::Error;
use crate::count::watch::Watch;

/// A value that lives for as long as some worker holds it.
pub(super) struct Shared<T>(Mutex<Weak<T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shared<T> {
    /// The value, made afresh if nobody holds it. If another thread is making it, this one waits.
    pub(super) fn get(&self, watch: &Watch<'_>, make: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        fill(watch.waiting(|| self.0.lock().unwrap_or_else(PoisonError::into_inner)), watch, make)
    }

    /// All the values. Threads that come together each make some of them, and only then wait for the rest.
    pub(super) fn get_all(
        all: &[Self],
        watch: &Watch<'_>,
        mut make: impl FnMut(usize) -> Result<T, Error>,
    ) -> Result<Vec<Arc<T>>, Error> {
        let mut held = Vec::new();
        for (number, shared) in all.iter().enumerate() {
            if let Ok(guard) = shared.0.try_lock() {
                held.push(fill(guard, watch, || make(number))?);
            }
        }
        all.iter().enumerate().map(|(number, shared)| shared.get(watch, || make(number))).collect()
    }
}

fn fill<T>(
    mut guard: MutexGuard<'_, Weak<T>>,
    watch: &Watch<'_>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<Arc<T>, Error> {
    let value = match guard.upgrade() {
        Some(value) => value,
        None => Arc::new(make()?),
    };
    *guard = Arc::downgrade(&value);
    watch.lap();
    Ok(value)
}
