//! The pieces of work, and what they come to.

use std::fmt;

use queens::Simd;
use serde::{Deserialize, Serialize};

use super::kernels::memory::WrongWord;

/// The units of each workload, which are its sizes of piece. They take from about 1 ms to about 100 ms.
pub(crate) const UNITS: usize = 4;

/// A kind of load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Workload {
    /// Backtracking one board at a time: branches
    Scalar,
    /// Vector backtracking: shuffles and stores
    Vector,
    /// The join: vector logic and caches
    Join,
    /// Fused multiply-adds: the floating-point units, and the most heat
    Float,
    /// Patterns written and read back: the RAM and its controller
    Memory,
}

impl fmt::Display for Workload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The work between one check and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) workload: Workload,
    /// Below [`UNITS`].
    pub(crate) unit: usize,
}

impl Piece {
    /// The size of the board, if the piece is a count.
    pub(crate) fn n(self, simd: Simd) -> Option<usize> {
        let smallest = match self.workload {
            Workload::Scalar => 11,
            Workload::Vector if simd == Simd::Portable => 12,
            Workload::Vector => 13,
            Workload::Join => 14,
            Workload::Float | Workload::Memory => return None,
        };
        Some(smallest + self.unit)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "workload {}, size {}", self.workload, self.unit)
    }
}

/// What a piece came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// As in [`queens::Exercise`].
    Count {
        twelfths: u128,
        signature: u64,
    },
    Float(Result<(), WrongWord>),
    /// With the bytes that were read back a whole lap after they were written.
    Memory(Result<u64, WrongWord>),
}

impl Answer {
    pub(crate) fn signature(self) -> Option<u64> {
        if let Self::Count { signature, .. } = self { Some(signature) } else { None }
    }
}
