//! Which of a shard's units are done, and what they were worth.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shard::Shard;
use crate::count::driver::Stretch;
use crate::count::plan::Plan;
use crate::count::threads::units_in;

/// Neighbouring stretches are joined into pieces of up to this fraction of a shard. That keeps a file small however
/// many units there are, and a piece cheap to recompute.
const PIECES: u64 = 2048;

/// Thousands of shards have fewer pieces each, so that all their files can be summed in little time and memory.
const PIECES_OF_ALL_SHARDS: u64 = 1 << 21;

#[derive(Clone)]
pub(super) struct Ledger {
    /// The shard's units, in order.
    owed: Vec<Range<u64>>,
    /// By first unit.
    pieces: BTreeMap<u64, Stretch>,
    longest_piece: u64,
}

impl Ledger {
    pub(super) fn of_shard(shard: Shard, plan: &dyn Plan) -> Self {
        Self::new(shard.units(plan), shard.of)
    }

    /// For one of so many `shards`.
    pub(super) fn new(owed: Vec<Range<u64>>, shards: usize) -> Self {
        let longest_piece = units_in(&owed).div_ceil(PIECES.min(PIECES_OF_ALL_SHARDS / shards as u64));
        Self { owed, pieces: BTreeMap::new(), longest_piece }
    }

    /// Whether these units are all the shard's, and none of them is done.
    pub(super) fn awaits(&self, units: &Range<u64>) -> bool {
        let last_before_end = self.pieces.range(..units.end).next_back();
        !units.is_empty()
            && self.owed.iter().any(|owed| owed.start <= units.start && units.end <= owed.end)
            && last_before_end.is_none_or(|(_, piece)| piece.units.end <= units.start)
    }

    /// Records units that the ledger [awaits](Self::awaits).
    pub(super) fn record(&mut self, stretch: &Stretch) {
        assert!(self.awaits(&stretch.units), "units {:?} would count twice, or in the wrong shard", stretch.units);
        match self.pieces.range_mut(..stretch.units.start).next_back() {
            Some((&first, piece))
                if piece.units.end == stretch.units.start && stretch.units.end - first <= self.longest_piece =>
            {
                piece.units.end = stretch.units.end;
                piece.twelfths += stretch.twelfths;
            }
            _ => drop(self.pieces.insert(stretch.units.start, stretch.clone())),
        }
    }

    /// In order.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &Stretch> {
        self.pieces.values()
    }

    pub(super) fn twelfths(&self) -> u128 {
        self.pieces().map(|piece| piece.twelfths).sum()
    }

    /// The twelfths of the shard, once no unit is left to do.
    pub(super) fn total(&self) -> Option<u128> {
        self.todo().is_empty().then(|| self.twelfths())
    }

    /// The units that are not done, in order.
    pub(super) fn todo(&self) -> Vec<Range<u64>> {
        let mut todo = Vec::new();
        for owed in &self.owed {
            let mut next = owed.start;
            for (_, piece) in self.pieces.range(owed.clone()) {
                todo.push(next..piece.units.start);
                next = piece.units.end;
            }
            todo.push(next..owed.end);
        }
        todo.retain(|range| !range.is_empty());
        todo
    }

    /// Some units that both ledgers cover exactly, with different worths.
    pub(super) fn disagreement(&self, other: &Self) -> Option<Range<u64>> {
        self.pieces.keys().find_map(|&start| {
            // The two may be cut differently, so extend whichever is behind until they end together.
            let mut ends = [start; 2];
            let mut sums = [0; 2];
            while ends[0] == start || ends[0] != ends[1] {
                let behind = usize::from(ends[1] < ends[0]);
                let piece = [self, other][behind].pieces.get(&ends[behind])?;
                ends[behind] = piece.units.end;
                sums[behind] += piece.twelfths;
            }
            (sums[0] != sums[1]).then_some(start..ends[0])
        })
    }
}
