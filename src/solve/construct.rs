//! A solution of the empty board with no search: two staircases of knight's moves.
//!
//! The odd columns come first and then the even ones. Where n leaves 2 or 3 on division by 6, the two staircases would
//! share a diagonal, and a few queens are moved to prevent it.

/// The column of each row's queen; `None` for 2 and 3, which have no solution.
pub(super) fn staircases(n: usize) -> Option<Vec<u32>> {
    if n == 2 || n == 3 {
        return None;
    }
    let mut columns: Vec<u32> = (1..n as u32).step_by(2).chain((0..n as u32).step_by(2)).collect();
    let (odd, even) = columns.split_at_mut(n / 2);
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Some(columns)
}
