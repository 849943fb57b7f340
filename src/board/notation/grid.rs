//! `.Q..`: a cell for each square.

use super::error::{Parsed, ReadError, ReadErrorKind, Setting};
use super::found::{Context, Found};
use super::row::{Entry, Role, Row, Value, width};
use super::settings::{Cell, MAX_GRID_SIZE, MAX_MARKED, Notation, Settings};
use crate::{Board, Square};

pub(super) fn read(rows: &[Row], context: Context, settings: &Settings) -> Parsed<Found> {
    let (first, columns) = (&rows[0], width(&rows[0].entries));
    if let Some(row) = rows.iter().find(|row| width(&row.entries) != columns) {
        let cause = format!("the grid is ragged: this row has {} cells", width(&row.entries));
        return Err(row.place.fault(format_args!("{cause}, and the first has {columns}")));
    }
    let (height, root) = (rows.len(), columns.isqrt());
    let may_be_flat = height == 1 && root * root == columns;
    let is_blank = |entry: &Entry| entry.value == Value::Blank;
    let is_sheet = || rows.iter().any(|row| row.entries.iter().any(is_blank));
    let are_blank =
        |start, end| rows.iter().all(|row| row.entries.get(start..end).is_some_and(|it| it.iter().all(is_blank)));
    // A spreadsheet leaves out its last rows if they are empty, and may have empty columns at one side.
    let (size, margin) = match context.size {
        _ if height == columns => (height, 0),
        size if may_be_flat && (size == Some(root) || first.role == Role::Matrix) => (root, 0),
        Some(size) if size == columns && height < size && is_sheet() => (size, 0),
        Some(size) if size == height && size < columns && are_blank(size, columns) => (size, 0),
        Some(size) if size == height && size < columns && are_blank(0, columns - size) => (size, columns - size),
        _ if columns > MAX_GRID_SIZE => (columns, 0),
        _ => {
            let cause = format!("the grid is not square, but {height} × {columns}: give it as many rows as columns");
            let kind = if is_sheet() { ReadErrorKind::Ambiguous } else { ReadErrorKind::Malformed };
            let sizes = [columns, height].into_iter().chain((may_be_flat && root > 2).then_some(root));
            return Err(ReadError::new(kind, cause).at(first.place).mended_by(sizes.map(Setting::Size)));
        }
    };
    if size > MAX_GRID_SIZE {
        let cause = format_args!("a grid has at most {MAX_GRID_SIZE} rows: write a larger board as a list");
        return Err(ReadError::new(ReadErrorKind::TooLarge, cause).at(first.place));
    }

    let unknown = |entry: &Entry| {
        first.fault(&Entry { length: 1, ..*entry }, "is not a symbol for a cell").mended_by([Setting::Symbols])
    };
    let (mut queens, mut blocked) = (Vec::with_capacity(size), Vec::new());
    // The first symbol without a meaning, the first `1`, and whether other symbols stood for queens and for empty squares.
    let (mut other, mut one, mut has_queen, mut has_empty) = (None::<&Entry>, None, false, false);
    for (number, row) in rows.iter().enumerate() {
        let mut column = 0;
        for entry in &row.entries[margin..] {
            // Nearly every run of a large input is dots.
            if entry.value == Value::Cell('.') && settings.has_usual_symbols() {
                (column, has_empty) = (column + entry.width(), true);
                continue;
            }
            let symbol = match entry.value {
                Value::Cell(symbol) | Value::Rule(symbol) => Some(symbol),
                Value::Number(digit @ 0..=1) if entry.length <= 1 => char::from_digit(digit as u32, 10),
                Value::Blank | Value::Null | Value::Number(-1) => None,
                _ => return Err(row.fault(entry, "is not a cell: write Q for a queen, and . for an empty square")),
            };
            let square = |at| if height == 1 { Square::new(at / size, at % size) } else { Square::new(number, at) };
            let squares = (column..column + entry.width()).map(square);
            column += entry.width();
            match symbol.map(|symbol| settings.cell(symbol)) {
                None => {}
                Some(Some(Cell::Empty)) => has_empty = true,
                Some(Some(Cell::Blocked)) => blocked.extend(squares),
                Some(Some(Cell::Queen)) => {
                    let is_one = symbol == Some('1') && settings.given('1').is_none();
                    (one, has_queen) = (one.or(is_one.then_some(entry.place)), has_queen || !is_one);
                    queens.extend(squares);
                }
                Some(None) if other.get_or_insert(entry).spelling("").starts_with(|it| Some(it) == symbol) => {}
                Some(None) => return Err(unknown(other.unwrap_or(entry))),
            }
        }
        if queens.len() + blocked.len() > MAX_MARKED {
            return Err(ReadError::too_many_marked());
        }
    }
    if let Some(place) = one.filter(|_| has_queen) {
        let cause = "`1` may or may not be a queen, since the grid has another symbol for one";
        return Err(ReadError::ambiguous(cause, [Setting::Symbols]).at(place));
    }
    // Beside n queens and nothing else, any one symbol is the empty square.
    if let Some(other) = other.filter(|_| queens.len() != size || has_empty || !blocked.is_empty()) {
        return Err(unknown(other));
    }
    let mut board = Board::from_queens(size, queens)?;
    blocked.into_iter().try_for_each(|square| board.block(square).map(drop))?;
    Ok(Found::new(board, Notation::Grid))
}
