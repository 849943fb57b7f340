//! The ways to count a colour's matches, and how each lays out a leaf.

use super::bits::BITS;

/// All give the same counts. The further down this list, the rarer matches must be for a method to pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Bundles of four placements, each with a tally of its own.
    Dense,
    /// Bundles of four, of which two share a tally. That halves the tallies to be added to and transposed.
    Packed,
    /// Bundles of two, of which two share a tally. Smaller bundles share more diagonals, so more probes are skipped.
    Paired,
    /// Single placements and no tallies: each match is visited.
    Sparse,
}

impl Method {
    #[inline(always)]
    pub(super) fn placements_per_bundle(self) -> usize {
        match self {
            Self::Dense | Self::Packed => 4,
            Self::Paired => 2,
            Self::Sparse => 1,
        }
    }

    /// In a full leaf.
    #[inline(always)]
    pub(super) fn bundles(self) -> usize {
        BITS / self.placements_per_bundle()
    }

    /// For a leaf and one class of probes. Any further bundles share these, in the same order.
    ///
    /// So the two bundles of a tally are far apart, and seldom both have many matches, as two of one class would.
    #[inline(always)]
    pub(super) fn tallies(self) -> usize {
        if self == Self::Packed { BITS / 8 } else { BITS / 4 }
    }

    /// The bit of a leaf at which a bundle starts. The first tallies start at whole bytes, and the rest at their halves.
    #[inline(always)]
    pub(super) fn first_bit(self, bundle: usize) -> usize {
        let (tally, is_second) = (bundle & (self.tallies() - 1), bundle >= self.tallies());
        let bit =
            tally % (BITS / 8) * 8 + tally / (BITS / 8) * 4 + usize::from(is_second) * self.placements_per_bundle();
        if self == Self::Sparse { bundle } else { bit }
    }
}
