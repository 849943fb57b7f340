//! What a text says about its boards: their size, their blocked squares, and CSPLib's lists.

use std::collections::BTreeMap;

use crate::Board;
use crate::board::notation::draft::Draft;
use crate::board::notation::entry::{Entry, Kind};
use crate::board::notation::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use crate::board::notation::event::{Role, Row, Scope};
use crate::board::notation::param::Instance;
use crate::board::notation::placed::{self, CHESSBOARD, Placed, Written};
use crate::board::notation::settings::{Base, Notation};

#[derive(Default)]
pub(super) struct Statements {
    pub(super) size: Option<(Entry, Scope)>,
    /// Where the first list stands. All the lists are about the same boards.
    pub(super) lists: Option<(Place, Scope)>,
    pub(super) instance: Instance,
    blocked: BTreeMap<Written, Place>,
}

impl Statements {
    pub(super) fn size(&self) -> Option<usize> {
        self.size.map(|(size, _)| size.value as usize)
    }

    pub(super) fn blocked_count(&self) -> usize {
        self.blocked.len()
    }

    pub(super) fn add(&mut self, Row { span, census, origin }: &Row) -> Parsed<()> {
        let (_, scope) = self.lists.get_or_insert((origin.place, origin.scope));
        scope.is_parameter |= origin.scope.is_parameter;
        if scope.record != origin.scope.record {
            return Err(ReadError::malformed(
                origin.place,
                "blocked squares are named both here and further out: keep one list",
            ));
        } else if origin.role != Role::Blocked {
            return self.instance.add(origin.role, *span, origin.place);
        }
        let notation = if census.kinds.has(Kind::SQUARE) { Notation::Squares } else { Notation::Pairs };
        if notation == Notation::Pairs && !span.is_empty() && span.len() != 2 {
            return Err(ReadError::malformed(
                origin.place,
                "these are no blocked squares: write pairs, as in [[0, 1], [2, 3]]",
            ));
        }
        self.blocked.extend(placed::scan(*span, notation)?.iter().map(|square| (square.written, square.place)));
        Ok(())
    }

    /// The board that the statements make where no other stands among them.
    pub(super) fn board(&self, given_size: Option<usize>) -> Parsed<Option<(Draft, Place)>> {
        let parameter = self.size.map(|(size, scope)| (size.place, scope)).filter(|(_, scope)| scope.is_parameter);
        let Some((place, scope)) = self.lists.or(parameter) else { return Ok(None) };
        let are_names = matches!(self.blocked.keys().next(), Some(Written::Name { .. }));
        let Some(size) = self.size().or(given_size).or(are_names.then_some(CHESSBOARD)) else {
            return Err(ReadError::ambiguous("the size is missing: state it, as in `n = 8`", [Setting::AnySize]));
        };
        let draft = match () {
            () if scope.is_parameter || self.instance.place.is_some() => self.instance.read(size)?,
            () => Draft::new(Board::new(size)?, if are_names { Notation::Squares } else { Notation::Pairs }),
        };
        Ok(Some((draft, place)))
    }

    /// Blocks the squares on a board. Returns a doubt about their base, if there is one.
    pub(super) fn block(&self, board: &mut Board, given_base: Option<Base>) -> Parsed<Option<ReadError>> {
        // CSPLib's files count from 1. Other pairs count from 0 unless told.
        let is_parameter = self.lists.is_some_and(|(_, scope)| scope.is_parameter) || self.instance.place.is_some();
        let is_fixed = self.instance.place.is_some() || self.size.is_some_and(|(_, scope)| scope.is_parameter);
        let base = given_base.filter(|_| !is_fixed).or(is_parameter.then_some(Base::One));
        let squares = || self.blocked.iter().map(|(&written, &place)| Placed { written, place });
        for placed in squares() {
            let fits = |base| !is_fixed && squares().all(|it| it.square(base, board.size()).is_ok());
            let helps = |setting| matches!(setting, Setting::Base(base) if fits(base));
            let square =
                placed.square(base.unwrap_or(Base::Zero), board.size()).map_err(|it| it.keeping_what_helps(helps))?;
            let square = square.ok_or_else(|| placed.fault("has no column: give each blocked square one"))?;
            board.block(square).map_err(|_| placed.fault("is blocked, and holds a queen: remove one of the two"))?;
        }
        let may_be_from_one = base.is_none()
            && !self.blocked.is_empty()
            && self.blocked.keys().all(|it| matches!(it, Written::Pair(1.., Some(1..))));
        let cause = "the blocked squares were counted from 0, but they may count from 1";
        Ok(may_be_from_one.then(|| ReadError::ambiguous(cause, [Base::Zero, Base::One].map(Setting::Base))))
    }

    pub(super) fn clear_lists(&mut self) {
        *self = Self { size: self.size, ..Self::default() };
    }
}

/// Refuses a board whose size is not the one that was `source`, which is "given" or the like.
pub(super) fn require_size(board: &Board, size: Option<usize>, source: &str, place: Place) -> Parsed<()> {
    let Some(size) = size.filter(|&size| size != board.size()) else { return Ok(()) };
    let cause = format!("this board is {0} × {0}, but the size {source} is {size}: correct one of them", board.size());
    Err(ReadError::new(ReadErrorKind::WrongSize, cause).at(place))
}
