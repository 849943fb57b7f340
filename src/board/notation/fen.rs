//! `1Q2/3Q/Q3/2Q1`: the first field of Forsyth–Edwards Notation, with runs of any length.

use super::{error::Parsed, row::Entry};
use crate::{Board, Square};

pub(super) const QUEENS: [char; 4] = ['Q', 'q', '♛', '♕'];

pub(super) fn is_rank(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_digit() || QUEENS.contains(&it) || "pnbrkPNBRK".contains(it))
}

/// The ranks in a board editor's address.
pub(super) fn in_address(word: &str) -> Option<String> {
    let address = percent_encoding::percent_decode_str(word.split_once("://")?.1).decode_utf8_lossy();
    let paths = address.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '/');
    let mut ends = paths.map(|path| path.split('/').skip_while(|part| !is_rank(part)).collect::<Vec<_>>());
    ends.find(|ranks| ranks.len() > 3).map(|ranks| ranks.join("/"))
}

pub(super) fn read(entry: &Entry) -> Parsed<Board> {
    let ranks = in_address(&entry.text).unwrap_or_else(|| entry.text.to_string());
    let (size, mut place, mut queens) = (ranks.split_terminator('/').count(), entry.place, Vec::new());
    for (row, rank) in ranks.split_terminator('/').enumerate() {
        let mut length = 0_usize;
        for (index, run) in rank.split(QUEENS).enumerate() {
            queens.extend((index > 0).then(|| Square::new(row, length)));
            let other = || place.quoting(rank, "has a piece that is not a queen: take it off the board");
            let empty = if run.is_empty() { 0 } else { run.parse().map_err(|_| other())? };
            length = length.saturating_add(empty).saturating_add((index > 0).into());
        }
        place.require(length == size, format_args!("this rank has {length} squares, and there are {size} ranks"))?;
        place = place.further(rank.chars().count() + 1);
    }
    Ok(Board::from_queens(size, queens)?)
}
