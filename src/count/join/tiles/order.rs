//! Ranks a layer's sets of lines, so that both the symmetry rule and the moment bound keep a prefix of them.
//!
//! Rows and columns use the same two lists, and a set is known by its rank. The order and the twelfths decide what a
//! unit is worth, and checkpoints rely on that, so a change needs a new plan version.

use std::ops::Range;

use crate::count::join::layer::Layer;
use crate::count::join::lines::Colour::{Black, White};
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Lines, Parity};
use crate::count::plan::WHOLE;

/// A set's place in the order. The sets that the board's symmetries exchange have equal keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The moment, signed so that it is least where the heavy colour has most room.
    crowding: i32,
    representative: LineSet,
}

pub(super) struct Order {
    pub(super) layer: Layer,
    /// For each parity, the sets of lines that hold black queens, in key order.
    sets: [Vec<(Key, LineSet)>; 2],
    /// For each colour and parity, the colour's own lines in each of those sets.
    classes: [[Vec<LineSet>; 2]; 2],
    /// A cell is empty when the crowding of its four sets sums to more than this.
    most_crowding: i32,
    /// For each even set, whether it is its own reverse.
    palindromes: Vec<bool>,
    /// For each even set as a leader, its [reach](Self::reach).
    reaches: Vec<[usize; 2]>,
}

impl Order {
    /// `None` if the moment bound empties the layer.
    pub(super) fn new(layer: Layer) -> Option<Self> {
        let sets = Parity::BOTH.map(|parity| {
            let lines = layer.lines(parity);
            // Turning an odd board over keeps parity, so one of each even set and its reverse stands for both.
            let is_kept = |&set: &LineSet| layer.n.is_multiple_of(2) || parity == Odd || set <= lines.reversed(set);
            let mut sets: Vec<_> =
                layer.sets(parity).filter(is_kept).map(|set| (key(layer, parity, set), set)).collect();
            sets.sort_unstable();
            sets
        });
        let most_crowding = most_crowding(layer);
        if 2 * (sets[Even][0].0.crowding + sets[Odd][0].0.crowding) > most_crowding {
            return None;
        }
        let own =
            |colour, parity: Parity| sets[parity].iter().map(|set| layer.lines(parity).own(colour, set.1)).collect();
        let classes = Colour::BOTH.map(|colour| Parity::BOTH.map(|parity| own(colour, parity)));
        let palindromes = sets[Even].iter().map(|&(_, set)| layer.lines(Even).reversed(set) == set).collect();
        let mut order = Self { layer, sets, classes, most_crowding, palindromes, reaches: Vec::new() };
        order.reaches =
            (0..order.len(Even)).map(|leader| Parity::BOTH.map(|parity| order.find_reach(leader, parity))).collect();
        Some(order)
    }

    /// The number of sets of a parity.
    pub(super) fn len(&self, parity: Parity) -> usize {
        self.sets[parity].len()
    }

    /// So many sets of a parity, as a share of all of them.
    pub(super) fn share(&self, parity: Parity, sets: usize) -> f64 {
        sets as f64 / self.len(parity) as f64
    }

    pub(super) fn set(&self, parity: Parity, rank: usize) -> LineSet {
        self.sets[parity][rank].1
    }

    pub(super) fn crowding(&self, parity: Parity, rank: usize) -> i32 {
        self.sets[parity][rank].0.crowding
    }

    /// The classes of a colour's placements on rows of one parity, as far as `reach` goes.
    pub(super) fn classes(&self, colour: Colour, rows: Parity, reach: [usize; 2]) -> &[LineSet] {
        let columns = colour.columns_on(rows);
        &self.classes[colour][columns][..reach[columns]]
    }

    /// The ranks of the even row sets that lead any cells.
    pub(super) fn leaders(&self) -> impl Iterator<Item = usize> {
        // In a balanced layer a set shares its key with its complement, and only the smaller leads.
        let leads = |&rank: &usize| self.sets[Even][rank].0.representative == self.set(Even, rank);
        (0..self.len(Even)).filter(leads).filter(|&leader| self.reach(leader)[Even] > 0)
    }

    /// How many sets of each parity can share a cell with the even row set `leader`, by symmetry and by moment.
    pub(super) fn reach(&self, leader: usize) -> [usize; 2] {
        self.reaches[leader]
    }

    /// How many sets of each parity any of these leaders reaches.
    pub(super) fn reach_of_any(&self, leaders: impl Iterator<Item = usize>) -> [usize; 2] {
        leaders.fold([0; 2], |any, leader| Parity::BOTH.map(|parity| any[parity].max(self.reach(leader)[parity])))
    }

    pub(super) fn greatest_reach(&self) -> [usize; 2] {
        self.reach_of_any(self.leaders())
    }

    fn find_reach(&self, leader: usize, parity: Parity) -> usize {
        let key = self.sets[Even][leader].0;
        let by_symmetry = match (self.layer.n % 2, parity) {
            (1, Odd) => self.len(Odd),
            _ => self.sets[parity].partition_point(|set| set.0 <= key),
        };
        let others = key.crowding + self.crowding(Odd, 0) + self.crowding(parity.other(), 0);
        by_symmetry.min(self.fitting(parity, others))
    }

    /// How many sets of a parity the moment bound allows beside three whose crowding sums to `others`.
    pub(super) fn fitting(&self, parity: Parity, others: i32) -> usize {
        let fits = |set: &(Key, LineSet)| others + set.0.crowding <= self.most_crowding;
        let sets = &self.sets[parity];
        if sets.last().is_some_and(fits) { sets.len() } else { sets.partition_point(fits) }
    }

    /// The ranks of the odd sets that tie with `leader` for the greatest key, and so lower a cell's twelfths.
    pub(super) fn odd_ties(&self, leader: usize) -> Range<usize> {
        let key = self.sets[Even][leader].0;
        match self.layer.n % 2 {
            0 => self.sets[Odd].partition_point(|set| set.0 < key)..self.sets[Odd].partition_point(|set| set.0 <= key),
            _ => 0..0,
        }
    }

    /// For each even column set in the leader's reach, the twelfths of a solution whose odd sets make so many ties.
    pub(super) fn twelfths(&self, leader: usize, odd_ties: usize) -> Vec<u16> {
        const EIGHT_IMAGES: u16 = 8 * WHOLE as u16;
        let twelfths = |rank: usize| {
            let ties = u16::from(self.sets[Even][rank].0 == self.sets[Even][leader].0);
            // On an even board, 1 + ties of a solution's images qualify. On an odd one, each coincidence doubles them.
            match self.layer.n % 2 {
                0 => EIGHT_IMAGES / (1 + ties + odd_ties as u16),
                _ => EIGHT_IMAGES >> (ties + u16::from(self.palindromes[leader]) + u16::from(self.palindromes[rank])),
            }
        };
        (0..self.reach(leader)[Even]).map(twelfths).collect()
    }
}

fn key(layer: Layer, parity: Parity, set: LineSet) -> Key {
    let (lines, image) = match (layer.n % 2, parity) {
        (0, Odd) => (layer.lines(Even), layer.lines(Odd).reversed(set)),
        _ => (layer.lines(parity), set),
    };
    let representative = if layer.imbalance == 0 { image.min(lines.all() ^ image) } else { image };
    let sign = if layer.heavy == Black { -1 } else { 1 };
    Key { crowding: sign * moment(lines, representative), representative }
}

/// The sum of the squared distances of a set's lines from the centre.
fn moment(lines: Lines, set: LineSet) -> i32 {
    lines.members(set).map(|line| lines.distance(line).pow(2) as i32).sum()
}

fn most_crowding(layer: Layer) -> i32 {
    match layer.heavy {
        _ if layer.imbalance == 0 => i32::MAX / 2,
        Black => -least_moment(layer, Black),
        White => {
            let of_all_lines = Parity::BOTH.map(|parity| moment(layer.lines(parity), layer.lines(parity).all()));
            2 * of_all_lines.iter().sum::<i32>() - least_moment(layer, White)
        }
    }
}

/// The least moment that the rows plus the columns of a colour's queens can have.
///
/// Measured from the centre, (r − c)² + (r + c)² = 2r² + 2c², and at best the queens hold the most central diagonals.
fn least_moment(layer: Layer, colour: Colour) -> i32 {
    let queens = layer.queens(colour, Even) + layer.queens(colour, Odd);
    let most_central = |parity: usize| -> i32 {
        let offsets = (parity as i32..).step_by(2).flat_map(|offset| [offset, -offset]);
        // Offset 0 has no twin.
        offsets.skip(1 - parity).take(queens).map(|offset| offset * offset).sum()
    };
    2 * (most_central(colour as usize) + most_central((colour as usize + layer.n - 1) % 2))
}
