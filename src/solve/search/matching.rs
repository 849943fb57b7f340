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

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial(options: &[u32], used: u32) -> bool {
        let Some((first, rest)) = options.split_first() else { return true };
        (0..32).any(|column| (first & !used) >> column & 1 == 1 && by_trial(rest, used | 1 << column))
    }

    #[test]
    fn a_matching_is_found_exactly_when_trial_finds_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let size = rng.usize(..9);
            let options: Vec<u32> = (0..size).map(|_| rng.u32(..1 << size) & (rng.u32(..) | rng.u32(..))).collect();
            let all = (0..size * size).map(|index| (index / size, index % size));
            let pairs = all.filter(|&(row, column)| options[row] >> column & 1 == 1);
            assert_eq!(reaches(size, size, pairs), by_trial(&options, 0), "{options:?}");
        }
    }
}
