//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use super::draft::Draft;
use super::entry::Span;
use super::error::{Parsed, Place, ReadError};
use super::settings::Notation;
use crate::{Board, Square};

pub(super) const QUEENS: [char; 4] = ['Q', 'q', '♛', '♕'];

pub(super) fn read(span: Span) -> Parsed<Draft> {
    let (ranks, start) = (span.spelling(span.entries[0]), span.entries[0].place);
    let size = ranks.split_terminator('/').count();
    let fault = |offset: usize, part: &str, cause: &str| {
        ReadError::quoting(
            Place { column: start.column + ranks[..offset].chars().count() as u32, ..start },
            part,
            cause,
        )
    };
    let (mut queens, mut offset) = (Vec::new(), 0);
    for (row, rank) in ranks.split_terminator('/').enumerate() {
        let (mut column, mut run) = (0_usize, 0_usize);
        for (at, symbol) in rank.char_indices() {
            if let Some(digit) = symbol.to_digit(10) {
                run = run.saturating_mul(10).saturating_add(digit as usize);
            } else if QUEENS.contains(&symbol) {
                queens.push(Square::new(row, column.saturating_add(run)));
                column = column.saturating_add(std::mem::take(&mut run)).saturating_add(1);
            } else {
                return Err(fault(
                    offset + at,
                    &symbol.to_string(),
                    "is not a queen: take the other pieces off the board",
                ));
            }
        }
        let length = column.saturating_add(run);
        if length != size {
            return Err(fault(
                offset,
                rank,
                &format!("has a length of {length}, but there are {size} ranks: make the board square"),
            ));
        }
        offset += rank.len() + 1;
    }
    Ok(Draft::new(Board::from_queens(size, queens)?, Notation::Fen))
}
