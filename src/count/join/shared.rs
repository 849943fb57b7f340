//! Shares prepared tables between threads, so that each is made once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::Error;

/// A value that lives for as long as some worker holds it.
pub(super) struct Shared<T>(Mutex<Weak<T>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shared<T> {
    /// The value, made afresh if nobody holds it. If another thread is making it, this one waits.
    pub(super) fn get(&self, make: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        fill(self.0.lock().unwrap_or_else(PoisonError::into_inner), make)
    }

    /// The values of all the slots. Threads that come together each make some of them, and only then wait for the rest.
    pub(super) fn get_all(
        slots: &[Self],
        mut make: impl FnMut(usize) -> Result<T, Error>,
    ) -> Result<Vec<Arc<T>>, Error> {
        let mut held = Vec::new();
        for (number, slot) in slots.iter().enumerate() {
            if let Ok(slot) = slot.0.try_lock() {
                held.push(fill(slot, || make(number))?);
            }
        }
        slots.iter().enumerate().map(|(number, slot)| slot.get(|| make(number))).collect()
    }
}

fn fill<T>(mut slot: MutexGuard<'_, Weak<T>>, make: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
    let value = match slot.upgrade() {
        Some(value) => value,
        None => Arc::new(make()?),
    };
    *slot = Arc::downgrade(&value);
    Ok(value)
}
