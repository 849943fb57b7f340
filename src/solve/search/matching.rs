//! Whether the rows can be given distinct columns at all, with the diagonals left aside.
//!
//! Twenty rows that share nineteen columns take a backtracker 19! steps to refute, and a matching a few hundred.

const UNMATCHED: usize = usize::MAX;

/// Whether `needed` rows can each have a column of their own among these (row, column) pairs, all below `size`.
pub(super) fn reaches(needed: usize, size: usize, pairs: impl Iterator<Item = (usize, usize)>) -> bool {
    let mut options = vec![Vec::new(); size];
    for (row, column) in pairs {
        options[row].push(column as u32);
    }
    let mut matching = Matching {
        column_of: vec![UNMATCHED; size],
        row_of: vec![UNMATCHED; size],
        reached_from: vec![UNMATCHED; size],
        reached_by: vec![UNMATCHED; size],
    };
    let mut rows = (0..size).filter(|&row| !options[row].is_empty());
    rows.clone().count() == needed && rows.all(|row| matching.augment(row, &options))
}

struct Matching {
    column_of: Vec<usize>,
    row_of: Vec<usize>,
    /// For each column, the row from which it was last reached, and the root of that search.
    reached_from: Vec<usize>,
    reached_by: Vec<usize>,
}

impl Matching {
    /// Finds a column for `root`, moving other rows along the shortest chain that frees one.
    fn augment(&mut self, root: usize, options: &[Vec<u32>]) -> bool {
        let mut queue = std::collections::VecDeque::from([root]);
        while let Some(row) = queue.pop_front() {
            for column in options[row].iter().map(|&column| column as usize) {
                if std::mem::replace(&mut self.reached_by[column], root) == root {
                    continue;
                }
                self.reached_from[column] = row;
                if self.row_of[column] == UNMATCHED {
                    self.shift_chain(column);
                    return true;
                }
                queue.push_back(self.row_of[column]);
            }
        }
        false
    }

    fn shift_chain(&mut self, mut column: usize) {
        while column != UNMATCHED {
            let row = self.reached_from[column];
            self.row_of[column] = row;
            column = std::mem::replace(&mut self.column_of[row], column);
        }
    }
}
