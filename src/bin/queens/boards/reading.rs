//! BOARD, `--read-as`, `--base` and `--size`, for every command that takes a board.

use std::ffi::OsStr;

use queens::Board;
use queens::board::{Base, Notation, Reader};

use super::source;
use crate::arguments::choices;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Reading {
    /// The board's notation [default: recognised from the content]
    #[arg(long, value_name = "NOTATION", value_parser = choices::notation(), ignore_case = true)]
    read_as: Option<Notation>,

    /// The number of the first row and column in a list, pairs or an index
    #[arg(long, value_name = "0|1", value_parser = choices::base(), hide_possible_values = true)]
    base: Option<Base>,

    /// The board's size, where its notation does not give it
    #[arg(long, value_name = "N", value_parser = size, allow_negative_numbers = true)]
    size: Option<usize>,
}

impl Reading {
    pub(crate) fn has_size(self) -> bool {
        self.size.is_some()
    }

    /// The board that BOARD holds, or without one the empty board of N or `--size`.
    ///
    /// Declare BOARD as an `Option<OsString>` with `allow_hyphen_values = true`: `-1 3 0 2` is a board.
    pub(crate) fn board(self, board: Option<&OsStr>, n: Option<usize>) -> Outcome<Board> {
        if let Some((n, size)) = n.zip(self.size).filter(|(n, size)| n != size) {
            return Err(Failure::usage(format_args!("N is {n}, but --size is {size}: give only one of them")));
        }
        let size = n.or(self.size);
        let Some(argument) = board else {
            let size =
                size.ok_or_else(|| Failure::usage("no board and no size: give a board, or a size as in --size 8"))?;
            return Board::new(size).map_err(Failure::usage);
        };
        let reader = self.read_as.into_iter().fold(Reader::new(), Reader::notation);
        let reader = self.base.into_iter().fold(reader, Reader::base);
        source::read(argument, size.into_iter().fold(reader, Reader::size))
    }
}

/// Parses the size of a board, for N and `--size`.
pub(crate) fn size(text: &str) -> Result<usize, String> {
    let size = text.trim().parse().ok().filter(|&size| size <= Board::MAX_SIZE);
    size.ok_or_else(|| format!("a board's size is a whole number from 0 to {}", Board::MAX_SIZE))
}

/// Refuses a starting position whose queens attack each other: names the first pair, with exit code 1.
pub(crate) fn require_valid(board: &Board) -> Outcome {
    match board.attacking_pairs().next() {
        Some(attack) => Err(Failure::wrong(format_args!("{}: remove one of them", attack.describe(board.size())))),
        None => Ok(()),
    }
}
