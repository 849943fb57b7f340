//! Finds the solutions that `draw` shows, and refuses quickly if they are too many.

use std::time::{Duration, Instant};

use queens::Board;
use queens::board::Symmetry;
use queens::solve::{Halt, Solutions};

use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::units;

/// A search that lasts longer than this is large enough to need a `--limit`.
const PATIENCE: Duration = Duration::from_secs(2);
/// Every board keeps its own queens and blocked squares, and memory holds no more than these.
const MAX_MARKED_SQUARES: usize = 20_000_000;

/// The first completions of `start`, each with its blocked squares, for a picture that has `room` for so many.
pub(super) fn solutions(
    start: &Board,
    unique: bool,
    limit: Option<usize>,
    room: usize,
    console: Console,
) -> Outcome<Vec<Board>> {
    let room = room.min(MAX_MARKED_SQUARES / (start.size() + start.blocked_count()));
    let limit = limit.filter(|&limit| limit <= room);
    let refuse = |cause: &str| Failure::usage(format_args!("{cause}: give a --limit of {room} or less"));
    let too_many = || refuse("there are more solutions than one picture holds");
    if limit.is_none() && is_known_to_overflow(start, room) {
        return Err(too_many());
    }

    let mut solutions = Solutions::new(start).unique(unique);
    let mut boards = Vec::new();
    let mut deadline = Some(Instant::now() + PATIENCE);
    while Some(boards.len()) != limit {
        match solutions.advance() {
            Halt::Exhausted => break,
            Halt::Solved if boards.len() == room => return Err(too_many()),
            Halt::Solved => boards.push(completed(start, solutions.columns())),
            _ => {}
        }
        if deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
            let found = units::plural(boards.len(), "solution");
            let Some(limit) = limit else {
                return Err(refuse(&format!("the search is too long to draw all that it finds ({found} so far)")));
            };
            console.note(format_args!("still searching, with {found} of {limit}; Ctrl-C stops it"));
        }
    }
    if boards.is_empty() {
        return Err(Failure::wrong("no solution, so nothing to draw; --search with a .gif file shows why"));
    }
    Ok(boards)
}

/// Whether an empty board has too many solutions, even up to symmetry. On a large one, finding that out takes years.
fn is_known_to_overflow(start: &Board, room: usize) -> bool {
    let enough = (Symmetry::ALL.len() * room) as u128;
    start.is_empty() && queens::published_solutions(start.size()).is_none_or(|solutions| solutions > enough)
}

fn completed(start: &Board, columns: &[u32]) -> Board {
    let mut board = start.clone();
    for (row, &column) in columns.iter().enumerate() {
        board.place(queens::Square::new(row, column as usize)).expect("a completion avoids the blocked squares");
    }
    board
}
