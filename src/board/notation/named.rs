//! What is given by name: every number, as constraint solvers and JSON have it, or the blocked squares beside a board.

use super::choice::{Context, Draft, Reading};
use super::error::{Fault, Parsed, Setting};
use super::placed::{self, Placed};
use super::settings::{Base, MAX_MARKED, Notation};
use super::text::{End, Gap, Key, Kind, Name, NamedNumber, Passage, Role, Token};
use super::{list, pairs, param};
use crate::Board;

/// Reads the named numbers of a passage, if they are its boards.
pub(super) fn read(reading: &mut Reading) -> Parsed<()> {
    let passage = reading.context.passage;
    let has_values = passage.is_filled(Role::Board);
    let empty = passage.notes.empty_list.map(|label| Name::of(label.token(&passage.text).text));
    let records = records(passage, Role::Board);
    let records = if has_values { records.unwrap_or_default() } else { records? };
    match (records.first(), passage.notes.skipped_block) {
        (None, _) if has_values => Ok(()),
        (None, _) => variables(passage, reading),
        (Some(record), _) if has_values || empty == Some(Name::Of(Role::Board)) => {
            Err(Fault::quoting(record.source, "is a square beside the board: remove it, or put # before it"))
        }
        (Some(_), Some(word)) if !passage.has_blocks() => {
            let cause = "stands among queens: list blocked squares apart, under this name";
            Err(Fault::quoting(word.token(&passage.text).text, cause))
        }
        (Some(_), _) => placed::read(&records, reading.of(Notation::Pairs)),
    }
}

/// `{"row": 0, "col": 1}` or `row 0, column 1`, again and again. There are none unless both names are used.
fn records(passage: &Passage, role: Role) -> Parsed<Vec<Placed<'_>>> {
    let is_axis = |number: &&NamedNumber| number.role == role && matches!(number.key, Key::Row | Key::Column);
    let mut numbers: Vec<&NamedNumber> = passage.numbers.iter().filter(is_axis).collect();
    if numbers.iter().all(|number| number.key == numbers[0].key) {
        return Ok(Vec::new());
    }
    numbers.truncate(numbers.len() - if passage.end == End::Length { numbers.len() % 2 } else { 0 });
    let record = |record: &[&NamedNumber]| {
        let source = record[0].name.through(record[record.len() - 1].value).token(&passage.text).text;
        let value = |key| record.iter().find(|number| number.key == key)?.value.token(&passage.text).number();
        let square = value(Key::Row).zip(value(Key::Column));
        let (row, column) = square.ok_or_else(|| Fault::quoting(source, "is not a row and a column: correct it"))?;
        Ok(Placed { row, column, source, gap: Gap::NONE })
    };
    numbers.chunks(2).map(record).collect()
}

/// `q[0] = 1`, `Q_1 = 2` or `"row1": 2`, for each row and in any order. A row that comes again starts another board.
fn variables<'a>(passage: &'a Passage, reading: &mut Reading<'a>) -> Parsed<()> {
    let text = &*passage.text;
    if let [NamedNumber { key: Key::Digits, value, .. }] = passage.numbers[..] {
        return reading.add_each(vec![value.token(text).text], |digits| digits, list::read_digits);
    }
    let named = passage.numbers.iter().filter_map(|number| match number.key {
        Key::Variable(row) => Some((row, number.name.token(text).text, number.value.token(text))),
        _ => None,
    });
    // `Answer: 1` has no number in its name, but `Solution 1: 5` or `time2 = 0` would.
    let mut names = named.clone().filter(|(.., value)| matches!(value.kind, Kind::Number | Kind::Vacant));
    let shared_name = names.next().map(|(_, name, _)| name).filter(|&first| names.all(|(_, name, _)| name == first));
    let mut variables: Vec<_> = named.filter(|(_, name, _)| Some(*name) == shared_name).collect();
    let size = variables.iter().skip(1).position(|(row, ..)| *row == variables[0].0).map_or(0, |last| last + 1);
    let size = if size > 1 { size } else { variables.len() };
    let boards = if size > 1 { variables.chunks_mut(size).collect() } else { Vec::new() };
    let read = |variables: &mut [(u64, &'a str, Token<'a>)], context: Context| {
        variables.sort_by_key(|&(row, ..)| row);
        let mut rows = (variables[0].0.min(1)..).zip(variables.iter().map(|&(row, _, value)| (row, value)));
        if let Some((expected, (row, value))) = rows.find(|(expected, (row, _))| row != expected) {
            let (row, fault) = if row < expected { (row, "is given twice") } else { (expected, "is missing") };
            let cause = format_args!("row {row} {fault}: give every row once, with _ for an empty one");
            return Err(Fault::at(value.text, cause));
        }
        list::read_tokens(&variables.iter().map(|&(.., value)| value).collect::<Vec<_>>(), context)
    };
    reading.add_each(boards, |variables| variables[0].1, read)
}

/// The board without queens, for a passage that holds nothing but blocked squares.
pub(super) fn read_only_blocks(reading: &mut Reading) -> Parsed<()> {
    let span = reading.context.passage.span(Role::Blocked);
    let notation = if span.starts_with(Kind::Square) { Notation::Squares } else { Notation::Pairs };
    let size = reading.context.size.or((notation == Notation::Squares).then_some(placed::CHESSBOARD));
    let cause = "the size is missing, and blocked squares do not give it";
    let board = Board::new(size.ok_or_else(|| Fault::ambiguous(cause, [Setting::AnySize]))?)?;
    reading.of(notation).add(Draft::new(board, span.source(), None))
}

/// Blocks the passage's blocked squares on the next board of a reading.
pub(super) fn add_blocks(draft: &mut Draft, reading: &mut Reading) -> Parsed<()> {
    let Reading { context: Context { passage, base, earlier, .. }, drafts, blocked, .. } = reading;
    let (span, notes) = (passage.span(Role::Blocked), passage.notes);
    let are_names = span.starts_with(Kind::Square);
    let notation = if are_names { Notation::Squares } else { Notation::Pairs };
    if drafts.is_empty() {
        *blocked = if are_names { placed::scan(span, notation) } else { pairs::scan(span, notes.columns_first) }?;
        blocked.extend(records(passage, Role::Blocked)?);
    }
    if let Some(label) = passage.label(Role::Blocked).filter(|_| blocked.is_empty() && span.len() == 0) {
        return Err(Fault::quoting(label, "holds no squares that can be read: write pairs, as in [[0, 1], [2, 3]]"));
    } else if let Some(first) = blocked.first().filter(|_| earlier.continued.is_some()) {
        return Err(Fault::at(first.source, "blocked squares come too late here: put them above so many boards"));
    } else if blocked.len().saturating_mul(drafts.len() + 1) > MAX_MARKED {
        return Err(Fault::too_many_marked());
    }
    // Chess names have no base, and CSPLib's files count from 1. Other pairs count from 0 unless told.
    let is_fixed = are_names || notes.is_letting || param::has_lists(passage);
    let chosen = if is_fixed { Some(Base::One) } else { base.or(notes.has_blocks_parameter.then_some(Base::One)) };
    let base = chosen.unwrap_or(Base::Zero);
    for placed in &*blocked {
        let clash = |error| Fault::at(placed.source, format_args!("{error}: remove one of the two"));
        draft.board.block(placed.square(notation, base, draft.board.size())?).map_err(clash)?;
    }
    if chosen.is_none() && !blocked.is_empty() && blocked.iter().all(|placed| placed.row.min(placed.column) > 0) {
        let cause = "the blocked squares were counted from 0, but they may count from 1";
        draft.doubt = Some(Fault::ambiguous(cause, [Base::Zero, Base::One].map(Setting::Base)));
    }
    draft.base = draft.base.or((!is_fixed).then_some(base));
    Ok(())
}
