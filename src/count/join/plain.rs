//! Plain searches that share nothing with the join, with which its tests compare their cells.

use std::collections::HashMap;

use super::layer::Layer;
use super::lines::{Colour, LineSet, Parity};

/// A set of lines of either parity, with bit x for line x.
type Mask = u32;

/// The columns, falling diagonals and rising diagonals that some queens hold.
type Held = [u64; 3];

/// The lines of an even set and an odd set together.
fn mask(layer: Layer, sets: [LineSet; 2]) -> Mask {
    Parity::BOTH.into_iter().flat_map(|parity| layer.lines(parity).members(sets[parity])).map(|line| 1 << line).sum()
}

/// The search for one colour's queens, within some columns.
struct Search {
    n: usize,
    colour: Colour,
    columns: Mask,
}

impl Search {
    /// The colour's rows, where the black queens hold `rows`. The most central come first.
    fn own_rows(&self, rows: Mask) -> Vec<usize> {
        let mut own: Vec<_> = (0..self.n).filter(|row| own(self.n, self.colour, rows) >> row & 1 == 1).collect();
        own.sort_by_key(|row| row.abs_diff(self.n / 2));
        own
    }

    /// Each way to add a queen in a row.
    fn with_queen(&self, row: usize, [columns, falling, rising]: Held) -> impl Iterator<Item = Held> {
        let squares = 0x5555_5555 << ((row + self.colour as usize) % 2) & u64::from(self.columns);
        let free = squares & !(columns | falling >> (self.n - row) | rising >> row);
        let queens = crate::count::problem::squares(free as u32).map(u64::from);
        queens.map(move |queen| [columns | queen, falling | queen << (self.n - row), rising | queen << row])
    }

    fn fill(&self, rows: &[usize], held: Held, found: &mut impl FnMut(Held)) {
        let Some((&row, rest)) = rows.split_first() else { return found(held) };
        self.with_queen(row, held).for_each(|held| self.fill(rest, held, found));
    }

    /// The ways to fill `rows` and then add one of the `others`, none of which is attacked so far.
    fn fill_beside(&self, rows: &[usize], held: Held, others: &[Held]) -> u128 {
        let Some((&row, rest)) = rows.split_first().filter(|_| !others.is_empty()) else { return others.len() as u128 };
        let beside = |held: Held| {
            let unattacked = others.iter().filter(|other| other[1] & held[1] | other[2] & held[2] == 0);
            self.fill_beside(rest, held, &unattacked.copied().collect::<Vec<_>>())
        };
        self.with_queen(row, held).map(beside).sum()
    }
}

fn own(n: usize, colour: Colour, black: Mask) -> Mask {
    if colour == Colour::Black { black } else { black ^ ((1 << n) - 1) }
}

/// The solutions in which the black queens hold these rows and columns.
///
/// Each colour's odd rows are filled first, and a search of its even rows strikes out those that it attacks. That
/// reaches the largest boards, where a search of all the rows takes minutes for one cell.
pub(super) fn solutions(layer: Layer, rows: [LineSet; 2], columns: [LineSet; 2]) -> u128 {
    let cell = |colour| {
        let search = Search { n: layer.n, colour, columns: own(layer.n, colour, mask(layer, columns)) };
        let (even, odd): (Vec<_>, Vec<_>) = search.own_rows(mask(layer, rows)).iter().partition(|&row| row % 2 == 0);
        let mut others = Vec::new();
        search.fill(&odd, [0; 3], &mut |held| others.push(held));
        search.fill_beside(&even, [0; 3], &others)
    };
    match cell(layer.light()) {
        0 => 0,
        light => light * cell(layer.heavy),
    }
}

/// Both colours' cells in which the black queens hold given rows.
pub(super) struct PlainCells {
    layer: Layer,
    /// For each colour, its solutions by its own columns.
    cells: [HashMap<Mask, u128>; 2],
}

impl PlainCells {
    pub(super) fn new(layer: Layer, rows: [LineSet; 2]) -> Self {
        let cells = Colour::BOTH.map(|colour| {
            let search = Search { n: layer.n, colour, columns: (1 << layer.n) - 1 };
            let mut cells = HashMap::new();
            search.fill(&search.own_rows(mask(layer, rows)), [0; 3], &mut |held| {
                *cells.entry(held[0] as Mask).or_default() += 1
            });
            cells
        });
        Self { layer, cells }
    }

    /// A colour's cell where the black queens hold these columns.
    pub(super) fn cell(&self, colour: Colour, columns: [LineSet; 2]) -> u128 {
        self.cells[colour].get(&own(self.layer.n, colour, mask(self.layer, columns))).copied().unwrap_or(0)
    }
}

/// As [`solutions`], but from [`PlainCells`], which is quicker where the same rows come with many columns.
pub(super) fn solutions_by_rows(layer: Layer) -> impl FnMut([LineSet; 2], [LineSet; 2]) -> u128 {
    let mut known = HashMap::new();
    move |rows, columns| {
        let cells = known.entry(rows).or_insert_with(|| PlainCells::new(layer, rows));
        cells.cell(Colour::Black, columns) * cells.cell(Colour::White, columns)
    }
}
