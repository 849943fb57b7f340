//! Stopping long work from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A switch that stops the work it was given to. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    /// The flags of the switches that throw this one too.
    parents: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// A switch that has not been thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop, which it does within a second. This cannot be undone.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether the switch has been thrown.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.parents.iter().any(|flag| flag.load(Ordering::Relaxed))
    }

    /// A switch that this one throws too, but that can be thrown without throwing this one.
    pub(crate) fn child(&self) -> Self {
        Self { flag: Arc::default(), parents: self.parents.iter().chain([&self.flag]).cloned().collect() }
    }
}

/// A switch that is thrown by setting the flag, as a signal handler can.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, parents: Vec::new() }
    }
}
