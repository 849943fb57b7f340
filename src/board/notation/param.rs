//! CSPLib's instances of problems 079 and 080, in the parameter syntax of Essence or MiniZinc.
//!
//! `init` places queens at `[row, column]` from 0, and `blocks` blocks squares counted from 1. The rest block whole
//! diagonals, with rows and columns from 0:
//!
//! | Entry | Blocks the squares where |
//! |---|---|
//! | `[v, 1]` in `diags`, or `v` in `sumdiags` | row + column = v |
//! | `[v, 0]` in `diags` | row − column + n − 1 = v |
//! | `v` in `diffdiags` | column − row = v |

use super::draft::Draft;
use super::entry::{Entries, Entry, Span};
use super::error::{Parsed, Place, ReadError};
use super::event::Role;
use super::placed;
use super::settings::{Base, MAX_MARKED, Notation};
use crate::{Board, Square};

/// All of an instance but its size and `blocks`, which any notation may have.
#[derive(Default)]
pub(super) struct Instance {
    /// Where the first list stands, if there is one.
    pub(super) place: Option<Place>,
    init: Entries,
    diagonals: Vec<Diagonal>,
    lengths: Vec<(Role, Entry)>,
}

#[derive(Clone, Copy)]
struct Diagonal {
    /// The list that names it.
    list: Role,
    value: i64,
    is_sum: bool,
    place: Place,
}

impl Instance {
    /// Adds a row of one of the lists.
    pub(super) fn add(&mut self, list: Role, row: Span, place: Place) -> Parsed<()> {
        self.place.get_or_insert(place);
        let value = |entry| {
            row.spelling(entry).parse().map_err(|_| row.fault(entry, "is not a diagonal: write a whole number"))
        };
        match (list, row.entries) {
            (_, []) => {}
            (Role::Sums | Role::Differences, entries) => {
                for &entry in entries {
                    self.diagonals.push(Diagonal {
                        list,
                        value: value(entry)?,
                        is_sum: list == Role::Sums,
                        place: entry.place,
                    });
                }
            }
            (Role::Init, [_, _]) => self.init.extend(row),
            (Role::Diagonals, &[number, kind]) if matches!(kind.number(), Some(0 | 1)) => {
                self.diagonals.push(Diagonal { list, value: value(number)?, is_sum: kind.value == 1, place });
            }
            _ => {
                return Err(ReadError::malformed(
                    place,
                    "this is no item of its list: write [row, column] in init, and [v, 0] or [v, 1] in diags",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn state_length(&mut self, list: Role, length: Entry) {
        self.lengths.push((list, length));
    }

    pub(super) fn read(&self, size: usize) -> Parsed<Draft> {
        let mut board = Board::new(size)?;
        for list in [Role::Diagonals, Role::Sums, Role::Differences] {
            let count = self.diagonals.iter().filter(|diagonal| diagonal.list == list).count();
            if let Some((_, stated)) =
                self.lengths.iter().find(|&&(of, it)| of == list && it.number() != Some(count as u32))
            {
                let cause =
                    format_args!("this is not the number of diags in its list, which is {count}: correct one of them");
                return Err(ReadError::malformed(stated.place, cause));
            }
        }
        let diagonals = self.diagonals.iter().map(|diagonal| diagonal.squares(size)).collect::<Parsed<Vec<_>>>()?;
        if diagonals.iter().map(|squares| squares.len() as u64).sum::<u64>() > MAX_MARKED as u64 {
            return Err(ReadError::too_many_marked());
        }
        for square in diagonals.into_iter().flatten() {
            board.block(square)?;
        }
        for queen in placed::scan(self.init.span(), Notation::Pairs)? {
            if let Some(square) = queen.square(Base::Zero, size).map_err(|error| error.keeping_what_helps(|_| false))? {
                board.place(square).map_err(|_| queen.fault("is blocked, and holds a queen: remove one of the two"))?;
            }
        }
        Ok(Draft::new(board, Notation::Param))
    }
}

impl Diagonal {
    fn squares(self, size: usize) -> Parsed<impl ExactSizeIterator<Item = Square>> {
        let last = size as i64 - 1;
        // This is its number as `diags` has it.
        let number = if self.list == Role::Differences { last.saturating_sub(self.value) } else { self.value };
        if !(0..=2 * last).contains(&number) {
            let cause = format_args!("`{}` is not a diagonal of the {size} × {size} board: correct it", self.value);
            return Err(ReadError::malformed(self.place, cause));
        }
        let number = number as usize;
        let rows = (number + 1).saturating_sub(size)..size.min(number + 1);
        Ok(rows.map(move |row| Square::new(row, if self.is_sum { number - row } else { row + size - 1 - number })))
    }
}
