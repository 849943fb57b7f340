//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use std::io::{self, Write};

use super::error::{Fault, Parsed};
use super::print::Sink;
use super::text::{is_quote, lines};
use crate::{Board, Square};

/// The position in a line, which may be a whole FEN record, a PGN tag or the address of a board editor.
pub(super) fn find(line: &str) -> Option<&str> {
    if !line.contains('/') {
        return None;
    }
    let is_address = line.contains("://");
    let ends_field = |symbol: char| symbol.is_whitespace() || is_quote(symbol) || "=_+%&?[](),;:".contains(symbol);
    let mut fields = line.split(ends_field).filter(|field| !field.is_empty()).enumerate();
    fields.find_map(|(index, field)| {
        let is_rank = |rank: &str| {
            !rank.starts_with('0')
                && rank.chars().all(|symbol| symbol.is_ascii_digit() || "KQRBNPkqrbnp♛♕".contains(symbol))
        };
        // Whatever precedes the ranks is the rest of an address.
        let length: usize = field.rsplit('/').take_while(|rank| is_rank(rank)).map(|rank| rank.len() + 1).sum();
        let is_whole = length > field.len();
        let position = field[field.len() - length.saturating_sub(1)..].trim_start_matches('/');
        let ranks = position.split_terminator('/').count();
        let is_empty_board = position.split_terminator('/').all(|rank| rank.parse() == Ok(ranks));
        let is_ours = is_empty_board || position.contains(['Q', 'q', '♛', '♕']);
        // A date has three parts at most.
        let is_position =
            if is_whole { is_ours || index == 0 && ranks > 3 } else { is_ours && is_address && ranks > 3 };
        // `1000/0010` and `1010/1100` are rows of a matrix.
        let is_matrix = ranks > 1
            && position.split('/').all(|rank| rank.len() == ranks && rank.bytes().all(|byte| b"01".contains(&byte)));
        (is_position && ranks > 0 && position.contains('/') && !is_matrix).then_some(position)
    })
}

pub(super) fn read(text: &str) -> Parsed<Board> {
    let mut records = lines(text)
        .filter(|line| line.contains(char::is_alphanumeric) && !line.trim_start().starts_with('#'))
        .filter_map(|line| line.split_whitespace().next());
    let position = records.next().unwrap_or(text.trim());
    if let Some(second) = records.next() {
        return Err(Fault::quoting(second, "follows the position: give one board at a time, on one line"));
    }
    let size = Board::new(position.split_terminator('/').count())?.size();
    let mut queens = Vec::new();
    for (row, rank) in position.split_terminator('/').enumerate() {
        let (mut column, mut rest) = (0_usize, rank);
        while let Some(symbol) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (item, after) = rest.split_at(digits.max(symbol.len_utf8()));
            if matches!(symbol, 'Q' | 'q' | '♛' | '♕') {
                queens.push(Square { row, column });
            } else if digits == 0 {
                return Err(Fault::quoting(item, "is not a queen: take the other pieces off the board"));
            }
            column = column.saturating_add(if digits == 0 { 1 } else { item.parse().unwrap_or(usize::MAX) });
            rest = after;
        }
        if column != size {
            return Err(Fault::quoting(
                rank,
                format_args!("has a length of {column}, but there are {size} ranks: make the board square"),
            ));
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
