//! A quarter of the board, and the list of ways to place its queens.
//!
//! The plain method:
//!
//! ```text
//! for each class:
//!     place(first row, the class's columns)
//! place(row, columns):
//!     for each of the columns whose square in this row is on no diagonal that is held:
//!         hold its two diagonals, and place(next row, the other columns)
//! ```
//!
//! The fast code takes a vector of partial placements at a time, and packs the children that survive.

use crate::Error;
use crate::count::join::lines::{Colour, LineSet, Lines};
use crate::simd::{Backend, Bytes, Kernel, MAX_LANES, Words};

/// The most pairs of rows that a placement can record.
pub(super) const MAX_ROW_PAIRS: usize = 6;

/// The most columns of a quarter.
pub(super) const MAX_COLUMNS: usize = 15;

/// The partial placements that are extended in one go. It keeps the search's buffers in the cache.
const PARENTS: usize = 128;

/// Some rows of one parity, crossed with all the columns of one parity.
#[derive(Clone)]
pub(crate) struct Quarter {
    /// The most central come first, because those constrain each other most.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Lines,
    pub(super) colour: Colour,
    /// For each of the rows, its open columns.
    pub(super) open: [LineSet; 2 * MAX_ROW_PAIRS],
    /// The columns of the queens that were placed beforehand. Every class has them.
    filled: LineSet,
}

impl Quarter {
    pub(crate) fn new(lines: Lines, rows: LineSet, columns: Lines) -> Self {
        let mut rows: Vec<usize> = lines.members(rows).collect();
        assert!(rows.len() <= 2 * MAX_ROW_PAIRS && columns.len() <= MAX_COLUMNS);
        rows.sort_by_key(|&row| lines.distance(row));
        let colour = if lines.parity == columns.parity { Colour::Black } else { Colour::White };
        Self { rows, columns, colour, open: [LineSet::MAX; _], filled: 0 }
    }

    /// The same on a board whose rows have only these squares open.
    ///
    /// A row with just one is left out, with its column. So the board must have none open that its queen attacks.
    pub(crate) fn within(mut self, board: &[u32]) -> Self {
        let columns = self.columns;
        let open = |row: usize| {
            (0..columns.len()).map(|at| ((board[row] >> (2 * at + columns.first()) & 1) as LineSet) << at).sum()
        };
        let (filled, rows): (Vec<_>, _) = self.rows.iter().partition(|&&row| board[row].is_power_of_two());
        self.open.iter_mut().zip(&rows).for_each(|(columns, &row)| *columns = open(row));
        Self { rows, filled: filled.into_iter().map(open).sum(), ..self }
    }

    /// The tables that test its placements: one for each two rows, and one even if there are no rows.
    pub(super) fn tables(&self) -> usize {
        self.rows.len().div_ceil(2).max(1)
    }

    /// The falling and the rising diagonal through a row's first square, each numbered from zero among those of its
    /// colour. Each further column adds one to both.
    #[inline(always)]
    pub(super) fn first_diagonals(&self, row: usize) -> [usize; 2] {
        let column = self.columns.first();
        [(column + self.columns.n - 1 - row) / 2, (column + row) / 2]
    }
}

// The words of a placement. The first two are the diagonals of its colour that it holds.
pub(super) const FALLING: usize = 0;
pub(super) const RISING: usize = 1;
/// The number of its class in the high half. In the low half are the class's columns that have no queen yet.
pub(super) const CLASS: usize = 2;
/// A nibble for the column in each of the first eight rows, and in each further row.
pub(super) const COLUMNS: usize = 3;
pub(super) const MORE_COLUMNS: usize = 4;
const WORDS: usize = 5;

/// Placements, complete or not, as an array for each word.
pub(super) struct Placements {
    words: Box<[[u32; PARENTS * 2 * MAX_ROW_PAIRS + MAX_LANES]; WORDS]>,
    len: usize,
}

impl Placements {
    #[inline(always)]
    pub(super) fn word(&self, word: usize) -> &[u32] {
        &self.words[word][..self.len]
    }
}

/// Lists placements depth first, so that its memory does not grow with the list.
pub(super) struct Lister {
    backend: Backend,
    levels: Vec<Placements>,
}

impl Lister {
    pub(super) fn new(backend: Backend) -> Self {
        Self { backend, levels: Vec::new() }
    }

    /// Passes on, a few hundred at a time, the placements that fill one of `classes`, numbered from `first_class`.
    pub(super) fn list(
        &mut self,
        quarter: &Quarter,
        classes: &[LineSet],
        first_class: usize,
        on_complete: &mut dyn FnMut(&Placements) -> Result<(), Error>,
    ) -> Result<(), Error> {
        assert!(first_class + classes.len() <= 1 << u16::BITS);
        debug_assert!(classes.iter().all(|class| (class ^ quarter.filled).count_ones() as usize == quarter.rows.len()));
        while self.levels.len() <= quarter.rows.len() {
            let words = vec![[0; _]; WORDS].into_boxed_slice().try_into().expect("there is an array for each word");
            self.levels.push(Placements { words, len: 0 });
        }
        for (first_class, classes) in (first_class..).step_by(PARENTS).zip(classes.chunks(PARENTS)) {
            let roots = &mut self.levels[0];
            roots.len = classes.len();
            for (at, &columns) in classes.iter().enumerate() {
                roots.words[CLASS][at] = ((first_class + at) as u32) << 16 | u32::from(columns ^ quarter.filled);
            }
            descend(self.backend, quarter, &mut self.levels[..=quarter.rows.len()], on_complete)?;
        }
        Ok(())
    }
}

fn descend(
    backend: Backend,
    quarter: &Quarter,
    levels: &mut [Placements],
    on_complete: &mut dyn FnMut(&Placements) -> Result<(), Error>,
) -> Result<(), Error> {
    let (parents, below) = levels.split_first_mut().expect("the last level is not descended from");
    if below.is_empty() {
        return on_complete(parents);
    }
    let depth = quarter.rows.len() - below.len();
    for first in (0..parents.len).step_by(PARENTS) {
        backend.run(Extend { quarter, depth, parents, first, children: &mut below[0] });
        descend(backend, quarter, below, on_complete)?;
    }
    Ok(())
}

/// Adds a queen in row number `depth`, in every possible way, to [`PARENTS`] partial placements from `first` on.
struct Extend<'a> {
    quarter: &'a Quarter,
    depth: usize,
    parents: &'a Placements,
    first: usize,
    children: &'a mut Placements,
}

impl Kernel for Extend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) {
        if self.depth < 8 { self.extend::<W, COLUMNS>() } else { self.extend::<W, MORE_COLUMNS>() }
    }
}

impl Extend<'_> {
    /// `LAST` is the word that takes the new queen's column. Any after it are left out.
    #[inline(always)]
    fn extend<W: Words, const LAST: usize>(self) {
        let Self { quarter, depth, parents, first, children } = self;
        let [falling, rising] = quarter.first_diagonals(quarter.rows[depth]);
        let falling = W::splat(falling as u32);
        let rising = W::splat(rising as u32);
        let open = W::splat(quarter.open[depth].into());
        let nibble = W::splat(4 * depth as u32 % 32);
        let end = parents.len.min(first + PARENTS);
        let from = &*parents.words;
        let to = &mut *children.words;

        let mut len = 0;
        for at in (first..end).step_by(W::LANES) {
            let mut parent = [W::splat(0); WORDS];
            for word in 0..=LAST {
                debug_assert!(at + W::LANES <= from[word].len());
                // SAFETY: `at` is below the length, and each array has a vector's slack beyond its greatest length.
                parent[word] = unsafe { W::load(from[word].as_ptr().add(at)) };
            }
            if depth % 8 == 0 {
                parent[LAST] = W::splat(0);
            }
            let attacked = parent[FALLING].shift_right(falling) | parent[RISING].shift_right(rising);
            let mut free = parent[CLASS].without(attacked) & open & W::first_lanes(end - at);
            for _ in depth..quarter.rows.len() {
                let queen = free.lowest_bit();
                free = free ^ queen;
                let mut child = parent;
                child[FALLING] = child[FALLING] | queen.shift_left(falling);
                child[RISING] = child[RISING] | queen.shift_left(rising);
                child[CLASS] = child[CLASS] ^ queen;
                child[LAST] = child[LAST] | queen.bit_position().shift_left(nibble);
                let (selection, count) = queen.select_nonzero();
                for word in 0..=LAST {
                    debug_assert!(len + W::LANES <= to[word].len());
                    // SAFETY: a parent has at most a child for each row, and there is a vector's slack beyond.
                    unsafe { child[word].store_selected(selection, to[word].as_mut_ptr().add(len)) };
                }
                len += count;
            }
        }
        children.len = len;
    }
}
