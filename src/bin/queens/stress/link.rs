//! The supervisor's line to a worker. It is a trait so that the tests can make up CPUs that misbehave.

use std::io;
use std::time::Duration;

use super::messages::{Message, Order};

/// Starts a worker for a CPU.
pub(crate) type Launcher = Box<dyn Fn(usize) -> io::Result<Box<dyn Link>>>;

/// No method waits for the worker. Dropping the link ends the worker.
pub(crate) trait Link {
    fn send(&mut self, order: &Order);

    fn receive(&mut self) -> Option<News>;

    /// The CPU time that the worker has used, if it is running or waiting its turn to run. `None` if it is asleep or
    /// stopped, or the system does not say.
    fn cpu_time_if_runnable(&self) -> Option<Duration>;

    /// Whether the worker is known to be pinned to its CPU no longer.
    fn has_strayed(&self) -> bool;

    /// Starts to end the worker, so that many can end at once.
    fn kill(&mut self);
}

pub(crate) enum News {
    Message(Message),
    /// A line that is no message.
    Nonsense(String),
    Died(Death),
}

pub(crate) struct Death {
    pub(crate) cause: Cause,
    /// As in "was killed by SIGSEGV".
    pub(crate) description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Signal,
    Exit,
    /// The worker gave up when an allocation failed. A fault can cause that too, by asking for an absurd size.
    FailedAllocation,
    /// The system ended the worker for lack of memory, or at a limit. That says nothing about the CPU.
    System,
}
