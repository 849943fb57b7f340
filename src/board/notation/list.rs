//! `1 3 0 2`: the column of each row's queen.

use super::error::{Parsed, ReadError, ReadErrorKind, Setting};
use super::found::{Context, Found};
use super::row::{Entry, Gap, Row, Value, is_permutation};
use super::settings::{Base, Notation};
use crate::Board;

pub(super) fn read(row: &Row, context: Context) -> Parsed<Found> {
    let entries = &row.entries[..];
    let Some(&last) = entries.last() else {
        let cause = "an empty list has no queens, and does not show the size of its board";
        let unknown = || ReadError::ambiguous(cause, [Setting::AnySize]).at(row.place);
        return Ok(Found::new(Board::new(context.size.or(context.earlier_size).ok_or_else(unknown)?)?, Notation::List));
    };
    // A word alone is a list without spaces: `2413`, `....`.
    if entries.len() == 1 && last.length > 1 && (last.length > 3 || row.is_bare()) && row.text.is_empty() {
        let cause = "is too long for a list without spaces, which has at most 9 rows: separate the columns";
        let entries = if last.length > 9 { Err(row.fault(&last, cause)) } else { Ok(last.spelt_out("")) }?;
        return read(&Row { entries, ..row.clone() }, context);
    }
    let is_plain = |entry: &Entry| entry.number().is_some() && (entry.gap == last.gap || entry.place == row.place);
    if !entries.iter().all(is_plain) {
        require_columns(row, context)?;
        if entries.iter().any(|entry| entry.value == Value::Blank) {
            return read_sheet(entries, context);
        }
    }
    // A last delimiter starts an empty row only if the size calls for one.
    if row.is_trailed && context.size == Some(entries.len() + 1) && last.gap >= Gap::Tab {
        return build(&[entries, &[Entry { value: Value::Blank, ..last }]].concat(), context);
    }
    build(entries, context)
}

/// Refuses an entry that is no column, and punctuation that changes, since it then parts something more than columns.
fn require_columns(row: &Row, context: Context) -> Parsed<()> {
    if let Some(stray) = row.entries.iter().find(|entry| entry.number().is_none() && !entry.is_vacant()) {
        let cause = match &*stray.spelling(&row.text) {
            "..." | "…" => "stands for columns that were left out: print the whole array, as with `tolist()`",
            _ => "is not a column: a list holds whole numbers, and _ for an empty row",
        };
        return Err(row.fault(stray, cause));
    }
    let are_numbers = |two: &&[Entry]| {
        two.iter().all(|it| it.number().is_some() && it.gap != Gap::Quoted) && two[0].place.line == two[1].place.line
    };
    let mut gaps = row.entries.windows(2).filter(are_numbers).map(|two| (two[1].gap.max(Gap::Tab), two[1].place));
    let first = gaps.next().map(|(gap, _)| gap);
    match gaps.find(|&(gap, _)| Some(gap) != first && context.size != Some(row.entries.len())) {
        Some((_, place)) => Err(place.fault("the separator changes here: use the same one all through a list")),
        None => Ok(()),
    }
}

/// Reads a row with empty cells. Those at its ends may be empty rows, or no part of the board.
fn read_sheet(entries: &[Entry], context: Context) -> Parsed<Found> {
    let is_blank = |entry: &&Entry| entry.value == Value::Blank;
    let (cells, last) = (entries.len(), entries[entries.len() - 1]);
    let before = entries.iter().take_while(is_blank).count();
    let after = entries[before..].iter().rev().take_while(is_blank).count();
    let filled: Vec<Entry> = entries.iter().filter(|entry| !is_blank(entry)).copied().collect();
    let has_tabs = entries.iter().filter(is_blank).any(|blank| blank.gap == Gap::Tab);
    let either = |cause, sizes: [usize; 2]| Err(ReadError::ambiguous(cause, sizes.map(Setting::Size)).at(last.place));
    match context.size {
        Some(size) if has_tabs && size == filled.len() => build(&filled, context),
        Some(size) => {
            let end = cells - cells.saturating_sub(size).min(after);
            build(&entries[end.saturating_sub(size).min(before)..end], context)
        }
        None if has_tabs && before + filled.len() + after == cells => build(&filled, context),
        None if has_tabs => either("two tabs in a row may be an empty cell, or only space", [cells, filled.len()]),
        None if after > 0 => either("the last separator may end the list, or start an empty row", [cells - 1, cells]),
        None => {
            let cause = "each empty cell at the start was read as an empty row, but it may be a margin";
            let may_be_margin = before > 0 && build(&entries[before..], context).is_ok();
            let warning = may_be_margin.then(|| ReadError::ambiguous(cause, [Setting::Size(cells - before)]));
            Ok(Found { warning, ..build(entries, context)? })
        }
    }
}

/// Settles the base, and makes the board. Every entry is a row, and any that is no column is an empty one.
fn build(entries: &[Entry], context: Context) -> Parsed<Found> {
    let (size, root) = (entries.len() as i64, entries.len().isqrt());
    let column = |entry: &Entry| entry.number().filter(|&number| number != -1);
    let (lowest, highest) =
        entries.iter().filter_map(column).fold((1, -1), |(low, high), it| (it.min(low), it.max(high)));
    let shown = || {
        if lowest == 0 { Some(Base::Zero) } else { is_permutation(entries.iter().map(column), 1).then_some(Base::One) }
    };
    let base = context.base.or_else(shown);
    let first = base.map_or(0, |base| base as i64);
    if lowest >= first && highest < size + first {
        let board = Board::from_columns(entries.iter().map(|entry| Some((column(entry)? - first) as usize)))?;
        let cause = "these zeros and ones were read as a list, but they may be a matrix";
        let may_be_matrix = highest < 2 && context.size.is_none() && root > 2 && root * root == entries.len();
        let warning = may_be_matrix.then(|| ReadError::ambiguous(cause, [Setting::Size(root)]));
        return Ok(Found { base, warning, ..Found::new(board, Notation::List) });
    }
    let is_off = |entry: &&Entry| column(entry).is_some_and(|column| !(first..size + first).contains(&column));
    let off = entries.iter().find(is_off).expect("the lowest or the highest column is off the board");
    let cause = format_args!("is off the {size} × {size} board, whose columns are {first} to {}", size + first - 1);
    let error = off.place.quoting(&off.spelling(""), format_args!("{cause}: write _ for each empty row"));
    let settings = [Setting::Base(Base::Zero), Setting::Base(Base::One), Setting::Notation(Notation::Index)];
    Err(error
        .of_kind(ReadErrorKind::OffBoard)
        .mended_by(settings.into_iter().take(if highest > size && context.is_alone { 3 } else { 2 })))
}
