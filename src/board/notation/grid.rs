//! `.Q..`: a cell for each square.

use super::{error::*, found::*, row::*, settings::*};
use crate::{Board, Square};

pub(super) fn read(rows: &[Row], context: Context, settings: &Settings) -> Parsed<Found> {
    let (size, margin) = size_and_margin(rows, context)?;
    let (mut queens, mut blocked, is_dot_empty) = (Vec::with_capacity(size), Vec::new(), settings.given('.').is_none());
    // The first symbol without a meaning and how often it stands, the first `1`, and whether any other is a queen.
    let (mut other, mut others, mut one, mut has_queen) = (None, 0, None, false);
    for (number, row) in rows.iter().enumerate() {
        let mut column = 0;
        let square = |at| if rows.len() == 1 { Square::new(at / size, at % size) } else { Square::new(number, at) };
        for entry in &row.entries[margin..] {
            let text = match (entry.kind, entry.value) {
                (Kind::Cells | Kind::Rule, _) => &*entry.text,
                (Kind::Number | Kind::Truth, digit @ 0..=1) => ["0", "1"][digit as usize],
                (Kind::Nothing, _) | (Kind::Number, -1) => "",
                _ => return Err(entry.fault("is not a cell: write Q for a queen, and . for an empty square")),
            };
            // Nearly every cell of a large input is a dot before or after the queen.
            let is_marked = |byte| byte != b'.' || !is_dot_empty;
            let (start, end) = (text.bytes().position(is_marked).unwrap_or(0), text.bytes().rposition(is_marked));
            for (at, symbol) in (start..).zip(text[start..end.map_or(0, |end| end + 1)].chars()) {
                let (place, is_one) = (entry.place.further(at), symbol == '1' && settings.given('1').is_none());
                match settings.cell(symbol) {
                    Some(Cell::Queen) => {
                        (one, has_queen) = (one.or(is_one.then_some(place)), has_queen || !is_one);
                        queens.push(square(column + at));
                    }
                    Some(Cell::Blocked) => blocked.push(square(column + at)),
                    cell => others += usize::from(cell.is_none() && other.get_or_insert((symbol, place)).0 == symbol),
                }
            }
            column += entry.width as usize;
        }
        require_within(queens.len() + blocked.len(), MAX_MARKED)?;
    }
    if let Some(place) = one.filter(|_| has_queen) {
        let cause = "`1` may or may not be a queen, since the grid has another symbol for one";
        return Err(ReadError::ambiguous(cause, [Setting::Symbols]).at(place));
    }
    // Beside n queens and nothing else, any one symbol is the empty square.
    if let Some((symbol, place)) = other.filter(|_| queens.len() != size || others + size != size * size) {
        return Err(place.quoting(&symbol.to_string(), "is not a symbol for a cell").mended_by([Setting::Symbols]));
    }
    let mut board = Board::from_queens(size, queens)?;
    blocked.into_iter().try_for_each(|square| board.block(square).map(drop))?;
    Ok(Found::new(board, Notation::Grid))
}

/// The grid's size, and how many columns at its left are no part of it.
fn size_and_margin(rows: &[Row], context: Context) -> Parsed<(usize, usize)> {
    let (first, height, columns) = (&rows[0], rows.len(), width(&rows[0].entries));
    let ragged = rows.iter().find(|row| width(&row.entries) != columns).map(|row| row.place);
    ragged.map_or(Ok(()), |at| Err(at.fault(format!("the grid is ragged: its first row has {columns} cells"))))?;
    let root = Some(columns.isqrt()).filter(|root| height == 1 && root * root == columns);
    let flat_size = root.filter(|_| context.size == root || first.list == Meaning::Matrix);
    require_within(flat_size.unwrap_or(columns), (MAX_GRID_SIZE, "columns may make a grid, so write a list"))?;
    let is_sheet = || rows.iter().any(|row| row.entries.iter().any(Entry::is_blank));
    let is_blank = |cells: Option<&[Entry]>| cells.is_some_and(|cells| cells.iter().all(Entry::is_blank));
    let are_blank = |start, end| rows.iter().all(|row| is_blank(row.entries.get(start..end)));
    // A spreadsheet leaves out its last rows if they are empty, and may have empty columns at one side.
    match context.size {
        _ if height == columns || flat_size.is_some() => Ok((flat_size.unwrap_or(height), 0)),
        Some(size) if size == columns && height < size && is_sheet() => Ok((size, 0)),
        Some(size) if size == height && size < columns && are_blank(size, columns) => Ok((size, 0)),
        Some(size) if size == height && size < columns && are_blank(0, columns - size) => Ok((size, columns - size)),
        _ => {
            let cause = format!("the grid is not square, but {height} × {columns}: give it as many rows as columns");
            let kind = if is_sheet() { ReadErrorKind::Ambiguous } else { ReadErrorKind::Malformed };
            let sizes = [columns, height].into_iter().chain(root.filter(|&root| root > 2));
            Err(ReadError::new(kind, cause).at(first.place).mended_by(sizes.map(Setting::Size)))
        }
    }
}
