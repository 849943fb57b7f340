//! The plain search, move by move, for animations.

use super::Step;
use super::wide::WideWalk;
use crate::Board;
use crate::solve::remainder::Remainder;

/// Every move of the plain search from a board. It goes on past each solution, until all its queens are taken back.
///
/// A board whose queens attack each other has no moves.
#[derive(Clone, Debug)]
pub(crate) struct Steps(Option<(Remainder, WideWalk)>);

impl Steps {
    pub(crate) fn new(board: &Board) -> Self {
        Self(Remainder::of(board).map(|remainder| {
            let walk = WideWalk::new(&remainder);
            (remainder, walk)
        }))
    }
}

impl Iterator for Steps {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let (remainder, walk) = self.0.as_mut()?;
        walk.step(remainder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steps_of_17_reach_its_first_solution_after_5374_placements() {
        let mut board = Board::new(17).unwrap();
        let mut steps = Steps::new(&board);
        let mut placements = 0;
        while !board.is_solved() {
            match steps.next().unwrap() {
                Step::Place(square) => placements += u32::from(board.place(square).unwrap()),
                Step::TakeBack(square) => assert!(board.remove(square)),
            }
            assert!(board.is_valid());
        }
        assert_eq!(placements, 5374);
    }
}
