//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use super::error::Parsed;
use super::found::Found;
use super::row::Row;
use super::settings::Notation;
use crate::{Board, Square};

pub(super) const QUEENS: [char; 4] = ['Q', 'q', '♛', '♕'];

pub(super) fn read(Row { text: ranks, place, .. }: &Row) -> Parsed<Found> {
    let (size, mut place, mut queens) = (ranks.split_terminator('/').count(), *place, Vec::new());
    for (row, rank) in ranks.split_terminator('/').enumerate() {
        let mut length = 0_usize;
        for (index, run) in rank.split(QUEENS).enumerate() {
            queens.extend((index > 0).then(|| Square::new(row, length)));
            if run.contains(char::is_alphabetic) {
                return Err(place.quoting(rank, "has a piece that is not a queen: take it off the board"));
            }
            let empty = if run.is_empty() { 0 } else { run.parse().unwrap_or(usize::MAX) };
            length = length.saturating_add(empty).saturating_add((index > 0).into());
        }
        if length != size {
            let cause = format_args!("has a length of {length}, but there are {size} ranks: make the board square");
            return Err(place.quoting(rank, cause));
        }
        place = place.further(rank.chars().count() + 1);
    }
    Ok(Found::new(Board::from_queens(size, queens)?, Notation::Fen))
}
