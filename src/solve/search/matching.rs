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
    let (mut column_of, mut row_of) = (vec![UNMATCHED; size], vec![UNMATCHED; size]);
    // For each column, the row from which it was last reached, and the root of that search.
    let (mut reached_from, mut reached_by) = (vec![UNMATCHED; size], vec![UNMATCHED; size]);
    // Finds a column for `root`, moving other rows along the shortest chain that frees one.
    let augment = |root: usize| {
        let mut queue = std::collections::VecDeque::from([root]);
        while let Some(row) = queue.pop_front() {
            for mut column in options[row].iter().map(|&column| column as usize) {
                if std::mem::replace(&mut reached_by[column], root) == root {
                    continue;
                }
                reached_from[column] = row;
                if row_of[column] == UNMATCHED {
                    while column != UNMATCHED {
                        row_of[column] = reached_from[column];
                        column = std::mem::replace(&mut column_of[reached_from[column]], column);
                    }
                    return true;
                }
                queue.push_back(row_of[column]);
            }
        }
        false
    };
    let mut rows = (0..size).filter(|&row| !options[row].is_empty());
    rows.clone().count() == needed && rows.all(augment)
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
