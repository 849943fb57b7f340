//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use std::borrow::Cow;

use super::choice::{Context, Draft, Reading};
use super::error::{Fault, Parsed};
use super::text::{Span, Token, words};
use crate::{Board, Square};

pub(super) fn read<'a>(span: Span<'a>, reading: &mut Reading<'a>) -> Parsed<()> {
    let read_entry = |token: Token<'a>, _: Context| {
        let board = match words::position(token.text) {
            Some(Cow::Borrowed(ranks)) => read_ranks(ranks),
            Some(Cow::Owned(ranks)) => read_ranks(&ranks).map_err(|fault| fault.moved_to(token.text)),
            None if ["Q", "q", "1"].contains(&token.text) => read_ranks(token.text),
            None => Err(Fault::quoting(token.text, "is not a position: write the ranks as in 1Q2/3Q/Q3/2Q1")),
        };
        Ok(Draft::new(board?, token.text, None))
    };
    reading.add_each(span.entries().map(|entry| entry.token).collect(), |token| token.text, read_entry)
}

fn read_ranks(ranks: &str) -> Parsed<Board> {
    let size = ranks.split_terminator('/').count();
    let mut queens = Vec::new();
    for (row, rank) in ranks.split_terminator('/').enumerate() {
        let mut column = 0_usize;
        let mut rest = rank;
        while let Some(symbol) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (item, after) = rest.split_at(digits.max(symbol.len_utf8()));
            if words::QUEENS.contains(&symbol) {
                queens.push(Square { row, column });
            } else if digits == 0 {
                return Err(Fault::quoting(item, "is not a queen: take the other pieces off the board"));
            }
            column = column.saturating_add(if digits == 0 { 1 } else { item.parse().unwrap_or(usize::MAX) });
            rest = after;
        }
        if column != size {
            let cause = format_args!("has a length of {column}, but there are {size} ranks: make the board square");
            return Err(Fault::quoting(rank, cause));
        }
    }
    Ok(Board::from_queens(size, queens)?)
}
