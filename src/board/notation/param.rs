//! Blocked squares, and the lists of CSPLib's problems 079 and 080. `docs/boards.md` says what each list means.

use super::{error::*, found::Found, placed, placed::CHESSBOARD, row::*, settings::*};
use crate::{Board, Square};

const BOTH: &str = "this square is blocked, and holds a queen: remove one of the two";

/// The board that statements make where no other stands among them, without the squares that [`block`] adds.
pub(super) fn read(statements: &[Row], size: Option<usize>) -> Parsed<Found> {
    let are_names = statements.iter().flat_map(|row| &row.entries).any(Entry::is_square);
    let missing = || ReadError::ambiguous("the size is missing: state it, as in `n = 8`", [Setting::AnySize]);
    let size = size.or(are_names.then_some(CHESSBOARD)).ok_or_else(missing)?;
    // Each diagonal has its number as `diags` has it, and whether that is a sum.
    let (mut board, last, mut diagonals) = (Board::new(size)?, size as i64 - 1, Vec::new());
    for row in statements.iter().filter(|row| row.list >= Meaning::Init && !row.entries.is_empty()) {
        let numbers: Vec<i64> = placed::scan(row, Notation::Index)?.map(|number| number[0].value).collect();
        match (row.list, &numbers[..]) {
            (Meaning::Sums, sums) => diagonals.extend(sums.iter().map(|&sum| (sum, true, row.place))),
            (Meaning::Differences, all) => diagonals.extend(all.iter().map(|it| (last - it, false, row.place))),
            (Meaning::Diagonals, &[number, kind @ (0 | 1)]) => diagonals.push((number, kind == 1, row.place)),
            (Meaning::Init, &[_, column]) if column >= 0 => {
                let square = placed::square(&row.entries, Base::Zero, size).map_err(|error| error.mended_by([]))?;
                square.map(|square| board.place(square)).transpose()?;
            }
            _ => return Err(row.place.fault("write [row, column] in init, and [v, 0] or [v, 1] in diags")),
        }
    }
    let rows = |number: i64| (number - last).max(0)..last.min(number) + 1;
    require_within(diagonals.iter().map(|&(number, ..)| rows(number).count()).sum(), MAX_MARKED)?;
    for (number, is_sum, place) in diagonals {
        place.require((0..=2 * last).contains(&number), "this is not a diagonal of the board: correct it")?;
        let square = |row| Square::new(row as usize, if is_sum { number - row } else { row + last - number } as usize);
        rows(number).try_for_each(|row| board.block(square(row)).map(drop)).map_err(|_| place.fault(BOTH))?;
    }
    let is_param = statements.iter().any(|row| row.list != Meaning::Blocked(false));
    let own = if are_names { Notation::Squares } else { Notation::Pairs };
    Ok(Found::new(board, if is_param { Notation::Param } else { own }))
}

/// Blocks the named squares on a board. CSPLib's files count them from 1, and other texts from 0 unless told.
pub(super) fn block(statements: &[Row], found: &mut Found, given_base: Option<Base>) -> Parsed<()> {
    let is_fixed = statements.iter().any(|row| row.list >= Meaning::Init);
    let (size, is_param, mut may_be_one) = (found.board.size(), found.notation == Notation::Param, None);
    for row in statements.iter().filter(|row| !row.entries.is_empty() && (row.list < Meaning::Init || !is_param)) {
        row.place.require(row.list < Meaning::Init, "this list of CSPLib's stands beside another board: remove one")?;
        let is_from_one = is_fixed || given_base.is_none() && row.list == Meaning::Blocked(true);
        let base = if is_from_one { Some(Base::One) } else { given_base };
        let (are_names, is_pair) = (row.entries[0].is_square(), row.entries.len() == 2 && !row.entries[1].is_vacant());
        row.place.require(are_names || is_pair, "these are no blocked squares: write pairs, as in [[0, 1], [2, 3]]")?;
        for entries in placed::scan(row, if are_names { Notation::Squares } else { Notation::Pairs })? {
            let square_from = |base| placed::square(entries, base, size);
            let fits = |&base: &Base| !is_fixed && square_from(base).is_ok();
            let advice = [Base::Zero, Base::One].into_iter().filter(fits).map(Setting::Base);
            let square = square_from(base.unwrap_or(Base::Zero)).map_err(|error| error.mended_by(advice))?;
            square.map(|square| found.board.block(square)).transpose().map_err(|_| entries[0].place.fault(BOTH))?;
            *may_be_one.get_or_insert(true) &= base.is_none() && !are_names && fits(&Base::One);
        }
    }
    let cause = "the blocked squares were counted from 0, but they may count from 1";
    let warning = || ReadError::ambiguous(cause, [Base::Zero, Base::One].map(Setting::Base));
    found.warning = (may_be_one == Some(true)).then(warning).or(found.warning.take());
    Ok(())
}
