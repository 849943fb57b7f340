//! `b4 d3 a2 c1`: chess names, with `a1` at the bottom left.

use super::error::{Fault, Parsed};
use super::placed;
use super::text::{Kind, Tokens};
use crate::board::square::file_column;
use crate::{Board, Square};

const CHESSBOARD: usize = 8;

pub(super) fn read(text: &str, given_size: Option<usize>) -> Parsed<Board> {
    let size = given_size.unwrap_or(CHESSBOARD);
    let queen = |name| {
        let (file, rank) = split_name(name)
            .ok_or_else(|| Fault::quoting(name, "is not a square: write a file and a rank, as in b4"))?;
        let column = file_column(file).filter(|&column| column < size);
        let row = rank.parse().ok().and_then(|rank| size.checked_sub(rank)).filter(|&row| row < size);
        let square = row.zip(column).map(|(row, column)| (Square { row, column }, name));
        let remedy = if given_size.is_none() && rank != "0" {
            "for a larger board, add --size"
        } else {
            "correct it, or the size"
        };
        square.ok_or_else(|| Fault::quoting(name, format_args!("is off the {size} × {size} board: {remedy}")))
    };
    let names = Tokens::new(text).filter(|token| token.is_entry() || token.kind == Kind::Colon);
    placed::board(size, names.map(|token| queen(token.text)))
}

/// The file and the rank of `b4`, `B4`, `Qb4` or `♛b4`.
pub(super) fn split_name(word: &str) -> Option<(&str, &str)> {
    // A sentence's full stop is no part of the name, but the dots of a grid's row make it none.
    let word = word.strip_suffix('.').unwrap_or(word);
    let without_piece =
        word.strip_prefix(['Q', '♛', '♕']).filter(|rest| rest.starts_with(|file: char| file.is_ascii_lowercase()));
    let name = without_piece.unwrap_or(word);
    let (file, rank) = name.split_at(name.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    // `Q000` is a row of a grid.
    let is_rank =
        rank.bytes().all(|byte| byte.is_ascii_digit()) && !(rank.starts_with('0') && file.eq_ignore_ascii_case("q"));
    (!file.is_empty() && is_rank).then_some((file, rank))
}
