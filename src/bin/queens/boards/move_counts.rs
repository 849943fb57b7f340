//! The completions that each move leaves, for `moves --counts` and `show --completions`.
//!
//! Moves that a symmetry of the board exchanges leave as many completions, so only the first of them is counted.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use queens::board::Symmetry;
use queens::{Board, Cancel, Counter, Error, Square};

use crate::failure::Outcome;
use crate::interrupt;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;

/// With at most this many free rows, a count is too short to share well among threads and needs little memory, so
/// several run side by side. Larger counts run one at a time, each on every thread.
const SIDE_BY_SIDE_UP_TO: usize = 18;

pub(crate) struct MoveCounts<'a> {
    board: &'a Board,
    /// Each move, and the place in `counted` of the one that stands for it.
    moves: Vec<(Square, usize)>,
    counted: Vec<Square>,
}

/// What one count has to tell.
enum News {
    Progress(f64),
    Done(Result<u128, Error>),
}

impl<'a> MoveCounts<'a> {
    /// For the first `limit` free squares. Fails if the board is too large to count.
    pub(crate) fn new(board: &'a Board, limit: usize) -> Outcome<Self> {
        let mut counts = Self { board, moves: Vec::new(), counted: Vec::new() };
        let mut squares = board.free_squares().take(limit).peekable();
        if squares.peek().is_some() {
            Counter::from_board(board).settings()?;
        }
        let symmetries: Vec<_> =
            Symmetry::ALL.into_iter().filter(|&symmetry| board.transformed(symmetry) == *board).collect();
        for square in squares {
            let is_image = |&other: &Square| symmetries.iter().any(|way| way.apply(square, board.size()) == other);
            let place = counts.counted.iter().position(is_image).unwrap_or_else(|| {
                counts.counted.push(square);
                counts.counted.len() - 1
            });
            counts.moves.push((square, place));
        }
        Ok(counts)
    }

    /// Counts, and passes each move to `on_move` as soon as it and all before it are known.
    pub(crate) fn run(
        &self,
        threads: Option<usize>,
        console: Console,
        on_move: impl FnMut(Square, u128) -> Outcome,
    ) -> Outcome {
        let threads = threads.unwrap_or_else(|| queens::usable_cpus().min(Counter::MAX_THREADS));
        let free_rows = self.board.size() - self.board.queen_count();
        let teams = self.counted.len().min(if free_rows <= SIDE_BY_SIDE_UP_TO { threads } else { 1 });
        let (cancel, next) = (&interrupt::catch(), &AtomicUsize::new(0));
        thread::scope(|scope| {
            let (sender, news) = mpsc::channel();
            let start = move |team| {
                let sender = sender.clone();
                thread::Builder::new().spawn_scoped(scope, move || {
                    let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    for place in places.take_while(|&place| place < self.counted.len()) {
                        // Nobody listens once the outcome is known.
                        self.count(place, (threads + team) / teams, cancel, |news| drop(sender.send((place, news))));
                    }
                })
            };
            let started = (0..teams).map(start).try_for_each(|team| team.map(drop));
            let outcome = match started {
                Ok(()) => self.gather(news, console, on_move),
                Err(error) => Err(Error::ThreadStart(error.to_string()).into()),
            };
            // After a failure, such as a closed pipe, the counts that are left are not wanted.
            next.store(self.counted.len(), Ordering::Relaxed);
            cancel.cancel();
            outcome
        })
    }

    fn count(&self, place: usize, threads: usize, cancel: &Cancel, tell: impl Fn(News) + Send + Sync) {
        let mut after = self.board.clone();
        after.place(self.counted[place]).expect("a free square takes a queen");
        let counter = Counter::from_board(&after).threads(threads).cancel_with(cancel);
        let count = counter.on_progress(|progress| tell(News::Progress(progress.fraction))).run();
        tell(News::Done(count.map(|count| count.solutions)));
    }

    fn gather(
        &self,
        news: Receiver<(usize, News)>,
        console: Console,
        mut on_move: impl FnMut(Square, u128) -> Outcome,
    ) -> Outcome {
        let display = ProgressDisplay::new(console, "moves".to_owned());
        let mut fractions = vec![0.0; self.counted.len()];
        let mut counts = vec![None; self.counted.len()];
        let mut known = Vec::new();
        for (place, news) in news {
            match news {
                News::Progress(fraction) => fractions[place] = fraction,
                News::Done(count) => counts[place] = Some(count?),
            }
            display.advance(fractions.iter().sum::<f64>() / fractions.len() as f64);
            while let Some(&(square, place)) = self.moves.get(known.len())
                && let Some(count) = counts[place]
            {
                known.push((square, count));
                display.suspend(|| on_move(square, count))?;
            }
        }
        Ok(check_rows(self.board, &known)?)
    }
}

/// Every completion has one queen in each free row, so the moves of any whole row add up to the board's own count.
fn check_rows(board: &Board, counts: &[(Square, u128)]) -> Result<(), Error> {
    let unfinished_row = board.free_squares().nth(counts.len()).map(|square| square.row);
    let mut expected = queens::published_solutions(board.size()).filter(|_| board.is_empty());
    for row in counts.chunk_by(|a, b| a.0.row == b.0.row).filter(|row| Some(row[0].0.row) != unfinished_row) {
        let sum = row.iter().map(|&(_, count)| count).sum();
        let expected = *expected.get_or_insert(sum);
        if sum != expected {
            let row = row[0].0.row;
            return Err(Error::WrongCount(format!("the moves of row {row} add up to {sum}, not {expected}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_symmetries_of_the_board_itself_spare_counts() {
        let counted = |board: &Board| MoveCounts::new(board, usize::MAX).unwrap().counted.len();
        let mut board = Board::new(18).unwrap();
        assert_eq!(counted(&board), 45);
        board.block(Square::new(0, 0)).unwrap();
        assert_eq!(counted(&board), 18 * 19 / 2 - 1);
        board.block(Square::new(0, 1)).unwrap();
        assert_eq!(counted(&board), 18 * 18 - 2);
    }

    #[test]
    fn a_whole_row_with_the_wrong_sum_is_a_wrong_count() {
        let check = |board: &str, counts: &[u128]| {
            let board: Board = board.parse().unwrap();
            check_rows(&board, &board.free_squares().zip(counts.iter().copied()).collect::<Vec<_>>()).is_ok()
        };
        assert!(check("1 _ _ _", &[1, 1, 0, 0, 1, 0]) && check("1 _ _ _", &[1, 0]));
        assert!(!check("1 _ _ _", &[1, 1, 1]) && !check("_ _ _ _", &[0, 1, 1, 1]));
    }
}
