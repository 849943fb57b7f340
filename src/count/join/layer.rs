//! A layer: the solutions with a given number of queens on (even row, even column).
//!
//! It lists the sets of lines that can hold the black queens, in an order that makes both the symmetry rule and the
//! moment bound a matter of taking a prefix. Rows and columns use the same two lists, and a set is known by its rank.
//!
//! The order and the weights decide what a unit is worth, and checkpoints rely on that: a change needs a new plan version.

use super::lines::{LineSet, Lines, least_moment};
use super::quarter::{NO_CLASS, Quarter};
use crate::count::plan::WHOLE;

/// Parities, as indexes.
pub(super) const EVEN: usize = 0;
pub(super) const ODD: usize = 1;

/// Colours, as indexes. On an even row, a colour's columns have its parity.
pub(super) const BLACK: usize = 0;
pub(super) const WHITE: usize = 1;

/// A set's place in the order. The sets that the board's symmetries exchange have equal keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The moment, signed so that it is least where the heavy colour has most room.
    crowding: i32,
    representative: LineSet,
}

/// How a colour's pairs are counted. It has no bearing on any unit's worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Dense,
    Sparse,
}

/// With this many queens more than the other, a colour has so few matches that it is quicker to visit each. Matches
/// grow rarer with the board.
fn sparse_from(n: usize) -> usize {
    if n < 23 { 4 } else { 3 }
}

pub(super) struct Layer {
    pub(super) n: usize,
    /// For each parity, the sets of lines that hold black queens, in key order.
    sets: [Vec<(Key, LineSet)>; 2],
    /// For each colour and parity, the class of every set of columns that the colour's queens might fill.
    classes: [[Vec<u16>; 2]; 2],
    /// A cell is empty when the crowding of its four sets sums to more than this.
    most_crowding: i32,
    /// For each even set, whether it is its own mirror image.
    palindromes: Vec<bool>,
    /// For each even set as a leader, its [reach](Self::reach).
    reaches: Vec<[usize; 2]>,
    /// The colour with more queens, and how many more it has.
    pub(super) heavy_colour: usize,
    pub(super) imbalance: usize,
    /// Whether the heavy colour takes the sparse method.
    pub(super) is_sparse: bool,
}

impl Layer {
    /// The layers that can hold a solution, up to symmetry, starting from the balanced ones.
    pub(super) fn all(n: usize) -> Vec<Self> {
        let evens = n.div_ceil(2);
        // On an even board a mirror exchanges the colours, so black can be taken to be the heavier.
        let least = if n.is_multiple_of(2) { n.div_ceil(4) } else { 1 };
        let mut sizes: Vec<usize> = (least..=evens).collect();
        sizes.sort_by_key(|&size| (2 * (2 * size - n % 2)).abs_diff(n));
        sizes.into_iter().filter_map(|size| Self::new(n, size)).collect()
    }

    /// The layer with `size` queens on (even row, even column), unless the moment bound empties it.
    fn new(n: usize, size: usize) -> Option<Self> {
        let lines = [EVEN, ODD].map(|parity| Lines { n, parity });
        let sizes = [size, size - n % 2];
        let black = sizes[EVEN] + sizes[ODD];
        let (balanced, black_is_heavy) = (2 * black == n, 2 * black > n);
        let sign = if black_is_heavy { -1 } else { 1 };
        let most_crowding = match (balanced, black_is_heavy) {
            (true, _) => i32::MAX / 2,
            (_, true) => -least_moment(n, BLACK, black),
            _ => {
                2 * lines.iter().map(|lines| lines.moment(lines.all())).sum::<i32>() - least_moment(n, WHITE, n - black)
            }
        };

        let key = |parity: usize, set: LineSet| {
            let (lines, representative) = match (n % 2, parity) {
                (1, _) => (lines[parity], set),
                (_, EVEN) => (lines[EVEN], set),
                _ => (lines[EVEN], lines[ODD].mirrored(set)),
            };
            let representative =
                if balanced { representative.min(lines.all() ^ representative) } else { representative };
            Key { crowding: sign * lines.moment(representative), representative }
        };
        let sets = [EVEN, ODD].map(|parity| {
            // On an odd board the mirrors keep parity, so one of each mirror pair of even sets stands for both.
            let is_kept = |&set: &LineSet| n.is_multiple_of(2) || parity == ODD || set <= lines[EVEN].mirrored(set);
            let mut sets: Vec<_> =
                lines[parity].sets_of(sizes[parity]).filter(is_kept).map(|set| (key(parity, set), set)).collect();
            sets.sort_unstable();
            sets
        });
        if 2 * (sets[EVEN][0].0.crowding + sets[ODD][0].0.crowding) > most_crowding {
            return None;
        }

        let classes = [BLACK, WHITE].map(|colour| {
            [EVEN, ODD].map(|parity| {
                let mut classes = vec![NO_CLASS; 1 << lines[parity].len()];
                for (rank, &(_, set)) in sets[parity].iter().enumerate() {
                    classes[usize::from(lines_of(colour, set, lines[parity]))] = rank as u16;
                }
                classes
            })
        });
        let palindromes = sets[EVEN].iter().map(|&(_, set)| lines[EVEN].mirrored(set) == set).collect();
        let (heavy_colour, imbalance) = (if black_is_heavy { BLACK } else { WHITE }, (2 * black).abs_diff(n));
        let is_sparse = imbalance >= sparse_from(n);
        let mut layer = Self {
            n,
            sets,
            classes,
            most_crowding,
            palindromes,
            reaches: Vec::new(),
            heavy_colour,
            imbalance,
            is_sparse,
        };
        layer.reaches =
            (0..layer.len(EVEN)).map(|leader| [EVEN, ODD].map(|parity| layer.find_reach(leader, parity))).collect();
        Some(layer)
    }

    pub(super) fn method(&self, colour: usize) -> Method {
        if self.is_sparse && colour == self.heavy_colour { Method::Sparse } else { Method::Dense }
    }

    /// The number of sets of a parity.
    pub(super) fn len(&self, parity: usize) -> usize {
        self.sets[parity].len()
    }

    /// The lines of a set that hold black queens.
    pub(super) fn set(&self, parity: usize, rank: usize) -> LineSet {
        self.sets[parity][rank].1
    }

    pub(super) fn crowding(&self, parity: usize, rank: usize) -> i32 {
        self.sets[parity][rank].0.crowding
    }

    /// The quarter of a colour that lies on the row set of this parity and rank.
    pub(super) fn quarter(&self, colour: usize, row_parity: usize, rank: usize) -> Quarter<'_> {
        let (rows, columns) =
            (Lines { n: self.n, parity: row_parity }, Lines { n: self.n, parity: row_parity ^ colour });
        Quarter::new(
            rows,
            lines_of(colour, self.set(row_parity, rank), rows),
            columns,
            &self.classes[colour][columns.parity],
        )
    }

    /// The ranks of the even row sets that lead any cells.
    pub(super) fn leaders(&self) -> impl Iterator<Item = usize> {
        // In a balanced layer a set shares its key with its complement, and only the smaller leads.
        let leads = |&rank: &usize| self.sets[EVEN][rank].0.representative == self.set(EVEN, rank);
        (0..self.len(EVEN)).filter(leads).filter(|&leader| self.reach(leader)[EVEN] > 0)
    }

    /// How many sets of each parity can share a cell with the even row set `leader`, by symmetry and by moment.
    pub(super) fn reach(&self, leader: usize) -> [usize; 2] {
        self.reaches[leader]
    }

    fn find_reach(&self, leader: usize, parity: usize) -> usize {
        let key = self.sets[EVEN][leader].0;
        let by_symmetry = match (self.n % 2, parity) {
            (1, ODD) => self.len(ODD),
            _ => self.sets[parity].partition_point(|set| set.0 <= key),
        };
        let others = key.crowding + self.crowding(ODD, 0) + self.crowding(1 - parity, 0);
        by_symmetry.min(self.fitting(parity, others))
    }

    /// How many sets of a parity the moment bound allows beside three whose crowding sums to `others`.
    pub(super) fn fitting(&self, parity: usize, others: i32) -> usize {
        let (sets, fits) = (&self.sets[parity], |set: &(Key, LineSet)| others + set.0.crowding <= self.most_crowding);
        if sets.last().is_some_and(fits) { sets.len() } else { sets.partition_point(fits) }
    }

    /// The ranks of the odd sets that tie with `leader` for the greatest key, and so lower a cell's weight.
    pub(super) fn odd_ties(&self, leader: usize) -> std::ops::Range<usize> {
        let key = self.sets[EVEN][leader].0;
        match self.n % 2 {
            0 => self.sets[ODD].partition_point(|set| set.0 < key)..self.sets[ODD].partition_point(|set| set.0 <= key),
            _ => 0..0,
        }
    }

    /// The twelfths in one unit of weight, chosen to keep the weights small.
    pub(super) fn weight_unit(&self) -> u128 {
        if self.n.is_multiple_of(2) { 8 } else { WHOLE }
    }

    /// For each even column set in the leader's reach, the weight of a solution whose odd sets make so many ties.
    pub(super) fn weights(&self, leader: usize, odd_ties: usize) -> Vec<u16> {
        let (eight_images, reach) = ((8 * WHOLE / self.weight_unit()) as u16, self.reach(leader)[EVEN]);
        let is_even = self.n.is_multiple_of(2);
        // On an even board, 1 + ties of a solution's images qualify. On an odd one, each coincidence doubles them.
        let mut weights: Vec<u16> = if is_even {
            vec![eight_images / (1 + odd_ties as u16); reach]
        } else {
            let weight = eight_images >> u8::from(self.palindromes[leader]);
            self.palindromes[..reach]
                .iter()
                .map(|&is_palindrome| if is_palindrome { weight / 2 } else { weight })
                .collect()
        };
        let ties = self.sets[EVEN][..reach]
            .iter()
            .zip(&mut weights)
            .rev()
            .take_while(|(set, _)| set.0 == self.sets[EVEN][leader].0);
        ties.for_each(|(_, weight)| *weight = if is_even { eight_images / (2 + odd_ties as u16) } else { *weight / 2 });
        weights
    }
}

/// The lines that hold a colour's queens, given those that hold the black ones.
fn lines_of(colour: usize, black: LineSet, lines: Lines) -> LineSet {
    if colour == BLACK { black } else { lines.all() ^ black }
}
