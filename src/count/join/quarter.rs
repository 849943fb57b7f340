//! A quarter of the board, and the list of ways to place its queens.

use super::lines::{LineSet, Lines};
use crate::Error;
use crate::simd::{Backend, Kernel, MAX_LANES, Vectors, Words};

/// The most pairs of rows that a placement can record.
pub(super) const MAX_ROW_PAIRS: usize = 6;

/// The class of a set of columns that the symmetry rule never counts.
pub(super) const NO_CLASS: u16 = u16::MAX;

/// The partial placements that are extended in one go. It keeps the search's buffers in the cache.
const PARENTS: usize = 256;
pub(super) const MAX_COLUMNS: usize = super::MAX_N.div_ceil(2);

/// A queen in each of a quarter's rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    /// The diagonals of its colour that it holds: the falling ones from bit 0, and the rising ones from bit 32.
    pub(super) diagonals: u64,
    /// For each pair of rows, the first queen's column + the second's × the quarter's width.
    pub(super) entries: [u8; MAX_ROW_PAIRS],
    /// The rank of its set of columns.
    pub(super) class: u16,
}

/// Some rows of one parity, crossed with all the columns of one parity.
#[derive(Clone)]
pub(super) struct Quarter<'a> {
    /// Most central first, because those constrain each other most.
    pub(super) rows: Vec<usize>,
    pub(super) columns: Lines,
    /// The class of each set of columns.
    classes: &'a [u16],
}

/// The falling and the rising diagonal through a square, each numbered from zero among those of its colour.
#[inline(always)]
pub(super) fn diagonals_through(n: usize, row: usize, column: usize) -> [usize; 2] {
    [(row + n - 1 - column) / 2, (row + column) / 2]
}

impl<'a> Quarter<'a> {
    pub(super) fn new(lines: Lines, rows: LineSet, columns: Lines, classes: &'a [u16]) -> Self {
        let mut rows: Vec<usize> = lines.members(rows).collect();
        assert!(rows.len() <= 2 * MAX_ROW_PAIRS && columns.len() <= MAX_COLUMNS);
        rows.sort_by_key(|&row| lines.distance(row));
        Self { rows, columns, classes }
    }

    /// Roughly how many placements there are: two queens share a diagonal about 1.5 times in a quarter's width.
    pub(super) fn estimated_placements(&self) -> f64 {
        let width = self.columns.len() as f64;
        let (mut placements, mut survival) = (1.0, 1.0);
        for above in 0..self.rows.len() {
            placements *= (width - above as f64) * survival;
            survival *= (1.0 - 1.5 / width).max(0.5);
        }
        placements
    }
}

/// Partial placements, as an array for each word: falling diagonals, rising diagonals, four entries, and last two
/// entries with the set of columns above them.
struct Partials {
    words: Box<[[u32; PARENTS * MAX_COLUMNS + MAX_LANES]; 4]>,
    len: usize,
}

/// Lists placements depth first, so that its memory does not grow with the list.
pub(super) struct Lister {
    backend: Backend,
    levels: Vec<Partials>,
}

impl Lister {
    pub(super) fn new(backend: Backend) -> Self {
        Self { backend, levels: Vec::new() }
    }

    /// Appends to `list` the placements whose class is below `classes`, calling `on_growth` after every few thousand.
    pub(super) fn list(
        &mut self,
        quarter: &Quarter<'_>,
        classes: usize,
        list: &mut Vec<Placement>,
        on_growth: &mut dyn FnMut(&mut Vec<Placement>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while self.levels.len() <= quarter.rows.len() {
            let words = vec![[0; _]; 4].into_boxed_slice().try_into().expect("there are four arrays");
            self.levels.push(Partials { words, len: 1 });
        }
        descend(self.backend, quarter, &mut self.levels[..=quarter.rows.len()], &mut |complete| {
            append(complete, quarter.classes, classes, list);
            on_growth(list)
        })
    }
}

fn descend(
    backend: Backend,
    quarter: &Quarter<'_>,
    levels: &mut [Partials],
    on_complete: &mut dyn FnMut(&Partials) -> Result<(), Error>,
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

fn append(complete: &Partials, class_of: &[u16], classes: usize, list: &mut Vec<Placement>) {
    let [falling, rising, entries, rest] = &*complete.words;
    let before = list.len();
    list.reserve(complete.len);
    let (room, mut kept) = (list.spare_capacity_mut(), 0);
    for at in 0..complete.len {
        let [entries @ .., _, _] = (u64::from(entries[at]) | u64::from(rest[at]) << 32).to_le_bytes();
        let class = class_of[(rest[at] >> 16) as usize];
        room[kept].write(Placement { diagonals: u64::from(falling[at]) | u64::from(rising[at]) << 32, entries, class });
        kept += usize::from(usize::from(class) < classes);
    }
    // SAFETY: the first `kept` spare places have been written.
    unsafe { list.set_len(before + kept) };
}

/// Adds a queen in row number `depth`, in every possible way, to [`PARENTS`] partial placements from `first` on.
struct Extend<'a> {
    quarter: &'a Quarter<'a>,
    depth: usize,
    parents: &'a Partials,
    first: usize,
    children: &'a mut Partials,
}

impl Kernel for Extend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { quarter, depth, parents, first, children } = self;
        let Lines { n, parity } = quarter.columns;
        let width = quarter.columns.len();
        // What a queen in each column adds to the four words, and last its bit in the set of columns.
        let mut queens = [[0; 5]; MAX_COLUMNS];
        for (column, queen) in queens[..width].iter_mut().enumerate() {
            let [falling, rising] = diagonals_through(n, quarter.rows[depth], 2 * column + parity);
            let entry = ((column * if depth % 2 == 0 { 1 } else { width }) as u64) << (depth / 2 * 8);
            let bit = 1 << (16 + column);
            *queen = [1 << falling, 1 << rising, entry as u32, (entry >> 32) as u32 | bit, bit];
        }

        let (end, mut len) = (parents.len.min(first + PARENTS), 0);
        for at in (first..end).step_by(V::Words::LANES) {
            let mut parent = [V::Words::splat(0); 4];
            for (parent, words) in parent.iter_mut().zip(&*parents.words) {
                // SAFETY: `at` is below the length, and each array has a vector's slack beyond its greatest length.
                *parent = unsafe { V::Words::load(words.as_ptr().add(at)) };
            }
            let present = V::Words::first_lanes(end - at);
            for queen in &queens[..width] {
                let clashes = parent[0] & Words::splat(queen[0])
                    | parent[1] & Words::splat(queen[1])
                    | parent[3] & Words::splat(queen[4]);
                let (selection, count) = (clashes.is_zero() & present).select_nonzero();
                for word in 0..4 {
                    let child = parent[word].wrapping_add(Words::splat(queen[word]));
                    // SAFETY: there are at most `PARENTS` × `MAX_COLUMNS` children, and a vector's slack beyond.
                    unsafe { child.store_selected(selection, children.words[word].as_mut_ptr().add(len)) };
                }
                len += count;
            }
        }
        children.len = len;
    }
}
