//! `1 3 0 2`: the column of each row's queen.

use super::block::Block;
use super::draft::{Context, Draft};
use super::entry::{Entry, Gap, Kind, Span, are_all_columns, is_permutation};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::settings::{Base, Notation};
use crate::Board;

pub(super) fn read(block: &Block, context: Context) -> Parsed<Draft> {
    let Block { span, census, origin, .. } = *block;
    if span.is_empty() {
        let cause = "an empty list has no queens, and does not show the size of its board";
        let size = context.size.or(context.earlier_size);
        let size = size.ok_or_else(|| ReadError::ambiguous(cause, [Setting::AnySize]).at(origin.place))?;
        return Ok(Draft::new(Board::new(size)?, Notation::List));
    }
    let columns = Kind::NUMBER | Kind::DOT | Kind::VACANT | Kind::BLANK;
    if !census.kinds.has_only(columns) {
        let stray = span.entries.iter().find(|entry| !entry.kind.has(columns));
        return Err(not_a_column(span, *stray.unwrap_or(&span.entries[0])));
    }
    if !census.is_even && context.size != Some(span.len()) {
        require_one_list(span)?;
    }
    let is_one_short = origin.has_trailing_delimiter
        && context.size == Some(span.len() + 1)
        && span.entries[span.len() - 1].gap >= Gap::Tab;
    let mut draft = if census.kinds.has(Kind::BLANK) || is_one_short {
        read_sheet(span, context)
    } else {
        build(span.entries, context)
    }?;
    if census.large == 0 && context.size.is_none() && span.len() > 8 && span.len().isqrt().pow(2) == span.len() {
        let cause = "these zeros and ones were read as a list, but they may be a matrix";
        draft.doubt = Some(ReadError::ambiguous(cause, [Setting::Size(span.len().isqrt())]));
    }
    Ok(draft)
}

fn not_a_column(span: Span, entry: Entry) -> ReadError {
    match span.text(entry) {
        "..." | "…" => {
            span.fault(entry, "stands for columns that were left out: print the whole array, as with `tolist()`")
        }
        _ => span.fault(entry, "is not a column: a list holds whole numbers, and _ for an empty row"),
    }
}

/// Refuses numbers whose punctuation changes, since it then parts something more than columns.
fn require_one_list(span: Span) -> Parsed<()> {
    let is_on_one_line = |pair: &&[Entry]| pair[0].place.line == pair[1].place.line;
    let between_numbers = span.entries.windows(2).filter(|pair| pair.iter().all(|entry| entry.kind == Kind::NUMBER));
    let mut gaps = between_numbers.filter(is_on_one_line).map(|pair| (pair[1].gap.max(Gap::Tab), pair[1].place));
    let first = gaps.next().map(|(gap, _)| gap);
    let Some((_, place)) = gaps.find(|&(gap, _)| Some(gap) != first) else { return Ok(()) };
    require_not_side_by_side(span.entries)?;
    Err(ReadError::malformed(place, "the separator changes here: use the same one all through a list"))
}

/// Refuses what starts with a whole board, and goes on in columns that all fit that board.
fn require_not_side_by_side(entries: &[Entry]) -> Parsed<()> {
    let numbers: Vec<Entry> = entries.iter().copied().filter(|entry| entry.kind == Kind::NUMBER).collect();
    let highest = numbers.iter().map(|entry| entry.value as usize).max().unwrap_or(0);
    let is_size = |&size: &usize| {
        size > 3 && size < numbers.len() && numbers.len().is_multiple_of(size) && are_all_columns(&numbers[..size])
    };
    match [highest, highest + 1].into_iter().find(is_size) {
        Some(size) => Err(ReadError::side_by_side(numbers[size].place).mended_by([Setting::Size(entries.len())])),
        None => Ok(()),
    }
}

/// Reads a row with empty cells. Those at its ends may be empty rows, or no part of the board.
fn read_sheet(span: Span, context: Context) -> Parsed<Draft> {
    let is_blank = |entry: &&Entry| entry.kind == Kind::BLANK;
    let (cells, last) = (span.len(), span.entries[span.len() - 1]);
    let before = span.entries.iter().take_while(is_blank).count();
    let after = span.entries[before..].iter().rev().take_while(is_blank).count();
    let filled: Vec<Entry> = span.entries.iter().filter(|entry| !is_blank(entry)).copied().collect();
    let has_tabs = span.entries.iter().filter(is_blank).any(|blank| blank.gap == Gap::Tab);
    let either = |cause, sizes: [usize; 2]| Err(ReadError::ambiguous(cause, sizes.map(Setting::Size)).at(last.place));
    match context.size {
        Some(size) if has_tabs && size == filled.len() => build(&filled, context),
        Some(size) if size == cells + 1 && after == 0 => {
            build(&[span.entries, &[Entry { kind: Kind::BLANK, ..last }]].concat(), context)
        }
        Some(size) => {
            let end = cells - cells.saturating_sub(size).min(after);
            build(&span.entries[end.saturating_sub(size).min(before)..end], context)
        }
        None if has_tabs && before + filled.len() + after == cells => build(&filled, context),
        None if has_tabs => either("two tabs in a row may be an empty cell, or only space", [cells, filled.len()]),
        None if after > 0 => either("the last separator may end the list, or start an empty row", [cells - 1, cells]),
        None => {
            let cause = "each empty cell at the start was read as an empty row, but it may be a margin";
            let may_be_margin = before > 0 && build(&span.entries[before..], context).is_ok();
            let doubt = may_be_margin.then(|| ReadError::ambiguous(cause, [Setting::Size(cells - before)]));
            Ok(Draft { doubt, ..build(span.entries, context)? })
        }
    }
}

/// Reads `2413` or `_3_2`.
pub(super) fn read_digits(span: Span, context: Context) -> Parsed<Draft> {
    let first = span.entries[0];
    let column = |(symbol, offset): (char, u32)| {
        let (kind, value) = symbol.to_digit(10).map_or((Kind::VACANT, 0), |digit| (Kind::NUMBER, digit));
        Entry { kind, value, place: Place { column: first.place.column + offset, ..first.place }, ..first }
    };
    build(&span.spelling(first).chars().zip(0..).map(column).collect::<Vec<_>>(), context)
}

/// Settles the base, and makes the board. Every entry is a row, and any that is no number is an empty one.
fn build(entries: &[Entry], context: Context) -> Parsed<Draft> {
    let size = entries.len();
    let columns = || entries.iter().map(|entry| entry.number());
    let (lowest, highest) = columns().flatten().fold((u32::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
    if 2 * highest as usize <= size && context.size.is_none() && context.notation.is_none() {
        require_not_side_by_side(entries)?;
    }
    let shown = || if lowest == 0 { Some(Base::Zero) } else { is_permutation(columns(), 1).then_some(Base::One) };
    let base = context.base.or(context.earlier_base).or_else(shown);
    let first = base.map_or(0, Base::first);
    if lowest >= first && (highest as usize) < size + first as usize {
        let board = Board::from_columns(columns().map(|column| Some((column? - first) as usize)))?;
        return Ok(Draft { base, ..Draft::new(board, Notation::List) });
    }

    let is_off = |entry: &&Entry| entry.number().is_some_and(|column| column.wrapping_sub(first) as usize >= size);
    let Entry { value, place, .. } = entries.iter().find(is_off).copied().unwrap_or_default();
    let (remedy, setting) = match value as usize {
        _ if context.base.is_none() && context.earlier_base.is_some() => {
            (", as on the boards before it: correct it", None)
        }
        0 => (": write _ for an empty row", None),
        column if column == size => ("", Some(Setting::Base(Base::One))),
        _ => (": write _ for each empty row", Some(Setting::Notation(Notation::Index))),
    };
    let last = (size + first as usize).saturating_sub(1);
    let cause = format_args!("`{value}` is off the {size} × {size} board, whose columns are {first} to {last}{remedy}");
    Err(ReadError::new(ReadErrorKind::OffBoard, cause).at(place).mended_by(setting))
}
