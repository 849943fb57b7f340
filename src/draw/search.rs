//! The frames of the plain search: one for its start, and one for each queen that it places or takes back.

use std::time::Duration;

use super::colour::Colour;
use super::figure::Figure;
use super::page::Page;
use super::scene::Scene;
use super::{DrawError, MAX_FRAMES};
use crate::names::names;
use crate::solve::{self, Step};
use crate::{Board, Square};

const SOLUTION_HOLD: Duration = Duration::from_secs(1);
const LAST_HOLD: Duration = Duration::from_secs(3);

/// How far an animation follows the search. As text, it is `first-solution` or `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Until {
    /// To the first solution, or to the end if there is none.
    FirstSolution,
    /// Past every solution, until it has tried everything.
    End,
}

names!(Until, "a point at which a search stops", { FirstSolution => "first-solution", End => "end" });

/// The part of a search that is shown.
#[derive(Clone, Debug)]
pub(super) struct Recording {
    start: Board,
    steps: Vec<Step>,
    /// Whether the search has no step beyond these.
    is_complete: bool,
}

impl Recording {
    pub(super) fn new(start: &Board, until: Until, frames: Option<usize>) -> Result<Self, DrawError> {
        let most_steps = frames.unwrap_or(usize::MAX).checked_sub(1).ok_or(DrawError::NoBoards)?;
        let mut search = solve::steps(start).peekable();
        let mut steps = Vec::new();
        let mut queens = start.queen_count();
        while steps.len() < most_steps
            && !(until == Until::FirstSolution && queens == start.size())
            && let Some(step) = search.next()
        {
            queens = if matches!(step, Step::Place(_)) { queens + 1 } else { queens - 1 };
            steps.push(step);
            if steps.len() == MAX_FRAMES {
                return Err(DrawError::TooManyFrames);
            }
        }
        Ok(Self { start: start.clone(), steps, is_complete: search.peek().is_none() })
    }

    pub(super) fn frames(&self) -> usize {
        self.steps.len() + 1
    }

    /// Each frame, and the least time for which it is shown.
    pub(super) fn scenes(&self, page: Page) -> impl Iterator<Item = (Scene, Duration)> {
        let mut moment = Moment::at(&self.start);
        (0..self.frames()).map(move |frame| {
            if frame > 0 {
                moment.take(self.steps[frame - 1]);
            }
            let (mut scene, is_last) = (moment.scene(page, &self.start), frame == self.steps.len());
            page.write_caption(&mut scene, &moment.caption(self.is_complete && is_last));
            let hold = if moment.board.is_solved() { SOLUTION_HOLD } else { Duration::ZERO };
            (scene, if is_last { LAST_HOLD } else { hold })
        })
    }
}

/// The search just after a step.
struct Moment {
    board: Board,
    step: Option<Step>,
    placed: usize,
    taken_back: usize,
    solutions: usize,
}

impl Moment {
    fn at(start: &Board) -> Self {
        Self { board: start.clone(), step: None, placed: 0, taken_back: 0, solutions: start.is_solved().into() }
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Place(square) => {
                self.board.place(square).expect("the search places queens on free squares");
                self.placed += 1;
                self.solutions += usize::from(self.board.is_solved());
            }
            Step::TakeBack(square) => {
                self.board.remove(square);
                self.taken_back += 1;
            }
        }
        self.step = Some(step);
    }

    fn scene(&self, page: Page, start: &Board) -> Scene {
        let mut scene = page.scene();
        let grid = page.grid;
        let board = &self.board;
        grid.draw_chequers(&mut scene);
        grid.draw_blocked(&mut scene, board.blocked());
        if grid.has_room_for_figures() {
            self.ruled_out().for_each(|square| scene.stamp(Figure::Dot, grid.square(square), Colour::RULED_OUT));
        }
        match self.step {
            _ if board.is_solved() => board.queens().for_each(|queen| scene.fill(grid.square(queen), Colour::PLACED)),
            Some(Step::Place(square)) => scene.fill(grid.square(square), Colour::PLACED),
            Some(Step::TakeBack(square)) => {
                scene.fill(grid.square(square), Colour::TAKEN_BACK);
                grid.draw_queen(&mut scene, square, Colour::ALARM);
            }
            None => {}
        }
        for queen in board.queens() {
            grid.draw_queen(&mut scene, queen, if start.has_queen(queen) { Colour::GIVEN } else { Colour::INK });
        }
        scene
    }

    /// The attacked squares of the rows that still lack a queen.
    fn ruled_out(&self) -> impl Iterator<Item = Square> {
        let board = &self.board;
        let attackers = self.board.attack_counts();
        let empty_rows = board.columns().enumerate().filter(|(_, column)| column.is_none());
        let squares = empty_rows.flat_map(|(row, _)| (0..board.size()).map(move |column| Square::new(row, column)));
        squares.filter(move |&square| attackers.at(square) > 0 && !board.is_blocked(square))
    }

    fn caption(&self, is_over: bool) -> String {
        let verdict = match self.solutions {
            0 if is_over => ", no solution".to_owned(),
            0 => String::new(),
            1 => ", 1 solution".to_owned(),
            solutions => format!(", {solutions} solutions"),
        };
        format!("{} placed, {} taken back{verdict}", self.placed, self.taken_back)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caption_counts_steps_and_solutions_and_denies_one_only_once_all_is_tried() {
        for (size, until, frames, caption) in [
            (17, Until::FirstSolution, None, "5374 placed, 5357 taken back, 1 solution"),
            (8, Until::End, None, "2056 placed, 2056 taken back, 92 solutions"),
            (3, Until::FirstSolution, None, "5 placed, 5 taken back, no solution"),
            (3, Until::FirstSolution, Some(10), "5 placed, 4 taken back"),
        ] {
            let recording = Recording::new(&Board::new(size).unwrap(), until, frames).unwrap();
            let mut moment = Moment::at(&recording.start);
            recording.steps.iter().for_each(|&step| moment.take(step));
            assert_eq!(moment.caption(recording.is_complete), caption);
        }
    }
}
