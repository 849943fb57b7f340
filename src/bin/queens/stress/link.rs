//! The supervisor's line to a worker, and what the two say to each other. Each message is one line of JSON on a pipe.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::piece::{Answer, Piece, Workload};

/// A worker that has had no order for this long waits for one, since nobody may be watching the heat.
pub(super) const ORDERS_LAST: Duration = Duration::from_secs(1);

/// From the supervisor to a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Replaces the shift before it.
    Work(Shift),
    /// Ends the shift after the piece in hand.
    Finish,
    /// Changes nothing, but shows that the supervisor is still there.
    Renew,
}

/// A stretch of one workload. The worker runs at least one piece, however short the shift is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shift {
    pub(crate) workload: Workload,
    pub(crate) units: Range<usize>,
    pub(crate) length: Duration,
    /// Whether to go on past that length until the next order, so that the load has no gaps.
    pub(crate) carry_on: bool,
}

/// From a worker to the supervisor. `pinned_to` is the one CPU on which the worker may run, if there is only one.
/// `orders_read` counts all the orders so far. `took` and `cpu_time` include what came between this piece and the one
/// before, except a wait for orders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    Ready { could_pin: bool },
    Began { piece: Piece, orders_read: u64, pinned_to: Option<usize> },
    Ended { answer: Answer, took: Duration, cpu_time: Duration, pinned_to: Option<usize> },
    Idle { orders_read: u64 },
    Panicked(String),
}

/// Writes a message in one piece, so that a death cannot leave half of it.
pub(super) fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

/// Starts a worker for a CPU.
pub(crate) type Launcher = Box<dyn Fn(usize) -> io::Result<Box<dyn Link>>>;

/// A trait, so that the tests can make up CPUs that misbehave. No method waits for the worker.
/// Dropping the link ends the worker.
pub(crate) trait Link {
    fn send(&mut self, order: &Order);

    fn receive(&mut self) -> Option<News>;

    /// The CPU time that the worker has used, if it is running or waiting its turn to run. `None` if it is asleep or
    /// stopped, or the system does not say.
    fn cpu_time_if_runnable(&self) -> Option<Duration>;

    /// Whether the worker is known to be pinned to its CPU no longer.
    fn has_strayed(&self) -> bool;
}

pub(crate) enum News {
    Message(Message),
    /// A line that is no message.
    Nonsense(String),
    /// With a description, as in "was killed by SIGSEGV".
    Died(Cause, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Signal,
    Exit,
    /// The worker gave up when an allocation failed. A fault can cause that too, by asking for an absurd size.
    FailedAllocation,
    /// The system ended the worker for lack of memory or at a limit, or a program asked it to end.
    /// That says nothing about the CPU.
    System,
}
