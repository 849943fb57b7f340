//! A layer: the solutions with a given number of queens on (even row, even column).
//!
//! That one number fixes how many queens each of the four quarters holds.

use super::lines::{Colour, LineSet, Lines, Parity};
use super::matching::{Method, Quarter, batch_size};

#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub(super) n: usize,
    /// The black queens on the rows of each parity. There are as many on the columns of that parity.
    pub(super) black: [usize; 2],
    /// The colour with more queens. Where they have the same number, it is white.
    pub(super) heavy: Colour,
    /// How many more queens the heavy colour has.
    pub(super) imbalance: usize,
    /// How the heavy colour's pairs are counted. That decides at which step of a walk a solution is counted, so in
    /// rings a change needs a new plan version.
    pub(super) heavy_method: Method,
    /// A pool is cut off at so many placements, which bounds its memory. It has no bearing on any unit's worth.
    pub(super) largest_pool: usize,
}

impl Layer {
    /// The layers of an empty board, up to symmetry, starting from the most balanced.
    pub(super) fn all(n: usize) -> Vec<Self> {
        // Turning an even board over exchanges the colours, so black can be taken to be the heavier.
        let is_kept = |layer: &Self| n % 2 == 1 || 4 * layer.black[0] >= n;
        Self::without_symmetry(n).into_iter().filter(is_kept).collect()
    }

    /// The layers of any board, starting from the most balanced.
    pub(super) fn without_symmetry(n: usize) -> Vec<Self> {
        let mut layers: Vec<_> = (n % 2..=n.div_ceil(2)).map(|size| Self::new(n, size)).collect();
        layers.sort_by_key(|layer| layer.imbalance);
        layers
    }

    fn new(n: usize, even_black: usize) -> Self {
        let black = [even_black, even_black - n % 2];
        let twice_black = 2 * (black[0] + black[1]);
        let imbalance = twice_black.abs_diff(n);
        let heavy = if twice_black > n { Colour::Black } else { Colour::White };
        let heavy_method = if imbalance >= sparse_from(n) { Method::Sparse } else { Method::Dense };
        Self { n, black, heavy, imbalance, heavy_method, largest_pool: batch_size(n) }
    }

    pub(super) fn light(self) -> Colour {
        self.heavy.other()
    }

    pub(super) fn method(self, colour: Colour) -> Method {
        if colour == self.heavy { self.heavy_method } else { Method::Dense }
    }

    pub(super) fn lines(self, parity: Parity) -> Lines {
        Lines { n: self.n, parity }
    }

    /// The sets of lines of one parity that can hold the black queens.
    pub(super) fn sets(self, parity: Parity) -> impl Iterator<Item = LineSet> {
        self.lines(parity).sets_of(self.black[parity])
    }

    /// A colour's queens on the rows of one parity.
    pub(super) fn queens(self, colour: Colour, rows: Parity) -> usize {
        if colour == Colour::Black { self.black[rows] } else { self.lines(rows).len() - self.black[rows] }
    }

    /// The quarter of a colour on the rows of one parity, where the black queens hold `rows`.
    pub(super) fn quarter(self, colour: Colour, parity: Parity, rows: LineSet) -> Quarter {
        let lines = self.lines(parity);
        Quarter::new(lines, lines.own(colour, rows), self.lines(colour.columns_on(parity)))
    }

    /// Roughly how many placements such a quarter has. Two queens share a diagonal about 1.5 times in its width.
    ///
    /// Shards are dealt by estimates that rest on this, so a change needs a new plan version.
    pub(super) fn estimated_placements(self, colour: Colour, rows: Parity) -> f64 {
        let width = self.lines(colour.columns_on(rows)).len() as f64;
        let mut placements = 1.0;
        let mut survival = 1.0;
        for above in 0..self.queens(colour, rows) {
            placements *= (width - above as f64) * survival;
            survival *= (1.0 - 1.5 / width).max(0.5);
        }
        placements
    }

    /// The same for one class, where some of the quarter's queens are `placed`, and a share of its squares is open.
    pub(super) fn placements_per_class(self, colour: Colour, rows: Parity, placed: usize, open_share: f64) -> f64 {
        let width = self.lines(colour.columns_on(rows)).len() as f64;
        let mut placements = 1.0;
        let mut survival = open_share;
        for queens in 1..=self.queens(colour, rows).saturating_sub(placed) {
            placements *= queens as f64 * survival;
            survival *= (1.0 - 1.5 / width).max(0.5);
        }
        placements
    }
}

/// With this many queens more than the other, a colour has so few matches that it is quicker to visit each one.
/// Matches grow rarer with the board. At n = 29, the light cells of imbalance 3 are too great for weights.
fn sparse_from(n: usize) -> usize {
    if n < 24 || n == 29 { 5 } else { 3 }
}
