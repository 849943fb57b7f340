//! `1 3 0 2`: the column of each row's queen.

use super::{error::*, found::*, row::*, settings::*, words::is_short_list};
use crate::Board;

pub(super) fn read(row: &Row, context: Context) -> Parsed<Found> {
    let no_size = || ReadError::ambiguous("`[]` does not show its size", [Setting::AnySize]).at(row.place);
    let is_plain = |entry: &Entry| entry.number().is_some() && entry.gap == row.entries[1].gap;
    match &row.entries[..] {
        [] => Ok(Found::new(Board::new(context.size.or(context.earlier_size).ok_or_else(no_size)?)?, Notation::List)),
        [only] if is_short_list(&only.text) && only.text.len() > if row.is_bare() { 1 } else { 3 } => {
            let kind = |byte: u8| if byte.is_ascii_digit() { Kind::Number } else { Kind::Nothing };
            let entry = |(at, byte)| Entry::new(kind(byte), i64::from(byte & 15), Gap::Space, only.place.further(at));
            build(&only.text.bytes().enumerate().map(entry).collect::<Vec<_>>(), context)
        }
        [only] if only.is_long_number() => Err(only.fault("is too long: a list without spaces has at most 9 rows")),
        [first, rest @ ..] if first.number().is_some() && rest.iter().all(is_plain) => build(&row.entries, context),
        entries => match entries.iter().find(|entry| entry.number().is_none() && !entry.is_vacant()) {
            Some(dots) if dots.text == "..." => Err(dots.fault("stands for columns that were left out")),
            Some(stray) => Err(stray.fault("is not a column: a list holds whole numbers, and _ for an empty row")),
            None => read_sheet(entries, context),
        },
    }
}

/// Reads a row whose gaps may be uneven. Empty cells at its ends may be empty rows, or no part of the board.
fn read_sheet(entries: &[Entry], context: Context) -> Parsed<Found> {
    let pairs = entries.windows(2).filter(|two| !two[0].is_blank() && two[0].place.line == two[1].place.line);
    let signs = pairs.map(|two| two[1].gap.max(Gap::Tab)).filter(|&gap| gap != Gap::Quoted);
    let is_even = signs.clone().min() == signs.max() || context.size == Some(entries.len());
    entries[0].place.require(is_even, "the separator changes, so this may be more than a list: use only one")?;
    let (cells, last) = (entries.len(), &entries[entries.len() - 1]);
    let before = entries.iter().take_while(|entry| entry.is_blank()).count();
    let after = entries[before..].iter().rev().take_while(|entry| entry.is_blank()).count();
    let has_tabs = entries.iter().any(|entry| entry.is_blank() && entry.gap == Gap::Tab);
    let filled: Vec<Entry> = entries.iter().filter(|entry| has_tabs && !entry.is_blank()).cloned().collect();
    let either = |cause, sizes: [usize; 2]| Err(ReadError::ambiguous(cause, sizes.map(Setting::Size)).at(last.place));
    match context.size {
        size if has_tabs && size.unwrap_or(cells - before - after) == filled.len() => build(&filled, context),
        Some(size) => {
            let end = cells - cells.saturating_sub(size).min(after);
            build(&entries[end.saturating_sub(size).min(before)..end], context)
        }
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
    let column = |entry: &Entry| entry.number().filter(|&number| number != -1);
    let (size, root, columns) = (entries.len() as i64, entries.len().isqrt(), entries.iter().map(column));
    let (lowest, highest) = entries.iter().filter_map(column).fold((1, -1), |(a, b), it| (it.min(a), it.max(b)));
    let base = context.base.or((lowest == 0).then_some(Base::Zero));
    let base = base.or_else(|| is_permutation(columns.clone(), 1).then_some(Base::One));
    let first = base.map_or(0, |base| base as i64);
    let is_off = |entry: &&Entry| column(entry).is_some_and(|column| !(first..size + first).contains(&column));
    if let Some(off) = (lowest < first || highest >= size + first).then(|| entries.iter().find(is_off)).flatten() {
        let cause = format!("is off the {size} × {size} board, whose columns are {first} to {}", size + first - 1);
        let index = (highest > size && context.is_alone).then_some(Setting::Notation(Notation::Index));
        let error = off.fault(&(cause + ": write _ for each empty row")).of_kind(ReadErrorKind::OffBoard);
        return Err(error.mended_by([Base::Zero, Base::One].map(Setting::Base).into_iter().chain(index)));
    }
    let board = Board::from_columns(columns.map(|column| Some((column? - first) as usize)))?;
    let cause = "these zeros and ones were read as a list, but they may be a matrix";
    let may_be_matrix = highest < 2 && context.size.is_none() && root > 2 && root * root == entries.len();
    let warning = may_be_matrix.then(|| ReadError::ambiguous(cause, [Setting::Size(root)]));
    Ok(Found { base, warning, ..Found::new(board, Notation::List) })
}
