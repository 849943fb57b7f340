//! What the supervisor and a worker say to each other. Each message is one line of JSON on a pipe.

use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::piece::{Answer, Piece, Workload};

/// From the supervisor to a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    /// Replaces the shift before it.
    Work(Shift),
    /// Ends the shift after the piece in hand.
    Finish,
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
/// `orders_read` counts all the orders so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    Ready {
        could_pin: bool,
    },
    /// The system would not give the worker what it needs to start.
    Refused(String),
    Began {
        piece: Piece,
        orders_read: u64,
        pinned_to: Option<usize>,
    },
    Ended {
        answer: Answer,
        took: Duration,
        pinned_to: Option<usize>,
    },
    Idle {
        orders_read: u64,
    },
    Panicked(String),
}

/// Writes a message in one piece, so that a death cannot leave half of it.
pub(super) fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}
