//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use std::borrow::Cow;
use std::io::{self, Write};

use super::choice::{Draft, Fit};
use super::error::{Fault, Parsed};
use super::print::Sink;
use super::text::{Entry, Kind, Span, words};
use crate::{Board, Square};

pub(super) fn fit(span: Span) -> Fit {
    if span.has(Kind::Position) { Fit::Tokens } else { Fit::None }
}

pub(super) fn read<'a>(span: Span<'a>) -> Parsed<Vec<Draft<'a>>> {
    let read_entry = |Entry { token, .. }: Entry<'a>| {
        let board = match words::position(token.text) {
            Some(Cow::Borrowed(ranks)) => read_ranks(ranks),
            Some(Cow::Owned(ranks)) => read_ranks(&ranks).map_err(|fault| fault.moved_to(token.text)),
            None if ["Q", "q", "1"].contains(&token.text) => read_ranks(token.text),
            None => Err(Fault::quoting(token.text, "is not a position: write the ranks as in 1Q2/3Q/Q3/2Q1")),
        };
        Ok(Draft::new(board?, token.text, None))
    };
    span.entries().map(read_entry).collect()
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

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    let mut queens = queens.peekable();
    // A lone `1` would read back as a list.
    let closing = if size == 1 && queens.peek().is_none() { "/" } else { "" };
    for row in 0..size {
        if row > 0 {
            sink.byte(b'/')?;
        }
        let mut written = 0;
        loop {
            let queen = queens.next_if(|queen| queen.row == row);
            let column = queen.map_or(size, |queen| queen.column);
            if column > written {
                sink.number((column - written) as u64)?;
            }
            if queen.is_none() {
                break;
            }
            sink.byte(b'Q')?;
            written = column + 1;
        }
    }
    sink.text(closing)
}
