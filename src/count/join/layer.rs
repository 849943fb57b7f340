//! A layer: the solutions with a given number of queens on (even row, even column).
//!
//! That one number fixes how many queens each of the four quarters holds.

use super::lines::{Colour, LineSet, Lines, Parity};
use super::matching::{Method, Quarter, batch_size};

/// From this imbalance, every plan takes the heavy colour to be sparse, whatever the board.
const ALWAYS_SPARSE_FROM: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub(super) n: usize,
    /// The black queens on the rows of each parity. There are as many on the columns of that parity.
    pub(super) black: [usize; 2],
    /// The colour with more queens. Where they have the same number, it is white.
    pub(super) heavy: Colour,
    /// How many more queens the heavy colour has.
    pub(super) imbalance: usize,
    /// Whether the plan takes the heavy colour to be sparse. That decides how the layer is cut and dealt, and at which
    /// step of a walk a solution is counted, so a change needs a new plan version.
    pub(super) is_sparse: bool,
    /// How each colour is matched, which has no bearing on any unit's worth. The sparse method needs `is_sparse`.
    pub(super) methods: [Method; 2],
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
        let (is_sparse, largest_pool) = (imbalance >= sparse_from(n), batch_size(n));
        Self { n, black, heavy, imbalance, is_sparse, methods: methods(n, imbalance, heavy), largest_pool }
    }

    /// The layer of a board with so many queens, or with blocked squares.
    ///
    /// They make the heavy colour's matches rarer, as a smaller board does. Both colours of a balanced layer are heavy.
    pub(super) fn of_partial_board(mut self, queens: usize) -> Self {
        self.is_sparse = self.imbalance >= 3;
        let smaller = methods(self.n - queens.max(1), self.imbalance, self.heavy);
        self.methods = if self.imbalance == 0 { smaller } else { self.methods };
        self.methods[self.heavy] = if self.is_sparse { Method::Sparse } else { smaller[self.heavy] };
        self
    }

    pub(super) fn light(self) -> Colour {
        self.heavy.other()
    }

    pub(super) fn is_planned_sparse(self, colour: Colour) -> bool {
        self.is_sparse && colour == self.heavy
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
        let width = self.lines(colour.columns_on(rows)).len();
        placements(width, 1.0, (0..self.queens(colour, rows)).map(|above| width - above))
    }

    /// The same for one class, where some of the quarter's queens are `placed`, and a share of its squares is open.
    pub(super) fn placements_per_class(self, colour: Colour, rows: Parity, placed: usize, open_share: f64) -> f64 {
        let width = self.lines(colour.columns_on(rows)).len();
        placements(width, open_share, 1..=self.queens(colour, rows).saturating_sub(placed))
    }
}

/// Roughly the ways to place queens that have so many `choices` in turn, of which a share is open to the first.
fn placements(width: usize, open_share: f64, choices: impl Iterator<Item = usize>) -> f64 {
    let survivals = std::iter::successors(Some(open_share), |share| Some(share * (1.0 - 1.5 / width as f64).max(0.5)));
    choices.zip(survivals).map(|(choices, survival)| choices as f64 * survival).product()
}

/// For each colour, the method that was quickest on an AMD Zen 3.
///
/// Matches grow with the board, and fall with a colour's queens. Where they are many, shared tallies are too often full.
/// Pairs pay only where a class has many candidates, since they double the rows of cells that a leaf adds to.
fn methods(n: usize, imbalance: usize, heavy: Colour) -> [Method; 2] {
    Colour::BOTH.map(|colour| match (n, imbalance, colour == heavy) {
        (_, ALWAYS_SPARSE_FROM.., true) => Method::Sparse,
        (..=17, ..) | (..=19, 0 | 1, _) | (..=21, 1..=4, true) | (23, 3, true) => Method::Packed,
        (22, 2, true) | (25, 1, true) | (24..=28, 3.., true) => Method::Paired,
        _ => Method::Dense,
    })
}

/// The imbalance from which a plan takes the heavy colour to be sparse. At n = 29, the light cells of imbalance 3 are too
/// great for weights.
fn sparse_from(n: usize) -> usize {
    if n < 24 || n == 29 { ALWAYS_SPARSE_FROM } else { 3 }
}
