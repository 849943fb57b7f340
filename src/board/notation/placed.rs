//! What the notations that name each queen's square share.

use super::choice::{Context, Draft};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::settings::Base;
use super::text::Gap;
use crate::{Board, Square};

/// A row and a column as they are written.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) row: u64,
    pub(super) column: u64,
    pub(super) source: &'a str,
    /// The punctuation before it.
    pub(super) gap: Gap,
}

impl<'a> Placed<'a> {
    pub(super) fn at(square: Square, source: &'a str, gap: Gap) -> Self {
        Self { row: square.row as u64, column: square.column as u64, source, gap }
    }

    /// The square, on a board whose rows and columns count from `base`.
    pub(super) fn square(self, base: Base, size: usize) -> Parsed<Square> {
        let on_board = |base: Base| {
            let line =
                |number: u64| usize::try_from(number.checked_sub(base.first())?).ok().filter(|&line| line < size);
            Some(Square::new(line(self.row)?, line(self.column)?))
        };
        on_board(base).ok_or_else(|| {
            let cause = format_args!("is off the {size} × {size} board, whose rows and columns count from {base}");
            Fault::quoting(self.source, cause).of_kind(ReadErrorKind::OffBoard)
        })
    }

    /// The same, where the base is the user's to choose.
    pub(super) fn square_or_other_base(self, base: Base, size: usize) -> Parsed<Square> {
        let other = if base == Base::Zero { Base::One } else { Base::Zero };
        self.square(base, size)
            .map_err(|fault| fault.mended_by(self.square(other, size).ok().map(|_| Setting::Base(other))))
    }
}

/// The boards that these queens make. Without a size, each must have a queen in every row.
pub(super) fn boards<'a>(queens: &[Placed<'a>], base: Base, context: Context) -> Parsed<Vec<Draft<'a>>> {
    let groups = groups(queens, context.size);
    let full = groups.iter().find(|group| fill_every_row(group, base)).map(|group| group.len());
    let board = |group: &&[Placed<'a>]| {
        let own_size = fill_every_row(group, base).then_some(group.len());
        let size = context.size.or(own_size).or(full).or(context.earlier.size).ok_or_else(|| unknown_size(group))?;
        let mut board = Board::new(size)?;
        for queen in *group {
            if !board.place(queen.square_or_other_base(base, size)?)? {
                return Err(Fault::quoting(queen.source, "names a square for the second time: remove one of the two"));
            }
        }
        Ok(Draft::new(board, group.first().map_or("", |first| first.source), Some(base)))
    };
    groups.iter().map(board).collect()
}

fn unknown_size(queens: &[Placed]) -> Fault {
    if fill_every_row(queens, Base::One) {
        let cause = "pairs count from 0, and these fill a board only if they count from 1";
        return Fault::new(ReadErrorKind::Ambiguous, cause).mended_by([Setting::Base(Base::One), Setting::AnySize]);
    }
    let cause = "these squares do not fill a board, so they fit boards of several sizes";
    Fault::new(ReadErrorKind::Ambiguous, cause).mended_by([Setting::AnySize])
}

/// Parts the queens into boards, if there are more than one board holds and the punctuation or the rows say where.
fn groups<'a, 'b>(queens: &'b [Placed<'a>], size: Option<usize>) -> Vec<&'b [Placed<'a>]> {
    let rows = || queens.iter().map(|queen| queen.row);
    let spanned = (rows().max().unwrap_or(0) - rows().min().unwrap_or(0)).saturating_add(1);
    let size = size.unwrap_or(usize::try_from(spanned).unwrap_or(usize::MAX));
    if size < 3 || queens.len() <= size {
        return vec![queens];
    }
    for end in [Gap::CLOSE, Gap::LINE, Gap::OUTER_CLOSE, Gap::BLANK_LINE] {
        let groups = || queens.chunk_by(|_, next| !next.gap.has(end));
        if groups().any(|group| (size..queens.len()).contains(&group.len())) {
            return groups().collect();
        }
    }
    let is_full = |group: &[Placed]| fill_every_row(group, Base::Zero) || fill_every_row(group, Base::One);
    if queens.chunks(size).all(|group| group.len() == size && is_full(group)) {
        queens.chunks(size).collect()
    } else {
        vec![queens]
    }
}

/// Whether the queens are on a board with as many rows as there are queens, one in each.
pub(super) fn fill_every_row(queens: &[Placed], base: Base) -> bool {
    let lines = base.first()..base.first() + queens.len() as u64;
    let mut is_filled = vec![false; queens.len()];
    !queens.is_empty()
        && queens.iter().all(|queen| {
            lines.contains(&queen.row)
                && lines.contains(&queen.column)
                && !std::mem::replace(&mut is_filled[(queen.row - lines.start) as usize], true)
        })
}
