//! Counts the pairs of placements that share no diagonal. All plans do all their heavy work here.
//!
//! One placement of a pair is on even rows, and is kept in a leaf. The other is on odd rows, and is called a probe.
//! Each file uses only those above it in this list:
//!
//! - [`bits`], [`positions`] and [`queue`] are tricks with bitmaps.
//! - [`quarter`] lists placements, and [`method`] names the ways to count their matches.
//! - [`grouping`] decides which placements go into a leaf together, and [`leaves`] stores them there.
//! - [`cell`] is one count of matches. [`matrix`] holds a dense colour's cells, and [`weights`] what a sparse colour's matches are worth.
//! - [`probes`] lays out the odd rows' placements, and [`tables`] tests one probe against a whole leaf.
//! - [`dense`] counts the matches into [`tallies`], and those into cells.
//!   [`sparse`] visits each match, and adds up the weights of their cells.
//! - [`supply`] makes leaves and probes from quarters.

mod bits;
mod cell;
mod dense;
mod grouping;
mod leaves;
mod matrix;
mod method;
mod positions;
mod probes;
mod quarter;
mod queue;
mod sparse;
mod supply;
mod tables;
mod tallies;
#[cfg(test)]
mod tests;
mod weights;

use self::bits::{BITS, Bitmap};
pub(super) use self::cell::{BYTE_CELLS_UP_TO, Cell};
pub(super) use self::leaves::{Leaf, prefetching};
pub(super) use self::matrix::{EIGHT, MAX_LEADERS, Matrices, side_by_side, side_by_side_place, stride_for};
pub(super) use self::method::Method;
pub(super) use self::probes::Probes;
pub(super) use self::quarter::Quarter;
pub(super) use self::supply::{Source, Supply, batch_size};
use self::tables::Tables;
pub(super) use self::weights::Weights;
use crate::count::watch::Watch;
use crate::simd::{Backend, at_level};

/// What one thread needs, beside its matrices, to count matches.
pub(super) struct Tools {
    pub(super) backend: Backend,
    pub(super) supply: Supply,
    pub(super) matcher: Matcher,
}

impl Tools {
    pub(super) fn new(backend: Backend) -> Self {
        Self { backend, supply: Supply::new(backend), matcher: Matcher::new(backend) }
    }
}

/// A share of any list of probes: those whose place in it leaves one remainder.
#[derive(Clone, Copy)]
pub(super) struct Part(Bitmap);

impl Part {
    pub(super) const ALL: Self = Self(Bitmap::FULL);

    /// So many parts, which together hold each probe once.
    pub(super) fn each_of(parts: usize) -> impl Iterator<Item = Self> {
        (0..parts).map(move |part| {
            let mut bitmap = Bitmap::ZERO;
            (part..BITS).step_by(parts).for_each(|bit| bitmap.0[bit / 8] |= 1 << (bit % 8));
            Self(bitmap)
        })
    }
}

/// Matches leaves with probes, in working space that belongs to one thread.
pub(super) struct Matcher {
    backend: Backend,
    tables: Box<Tables>,
    dense: Box<dense::Scratch>,
    sparse: Box<sparse::Scratch>,
    /// For each colour, the probes that are matched.
    pub(super) parts: [Part; 2],
    /// Whether a cell or a weight has been too great for its width, so that the unit's worth may be wrong.
    pub(super) has_overflowed: bool,
}

impl Matcher {
    fn new(backend: Backend) -> Self {
        let (tables, dense, sparse) = (Tables::new(), dense::Scratch::new(), Box::default());
        Self { backend, tables, dense, sparse, parts: [Part::ALL; 2], has_overflowed: false }
    }

    /// Adds to `cells` the matches of a leaf with the probes of the first `classes` classes, and perhaps a few more.
    pub(super) fn tally<C: Cell>(&mut self, leaf: &Leaf, probes: &Probes, classes: usize, cells: &mut Matrices<C>) {
        let Self { backend, tables, dense: scratch, parts, .. } = self;
        let part = &parts[probes.quarter.colour].0;
        backend.run(dense::CountMatches { backend: *backend, leaf, probes, part, classes, tables, scratch, cells });
    }

    /// Sums the weights of the cells of the same matches.
    pub(super) fn weigh(
        &mut self,
        leaf: &Leaf,
        probes: &Probes,
        classes: usize,
        weights: &Weights,
        watch: &mut Watch<'_>,
    ) -> u128 {
        let Self { backend, tables, sparse: scratch, parts, .. } = self;
        let part = &parts[probes.quarter.colour].0;
        let found = backend.run(sparse::Weigh { leaf, probes, part, classes, tables, scratch, weights });
        // A match whose weight is zero leaves no other trace.
        watch.sign(&[found.matches as u32]);
        self.has_overflowed |= found.has_full_weight;
        found.weight
    }

    /// The greatest of some cells that [`Matcher::tally`] filled.
    pub(super) fn check<C: Cell>(&mut self, cells: &[C], watch: &mut Watch<'_>) -> u16 {
        #[cfg(test)]
        crate::count::injection::trace(cells);
        at_level!(self.backend, watch.sign(cells));
        let greatest = at_level!(self.backend, cells.iter().copied().fold(C::default(), C::max));
        // A cell at its ceiling may have stopped short, and products are taken of signed numbers.
        self.has_overflowed |= greatest == C::CEILING || Into::<u16>::into(greatest) > i16::MAX as u16;
        greatest.into()
    }
}
