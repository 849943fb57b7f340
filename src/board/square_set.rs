//! A set of squares, in order.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::Square;

/// A square of a board in half the memory of a [`Square`], and in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Packed {
    row: u32,
    column: u32,
}

impl Packed {
    pub(super) fn new(square: Square) -> Self {
        Self { row: square.row as u32, column: square.column as u32 }
    }

    pub(super) fn square(self) -> Square {
        Square::new(self.row as usize, self.column as usize)
    }
}

/// Most boards are made once and only read, for which a sorted list is several times faster than a tree. So the squares
/// stay in a list until a change would move many of them, and are in a tree from then on.
#[derive(Clone, Default)]
pub(super) struct SquareSet {
    /// One of these two is always empty.
    list: Vec<Packed>,
    tree: BTreeSet<Packed>,
}

impl SquareSet {
    /// The set of squares that are already in order, each once.
    pub(super) fn from_sorted(list: Vec<Packed>) -> Self {
        Self { list, tree: BTreeSet::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len() + self.tree.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Packed> {
        self.list.iter().chain(&self.tree)
    }

    pub(super) fn contains(&self, square: &Packed) -> bool {
        self.list.binary_search(square).is_ok() || self.tree.contains(square)
    }

    /// Returns whether the square is new.
    pub(super) fn insert(&mut self, square: Packed) -> bool {
        match self.search_list(square) {
            Some(found) => found.map_err(|index| self.list.insert(index, square)).is_err(),
            None => self.tree.insert(square),
        }
    }

    /// Returns whether the square was there.
    pub(super) fn remove(&mut self, square: &Packed) -> bool {
        match self.search_list(*square) {
            Some(found) => found.map(|index| self.list.remove(index)).is_ok(),
            None => self.tree.remove(square),
        }
    }

    /// Where a square is or belongs in the list. If a change there would be slow, moves all to the tree instead.
    fn search_list(&mut self, square: Packed) -> Option<Result<usize, usize>> {
        const MOST_MOVED: usize = 64;
        let found @ (Ok(index) | Err(index)) = self.list.binary_search(&square);
        if self.list.len() - index > MOST_MOVED {
            self.tree = std::mem::take(&mut self.list).into_iter().collect();
        }
        self.tree.is_empty().then_some(found)
    }
}

impl From<Vec<Packed>> for SquareSet {
    fn from(mut list: Vec<Packed>) -> Self {
        if !list.is_sorted_by(|one, next| one < next) {
            list.sort_unstable();
            list.dedup();
        }
        Self::from_sorted(list)
    }
}

impl PartialEq for SquareSet {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for SquareSet {}

impl Hash for SquareSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|square| square.hash(state));
    }
}

impl fmt::Debug for SquareSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
