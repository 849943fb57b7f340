//! Blocked squares that stand beside a board, in any notation, under a name such as `blocks`.

use super::choice::{Context, Draft, Fit};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::placed::Placed;
use super::settings::{Base, MAX_MARKED, Notation};
use super::text::{Passage, Role};
use super::{named, pairs, param, squares};
use crate::Board;

/// Whether the passage names any, even as an empty list.
pub(super) fn are_in(passage: &Passage) -> bool {
    passage.span(Role::Blocked).len() > 0 || passage.label(Role::Blocked).is_some()
}

fn are_chess_names(passage: &Passage) -> bool {
    squares::fit(passage.span(Role::Blocked)) != Fit::None
}

/// The board without queens on which they stand, for a passage that holds nothing else.
pub(super) fn empty_board<'a>(passage: &'a Passage, context: Context) -> Parsed<(Notation, Vec<Draft<'a>>)> {
    let are_names = are_chess_names(passage);
    let size = context.size.or(are_names.then_some(squares::CHESSBOARD)).ok_or_else(|| {
        Fault::new(ReadErrorKind::Ambiguous, "the size is missing, and blocked squares do not give it")
            .mended_by([Setting::AnySize])
    })?;
    let notation = if are_names { Notation::Squares } else { Notation::Pairs };
    Ok((notation, vec![Draft::new(Board::new(size)?, passage.span(Role::Blocked).source(), None)]))
}

/// How the rows and columns of the blocked squares are numbered.
#[derive(Clone, Copy, PartialEq)]
enum Numbering {
    /// The notation says so.
    Fixed(Base),
    /// The user says so, or else CSPLib's name for the list suggests it.
    Chosen(Base),
    /// Nothing says, so they count from 0 as other pairs do.
    Assumed,
}

impl Numbering {
    fn of(passage: &Passage, context: Context) -> Self {
        match context.settings.base {
            _ if are_chess_names(passage) => Self::Fixed(Base::Zero),
            _ if passage.notes.is_letting || param::has_lists(passage) => Self::Fixed(Base::One),
            Some(base) => Self::Chosen(base),
            None if passage.notes.has_blocks_parameter => Self::Chosen(Base::One),
            None => Self::Assumed,
        }
    }
}

/// Blocks the squares on each board of the passage.
pub(super) fn add<'a>(passage: &'a Passage, drafts: &mut [(Notation, Draft<'a>)], context: Context) -> Parsed<()> {
    let blocked = scan(passage, drafts.first().map_or(0, |(_, draft)| draft.board.size()), context)?;
    if blocked.len().saturating_mul(drafts.len()) > MAX_MARKED {
        return Err(Fault::too_many_marked());
    }
    let numbering = Numbering::of(passage, context);
    let may_count_from_one = numbering == Numbering::Assumed && blocked.iter().all(|it| it.row.min(it.column) > 0);
    for (_, draft) in drafts {
        let size = draft.board.size();
        for placed in &blocked {
            let square = match numbering {
                Numbering::Fixed(base) => placed.square(base, size),
                Numbering::Chosen(base) => placed.square_or_other_base(base, size),
                Numbering::Assumed => placed.square_or_other_base(Base::Zero, size),
            };
            let clash = |error| Fault::at(placed.source, format_args!("{error}: remove one of the two"));
            draft.board.block(square?).map_err(clash)?;
        }
        if let Some(first) = blocked.first().filter(|_| may_count_from_one) {
            let cause = "the blocked squares were counted from 0, but they may count from 1";
            draft.doubt = Some(Fault::at(first.source, cause).settled_by([Base::Zero, Base::One].map(Setting::Base)));
        }
        draft.base = draft.base.or(match numbering {
            Numbering::Fixed(_) => None,
            Numbering::Chosen(base) => Some(base),
            Numbering::Assumed => Some(Base::Zero),
        });
    }
    Ok(())
}

fn scan<'a>(passage: &'a Passage, size: usize, context: Context) -> Parsed<Vec<Placed<'a>>> {
    let span = passage.span(Role::Blocked);
    let mut blocked =
        if are_chess_names(passage) { squares::scan(span, size)? } else { pairs::scan(span, context.columns_first)? };
    blocked.extend(named::records(passage, Role::Blocked));
    match passage.label(Role::Blocked) {
        Some(label) if blocked.is_empty() && span.len() == 0 => {
            Err(Fault::quoting(label, "holds no squares that can be read: write pairs, as in [[0, 1], [2, 3]]"))
        }
        _ => Ok(blocked),
    }
}
