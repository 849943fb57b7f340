//! The pieces of work, and the rig that runs them.

use std::fmt;

use queens::{Cancel, Engine, Error, Exercise, Simd};
use serde::Serialize;

use crate::machine::affinity;

/// The units of each workload. They take from about a millisecond to about a tenth of a second.
pub(crate) const UNITS: usize = 4;

/// The twelfths in one solution.
pub(super) const WHOLE: u128 = 12;

/// A kind of load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Workload {
    /// Backtracking one board at a time: branches
    Scalar,
    /// Vector backtracking: shuffles and stores
    Vector,
    /// The join: vector logic and caches
    Join,
}

impl fmt::Display for Workload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Scalar => "scalar",
            Self::Vector => "vector",
            Self::Join => "join",
        })
    }
}

/// A whole count of a small board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Piece {
    pub(crate) workload: Workload,
    pub(crate) unit: usize,
    pub(crate) n: usize,
}

/// What a piece came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    pub(crate) twelfths: u128,
    /// A checksum of the kernel's working state along the way.
    pub(crate) signature: u64,
}

impl Piece {
    /// `unit` is below [`UNITS`].
    pub(crate) fn new(workload: Workload, unit: usize, simd: Simd) -> Self {
        let without_vectors = usize::from(simd == Simd::Portable);
        let smallest = match workload {
            Workload::Scalar => 11,
            Workload::Vector => 13 - without_vectors,
            Workload::Join => 14,
        };
        Self { workload, unit, n: smallest + unit }
    }

    pub(super) fn published_twelfths(self) -> u128 {
        WHOLE * queens::published_solutions(self.n).expect("every piece's count is published")
    }

    /// Counts from scratch, so that no other CPU's work, and no earlier fault, has a part in the answer.
    pub(super) fn run(self, simd: Simd, cancel: &Cancel) -> Result<Answer, Error> {
        let exercise = match self.workload {
            Workload::Scalar => Exercise::scalar(self.n),
            Workload::Vector => Exercise::new(self.n, Engine::Backtrack, simd),
            Workload::Join => Exercise::new(self.n, Engine::Join, simd),
        };
        let (twelfths, signature) = exercise?.run(cancel)?;
        Ok(Answer { twelfths, signature })
    }
}

/// The hardware under test. It is a trait so that the tests can make a chosen CPU misbehave.
pub(crate) trait Rig: Send + Sync {
    /// Pins this thread, and returns whether that worked.
    fn pin_to(&self, cpu: usize) -> bool;

    /// Whether this thread, once pinned, is still on its CPU.
    fn is_on(&self, cpu: usize) -> bool;

    /// Runs a piece on this thread, which stands for `cpu`.
    fn run(&self, cpu: usize, piece: Piece, cancel: &Cancel) -> Result<Answer, Error>;
}

/// This machine.
pub(crate) struct RealCpus(pub(crate) Simd);

impl Rig for RealCpus {
    fn pin_to(&self, cpu: usize) -> bool {
        affinity::pin_to(cpu)
    }

    fn is_on(&self, cpu: usize) -> bool {
        affinity::is_on(cpu)
    }

    fn run(&self, _cpu: usize, piece: Piece, cancel: &Cancel) -> Result<Answer, Error> {
        piece.run(self.0, cancel)
    }
}
