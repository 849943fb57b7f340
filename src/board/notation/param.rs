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

use super::choice::{Context, Draft};
use super::error::{Fault, Parsed, ReadErrorKind};
use super::pairs;
use super::settings::{Base, MAX_MARKED, Notation};
use super::text::{Key, Name, Passage, Role};
use crate::{Board, Square};

const LISTS: [Role; 4] = [Role::Init, Role::Diagonals, Role::Sums, Role::Differences];

/// Whether the passage has one of the lists that only CSPLib has.
pub(super) fn has_lists(passage: &Passage) -> bool {
    LISTS.iter().any(|&role| passage.span(role).len() > 0)
}

/// Whether the passage is one of CSPLib's instances. A solution in Essence, as in `letting q be [2, 4, 1, 3]`, is not.
pub(super) fn fits(Context { passage, size, .. }: Context) -> bool {
    let (notes, has_blocks) = (passage.notes, passage.has_blocks());
    let is_in_its_syntax = notes.has_blocks_parameter || notes.is_letting && (has_blocks || size.is_some());
    let has_unknown_list = passage.label(Role::Board).is_some_and(|label| Name::of(label) == Name::Unknown);
    has_lists(passage) || is_in_its_syntax && (!passage.is_filled(Role::Board) || has_blocks && has_unknown_list)
}

/// Reads all but `blocks`, which any notation may have.
pub(super) fn read<'a>(passage: &'a Passage, context: Context) -> Parsed<Draft<'a>> {
    if let Some(entry) = passage.span(Role::Board).entries().next() {
        let cause = "is not a known list: the lists are init, blocks, diags, sumdiags and diffdiags";
        return Err(Fault::quoting(passage.label(Role::Board).unwrap_or(entry.token.text), cause));
    }
    let missing = || Fault::new(ReadErrorKind::Malformed, "the size is missing: add a line such as `letting n = 8`");
    let mut board = Board::new(context.size.ok_or_else(missing)?)?;
    let size = board.size();
    let diagonals = diagonals(passage, size)?;
    if diagonals.iter().map(|diagonal| diagonal.squares(size).len() as u64).sum::<u64>() > MAX_MARKED as u64 {
        return Err(Fault::too_many_marked());
    }
    for square in diagonals.iter().flat_map(|diagonal| diagonal.squares(size)) {
        board.block(square)?;
    }
    for pair in pairs::scan(passage.span(Role::Init), false)? {
        let placed = board.place(pair.square(Notation::Pairs, Base::Zero, size)?);
        placed.map_err(|error| Fault::at(pair.source, format_args!("{error}: remove one of the two")))?;
    }
    let start = LISTS.iter().find_map(|&role| passage.label(role));
    Ok(Draft::new(board, start.unwrap_or(&passage.text), None))
}

#[derive(Clone, Copy)]
struct Diagonal {
    /// The list that names it.
    role: Role,
    /// Its number as `diags` has it.
    number: usize,
    is_sum: bool,
}

impl Diagonal {
    fn squares(self, size: usize) -> impl ExactSizeIterator<Item = Square> {
        let Self { number, is_sum, .. } = self;
        let rows = (number + 1).saturating_sub(size)..size.min(number + 1);
        rows.map(move |row| Square::new(row, if is_sum { number - row } else { row + size - 1 - number }))
    }
}

fn diagonals(passage: &Passage, size: usize) -> Parsed<Vec<Diagonal>> {
    let last = size as i128 - 1;
    let mut diagonals = Vec::new();
    let mut add = |role, number: Option<i128>, is_sum, source, form| {
        let number = number.filter(|number| (0..=2 * last).contains(number));
        let number = number.ok_or_else(|| Fault::quoting(source, format_args!("is not a diagonal: write {form}")))?;
        diagonals.push(Diagonal { role, number: number as usize, is_sum });
        Parsed::Ok(())
    };
    for pair in pairs::scan(passage.span(Role::Diagonals), false)? {
        let number = (pair.column <= 1).then_some(pair.row.into());
        add(Role::Diagonals, number, pair.column == 1, pair.source, "[v, 0] or [v, 1], with v from 0 to 2n − 2")?;
    }
    for sum in passage.span(Role::Sums).entries().map(|entry| entry.token) {
        add(Role::Sums, sum.number().map(i128::from), true, sum.text, "a sum from 0 to 2n − 2")?;
    }
    for difference in passage.span(Role::Differences).entries().map(|entry| entry.token.text) {
        let number = difference.parse::<i64>().ok().map(|difference| last - i128::from(difference));
        add(Role::Differences, number, false, difference, "a difference from 1 − n to n − 1")?;
    }
    let lengths = LISTS.map(|role| (role, diagonals.iter().filter(|diagonal| diagonal.role == role).count() as u64));
    for stated in &passage.numbers {
        let value = stated.value.token(&passage.text);
        let is_wrong =
            |&&(role, length): &&(Role, u64)| stated.key == Key::Length(role) && value.number() != Some(length);
        if let Some((_, length)) = lengths.iter().find(is_wrong) {
            let cause = format_args!("is not the number of diags in its list, which is {length}: correct one of them");
            return Err(Fault::quoting(value.text, cause));
        }
    }
    Ok(diagonals)
}
