//! What the notations that name each queen's square share.

use super::error::{Fault, Parsed};
use super::text::{Kind, Token};
use crate::{Board, Square};

/// Makes a board from squares that are on it, each with the text that names it. A square may be named only once.
pub(super) fn board<'a>(size: usize, queens: impl Iterator<Item = Parsed<(Square, &'a str)>>) -> Parsed<Board> {
    let mut board = Board::new(size)?;
    for queen in queens {
        let (square, source) = queen?;
        if !board.place(square).map_err(|error| Fault::at(source, error))? {
            return Err(Fault::quoting(source, "names a square for the second time: remove one of the two"));
        }
    }
    Ok(board)
}

/// Whether these are the rows of a full board: each from 0 to their number − 1, once.
pub(super) fn fill_every_row(rows: impl ExactSizeIterator<Item = Option<u64>>) -> bool {
    let mut is_filled = vec![false; rows.len()];
    let mut fill =
        |row: u64| is_filled.get_mut(usize::try_from(row).ok()?).map(|is_filled| std::mem::replace(is_filled, true));
    rows.len() > 0 && rows.into_iter().all(|row| row.and_then(&mut fill) == Some(false))
}

/// Checks that brackets balance, so that a text that was cut short is not taken for a smaller board.
#[derive(Default)]
pub(super) struct Brackets<'a> {
    depth: usize,
    outermost: &'a str,
}

impl<'a> Brackets<'a> {
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn follow(&mut self, token: Token<'a>) -> Parsed<()> {
        match token.kind {
            Kind::Open if self.depth == 0 => (self.depth, self.outermost) = (1, token.text),
            Kind::Open => self.depth += 1,
            // An object's first brace may have gone with its label.
            Kind::Close if self.depth == 0 && token.text == "}" => {}
            Kind::Close if self.depth == 0 => {
                return Err(Fault::quoting(token.text, "closes nothing: is the start of the board missing?"));
            }
            Kind::Close => self.depth -= 1,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Parsed<()> {
        match self.depth {
            0 => Ok(()),
            _ => Err(Fault::quoting(self.outermost, "is never closed: is the end of the board missing?")),
        }
    }
}
