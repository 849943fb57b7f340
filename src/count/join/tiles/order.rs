//! Ranks a layer's sets of lines, so that both the symmetry rule and the moment bound keep a prefix of them.
//!
//! A set is known by its rank. A partial board has no symmetry rule, and lists only the sets that it leaves possible.
//! The order and the twelfths decide what a unit is worth, and checkpoints rely on that, so a change needs a new plan
//! version.

use std::ops::Range;

use crate::count::join::layer::Layer;
use crate::count::join::lines::Colour::{Black, White};
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, LineSet, Lines, Parity};
use crate::count::join::matching::Quarter;
use crate::count::join::partial::Partial;
use crate::count::plan::WHOLE;

/// A set's place in the order. The sets that the board's symmetries exchange have equal keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The moment, signed so that it is least where the heavy colour has most room.
    crowding: i32,
    representative: LineSet,
}

/// Sets of lines that hold black queens, in key order.
type Ranked = Vec<(Key, LineSet)>;

/// How many sets can share a cell with an even row set, by symmetry and by moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(crate) odd_rows: usize,
    /// For each parity.
    pub(crate) columns: [usize; 2],
}

/// All the cells of a layer, or those of a block of its columns.
pub(crate) struct Order {
    pub(crate) layer: Layer,
    /// `None` for the empty board.
    partial: Option<Partial>,
    /// For each parity.
    rows: [Ranked; 2],
    columns: [Ranked; 2],
    /// For each colour and parity, the colour's own lines in each set of columns.
    classes: [[Vec<LineSet>; 2]; 2],
    /// A cell is empty when the crowding of its four sets sums to more than this.
    most_crowding: i32,
    /// For each even row set as a leader.
    reaches: Vec<Reach>,
}

impl Order {
    /// `None` if the moment bound or the board empties the layer.
    pub(super) fn new(layer: Layer, partial: Option<Partial>) -> Option<Self> {
        let ranked = |parity, is_kept: &dyn Fn(LineSet) -> bool| {
            let kept = layer.sets(parity).filter(|&set| is_kept(set));
            let mut sets: Ranked = kept.map(|set| (key(layer, parity, set), set)).collect();
            sets.sort_unstable();
            sets
        };
        let [rows, columns] = match &partial {
            Some(partial) => [partial.closed_rows, partial.closed_columns].map(|closed| {
                // The black queens must be able to hold a set's lines, and the white queens the others.
                let is_open = |parity: Parity, set: LineSet| {
                    set & closed[parity][Black] == 0 && !set & closed[parity][White] == 0
                };
                Parity::BOTH.map(|parity| ranked(parity, &|set| is_open(parity, set)))
            }),
            None => {
                // Turning an odd board over keeps parity, so one of each even set and its reverse stands for both.
                let is_kept = |set| layer.n.is_multiple_of(2) || set <= layer.lines(Even).reversed(set);
                let sets = [ranked(Even, &is_kept), ranked(Odd, &|_| true)];
                [sets.clone(), sets]
            }
        };
        Self::of_sets(layer, partial, rows, columns)
    }

    fn of_sets(layer: Layer, partial: Option<Partial>, rows: [Ranked; 2], columns: [Ranked; 2]) -> Option<Self> {
        let most_crowding = most_crowding(layer);
        let least_crowding: Option<i32> = rows.iter().chain(&columns).map(|sets| Some(sets.first()?.0.crowding)).sum();
        if least_crowding? > most_crowding {
            return None;
        }
        let own =
            |colour, parity: Parity| columns[parity].iter().map(|set| layer.lines(parity).own(colour, set.1)).collect();
        let classes = Colour::BOTH.map(|colour| Parity::BOTH.map(|parity| own(colour, parity)));
        let mut order = Self { layer, partial, rows, columns, classes, most_crowding, reaches: Vec::new() };
        order.reaches = order.rows[Even].iter().map(|leader| order.find_reach(leader.0)).collect();
        Some(order)
    }

    /// The same cells, in nearly equal blocks with at most so many column sets of each parity.
    pub(super) fn into_blocks(self, most: [usize; 2]) -> Vec<Self> {
        let reach = self.greatest_reach().columns;
        if Parity::BOTH.iter().all(|&parity| reach[parity] <= most[parity]) {
            return vec![self];
        }
        let sides = |parity: Parity| {
            let (sets, side) = (reach[parity], reach[parity].div_ceil(reach[parity].div_ceil(most[parity])));
            (0..sets).step_by(side).map(move |first| first..sets.min(first + side))
        };
        let blocks = sides(Even).flat_map(|evens| sides(Odd).map(move |odds| [evens.clone(), odds]));
        blocks.filter_map(|ranks| self.block(ranks)).collect()
    }

    /// The cells with these column sets of each parity, or `None` if the moment bound empties them.
    pub(super) fn block(&self, ranks: [Range<usize>; 2]) -> Option<Self> {
        let columns = Parity::BOTH.map(|parity| self.columns[parity][ranks[parity].clone()].to_vec());
        Self::of_sets(self.layer, self.partial, self.rows.clone(), columns)
    }

    pub(super) fn is_symmetric(&self) -> bool {
        self.partial.is_none()
    }

    /// The number of column sets of a parity.
    pub(crate) fn len(&self, parity: Parity) -> usize {
        self.columns[parity].len()
    }

    #[cfg(test)]
    pub(super) fn sets(&self, rows: [usize; 2], columns: [usize; 2]) -> [[LineSet; 2]; 2] {
        [(&self.rows, rows), (&self.columns, columns)]
            .map(|(sets, ranks)| Parity::BOTH.map(|parity| sets[parity][ranks[parity]].1))
    }

    /// A colour's quarter on one set of rows.
    pub(super) fn quarter(&self, colour: Colour, parity: Parity, rank: usize) -> Quarter {
        let quarter = self.layer.quarter(colour, parity, self.rows[parity][rank].1);
        match &self.partial {
            Some(partial) => quarter.within(partial.problem.rows()),
            None => quarter,
        }
    }

    /// Roughly how many placements a colour has in one class, on rows of one parity.
    pub(super) fn placements_per_class(&self, colour: Colour, rows: Parity) -> f64 {
        let (placed, open_share) = self.partial.as_ref().map_or((0, 1.0), |partial| partial.quarters[colour][rows]);
        self.layer.placements_per_class(colour, rows, placed, open_share)
    }

    pub(super) fn row_crowding(&self, parity: Parity, rank: usize) -> i32 {
        self.rows[parity][rank].0.crowding
    }

    pub(super) fn column_crowding(&self, parity: Parity, rank: usize) -> i32 {
        self.columns[parity][rank].0.crowding
    }

    /// The classes of a colour's placements on rows of one parity, as far as `reach` goes.
    pub(super) fn classes(&self, colour: Colour, rows: Parity, reach: Reach) -> &[LineSet] {
        let parity = colour.columns_on(rows);
        &self.classes[colour][parity][..reach.columns[parity]]
    }

    /// The ranks of the even row sets that lead any cells.
    pub(super) fn leaders(&self) -> impl Iterator<Item = usize> {
        let leads = |&rank: &usize| {
            let (key, set) = self.rows[Even][rank];
            let Reach { odd_rows, columns } = self.reach(rank);
            // In a balanced layer a set shares its key with its complement, and by symmetry only the smaller leads.
            (key.representative == set || !self.is_symmetric()) && odd_rows > 0 && !columns.contains(&0)
        };
        (0..self.rows[Even].len()).filter(leads)
    }

    pub(crate) fn reach(&self, leader: usize) -> Reach {
        self.reaches[leader]
    }

    /// How many sets any of these leaders reaches.
    pub(super) fn reach_of_any(&self, leaders: impl Iterator<Item = usize>) -> Reach {
        leaders.map(|leader| self.reach(leader)).fold(Reach::default(), |any, one| Reach {
            odd_rows: any.odd_rows.max(one.odd_rows),
            columns: Parity::BOTH.map(|parity| any.columns[parity].max(one.columns[parity])),
        })
    }

    pub(super) fn greatest_reach(&self) -> Reach {
        self.reach_of_any(self.leaders())
    }

    fn find_reach(&self, leader: Key) -> Reach {
        let [odd_rows, [evens, odds]] = [[&self.rows[Odd]; 2], self.columns.each_ref()];
        let least = leader.crowding + [odd_rows[0], evens, odds].map(|sets| sets[0].0.crowding).iter().sum::<i32>();
        let reach = |sets: &Ranked, parity| {
            let by_moment = self.fitting(sets, least - sets[0].0.crowding);
            if self.is_ruled(parity) { by_moment.min(sets.partition_point(|set| set.0 <= leader)) } else { by_moment }
        };
        Reach { odd_rows: reach(odd_rows[0], Odd), columns: [reach(evens, Even), reach(odds, Odd)] }
    }

    /// Whether a symmetry of the board exchanges sets of this parity with the leader.
    fn is_ruled(&self, parity: Parity) -> bool {
        self.is_symmetric() && (parity == Even || self.layer.n.is_multiple_of(2))
    }

    /// How many column sets of a parity the moment bound allows beside three sets whose crowding sums to `others`.
    pub(super) fn fitting_columns(&self, parity: Parity, others: i32) -> usize {
        self.fitting(&self.columns[parity], others)
    }

    fn fitting(&self, sets: &Ranked, others: i32) -> usize {
        let fits = |set: &(Key, LineSet)| others + set.0.crowding <= self.most_crowding;
        if sets.last().is_some_and(fits) { sets.len() } else { sets.partition_point(fits) }
    }

    /// The ranks of the odd row sets, and of the odd column sets, that tie with `leader` for the greatest key. Each
    /// lowers a cell's twelfths.
    pub(super) fn odd_ties(&self, leader: usize) -> [Range<usize>; 2] {
        let key = self.rows[Even][leader].0;
        [&self.rows[Odd], &self.columns[Odd]].map(|sets| match self.is_ruled(Odd) {
            true => sets.partition_point(|set| set.0 < key)..sets.partition_point(|set| set.0 <= key),
            false => 0..0,
        })
    }

    /// For each even column set in the leader's reach, the twelfths of a solution whose odd sets make so many ties.
    pub(super) fn twelfths(&self, leader: usize, odd_ties: usize) -> Vec<u16> {
        const EIGHT_IMAGES: u16 = 8 * WHOLE as u16;
        let (leader_key, leader_set) = self.rows[Even][leader];
        let is_palindrome = |set| u16::from(self.layer.lines(Even).reversed(set) == set);
        let twelfths = |&(key, set): &(Key, LineSet)| {
            let ties = u16::from(key == leader_key);
            // On an even board, 1 + ties of a solution's images qualify. On an odd one, each coincidence doubles them.
            match self.layer.n % 2 {
                _ if !self.is_symmetric() => WHOLE as u16,
                0 => EIGHT_IMAGES / (1 + ties + odd_ties as u16),
                _ => EIGHT_IMAGES >> (ties + is_palindrome(leader_set) + is_palindrome(set)),
            }
        };
        self.columns[Even][..self.reach(leader).columns[Even]].iter().map(twelfths).collect()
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
