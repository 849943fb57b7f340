//! Finds several rows in one run of entries, by the gaps between them.

use super::prose::LONG_RUN;
use crate::board::notation::entry::{Census, Entry, Gap, Kind, Span};
use crate::board::notation::error::{Parsed, ReadError};

/// Whether the first entry is the row's number: other punctuation sets it off, or squares follow it.
pub(super) fn starts_with_ordinal(span: Span, census: Census) -> bool {
    let [first, second, third, ..] = span.entries else { return false };
    let is_set_off =
        || span.len() > LONG_RUN && second.gap > third.gap.max(Gap::Wide) && span.slice(1..).census().is_even;
    first.kind == Kind::NUMBER && (second.kind == Kind::SQUARE || !census.is_even && is_set_off())
}

/// How many entries each row has, if this is several: `.Q.. ...Q Q... ..Q.`, `0,1 1,3` or `. Q / Q .`.
pub(super) fn row_length(span: Span, census: Census, is_bare: bool) -> Parsed<Option<usize>> {
    let [first, second, ..] = span.entries else { return Ok(None) };
    let side_by_side = |entry: &Entry| Err(ReadError::side_by_side(entry.place));
    let is_binary_row = |entry: &Entry| entry.length == first.length && entry.is_binary();
    let has_cells = census.kinds.has(Kind::CELLS | Kind::RULE) && span.count(Kind::CELLS | Kind::RULE) > 1;
    if has_cells || (first.is_long_number() || second.gap == Gap::Link) && span.entries.iter().all(is_binary_row) {
        let is_square = span.slice(..1).width() == span.len() && !matches!(second.gap, Gap::Wide | Gap::Tab);
        return if is_square || !is_bare || census.kinds == Kind::RULE { Ok(Some(1)) } else { side_by_side(second) };
    }
    if census.is_even {
        return Ok(None);
    }

    let length = 1 + span.entries[1..].iter().take_while(|entry| entry.gap == second.gap).count();
    let mut gaps = span.entries.iter().enumerate().skip(1);
    if !span.len().is_multiple_of(length) || !gaps.all(|(at, it)| (it.gap != second.gap) == at.is_multiple_of(length)) {
        return Ok(None);
    }
    let next = &span.entries[length];
    let is_punctuated = second.gap.is_punctuation() || next.gap.is_punctuation();
    // Entries of several characters may be padded, so their gaps show nothing.
    let is_cells = census.large == 0 && span.entries.iter().all(|entry| entry.length <= 1);
    match length {
        2 if is_punctuated && first.kind == Kind::NUMBER => Ok(Some(2)),
        _ if is_cells && length * length == span.len() && (next.gap.is_punctuation() || !is_bare) => Ok(Some(length)),
        LONG_RUN.. if is_cells => side_by_side(next),
        _ => Ok(None),
    }
}
