//! What a text says about its boards: blocked squares, and the lists of CSPLib's problems 079 and 080.
//!
//! There, `init` places queens at `[row, column]` from 0, and `blocks` blocks squares counted from 1. The rest block
//! whole diagonals, with rows and columns from 0:
//!
//! | Entry | Blocks the squares where |
//! |---|---|
//! | `[v, 1]` in `diags`, or `v` in `sumdiags` | row + column = v |
//! | `[v, 0]` in `diags` | row − column + n − 1 = v |
//! | `v` in `diffdiags` | column − row = v |

use std::collections::BTreeMap;

use super::error::{Parsed, Place, ReadError, Setting};
use super::found::Found;
use super::placed::{self, CHESSBOARD, Written};
use super::row::{Entry, Role, Row};
use super::settings::{Base, MAX_MARKED, Notation};
use crate::{Board, Square};

const BOTH: &str = "is blocked, and holds a queen: remove one of the two";

/// The statements of one record.
#[derive(Default)]
pub(super) struct Statements {
    /// Where the record starts, and where its first statement stands.
    pub(super) record: Place,
    pub(super) place: Place,
    pub(super) blocked: BTreeMap<Written, Place>,
    usual_base: Option<Base>,
    /// The rows of CSPLib's other lists.
    lists: Vec<Row>,
}

impl Statements {
    pub(super) fn new(record: Place, place: Place) -> Self {
        Self { record, place, ..Self::default() }
    }

    pub(super) fn add(&mut self, row: Row) -> Parsed<()> {
        let Role::Blocked(base) = row.role else {
            self.lists.push(row);
            return Ok(());
        };
        let notation = if row.entries.iter().any(Entry::is_square) { Notation::Squares } else { Notation::Pairs };
        if notation == Notation::Pairs && !matches!(row.entries.len(), 0 | 2) {
            return Err(row.place.fault("these are no blocked squares: write pairs, as in [[0, 1], [2, 3]]"));
        }
        self.usual_base = self.usual_base.or(base);
        self.blocked.extend(placed::scan(&row, notation)?);
        Ok(())
    }

    /// The board that the statements make where no other stands among them, without its `blocked` squares.
    pub(super) fn board(&self, size: Option<usize>) -> Parsed<Found> {
        let are_names = matches!(self.blocked.keys().next(), Some(Written::Name(..)));
        let missing = || ReadError::ambiguous("the size is missing: state it, as in `n = 8`", [Setting::AnySize]);
        let size = size.or(are_names.then_some(CHESSBOARD)).ok_or_else(missing)?;
        let (mut board, last) = (Board::new(size)?, size as i64 - 1);
        // Each diagonal has its number as `diags` has it, and whether that is a sum.
        let (mut diagonals, mut queens, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for row in self.lists.iter().filter(|row| !row.entries.is_empty()) {
            let whole =
                |entry: &Entry| entry.number().ok_or_else(|| row.fault(entry, "is not a whole number: correct it"));
            match (row.role, &row.entries.iter().map(whole).collect::<Parsed<Vec<_>>>()?[..]) {
                (Role::Sums, sums) => diagonals.extend(sums.iter().map(|&sum| (sum, true, row.place))),
                (Role::Differences, all) => diagonals.extend(all.iter().map(|it| (last - it, false, row.place))),
                (Role::Diagonals, &[number, kind @ (0 | 1)]) => diagonals.push((number, kind == 1, row.place)),
                (Role::Length, &[length]) => lengths.push(i128::from(length)),
                (Role::Init, &[number, column]) => queens.push((Written::Pair(number, Some(column)), row.place)),
                _ => return Err(row.place.fault("write [row, column] in init, and [v, 0] or [v, 1] in diags")),
            }
        }
        if !lengths.is_empty() && lengths.iter().sum::<i128>() != diagonals.len() as i128 {
            return Err(self.place.fault("the stated number of diags is not that in the lists: correct one of them"));
        } else if let Some(&(.., place)) = diagonals.iter().find(|(number, ..)| !(0..=2 * last).contains(number)) {
            return Err(place.fault(format_args!("this is not a diagonal of the {size} × {size} board: correct it")));
        }
        let rows = |number: i64| (number - last).max(0)..last.min(number) + 1;
        if diagonals.iter().map(|&(number, ..)| rows(number).count()).sum::<usize>() > MAX_MARKED {
            return Err(ReadError::too_many_marked());
        }
        for (number, is_sum, _) in diagonals {
            let square =
                |row| Square::new(row as usize, if is_sum { number - row } else { row + last - number } as usize);
            rows(number).try_for_each(|row| board.block(square(row)).map(drop))?;
        }
        for (queen, place) in queens {
            let square = queen.square(place, Base::Zero, size).map_err(|error| error.mended_by([]))?;
            square.map(|square| board.place(square)).transpose().map_err(|_| queen.fault(place, BOTH))?;
        }
        let notation = match () {
            () if self.usual_base.is_some() || !self.lists.is_empty() => Notation::Param,
            () if are_names => Notation::Squares,
            () => Notation::Pairs,
        };
        Ok(Found::new(board, notation))
    }

    /// Blocks the squares on a board. CSPLib's files count them from 1, and other texts from 0 unless told.
    pub(super) fn block(&self, found: &mut Found, given_base: Option<Base>) -> Parsed<()> {
        if let Some(row) = self.lists.iter().find(|row| !row.entries.is_empty() && found.notation != Notation::Param) {
            return Err(row.place.fault("this list of CSPLib's stands beside another board: remove one of them"));
        }
        let (is_fixed, size) = (!self.lists.is_empty(), found.board.size());
        let base = if is_fixed { Some(Base::One) } else { given_base.or(self.usual_base) };
        let fits =
            |&base: &Base| !is_fixed && self.blocked.iter().all(|(it, &place)| it.square(place, base, size).is_ok());
        let advice = || [Base::Zero, Base::One].into_iter().filter(fits).map(Setting::Base);
        for (written, &place) in &self.blocked {
            let square =
                written.square(place, base.unwrap_or(Base::Zero), size).map_err(|error| error.mended_by(advice()))?;
            let square = square.ok_or_else(|| written.fault(place, "has no column: give each blocked square one"))?;
            found.board.block(square).map_err(|_| written.fault(place, BOTH))?;
        }
        if base.is_none() && matches!(self.blocked.keys().next(), Some(Written::Pair(..))) && fits(&Base::One) {
            let cause = "the blocked squares were counted from 0, but they may count from 1";
            found.warning = Some(ReadError::ambiguous(cause, advice()));
        }
        Ok(())
    }
}
