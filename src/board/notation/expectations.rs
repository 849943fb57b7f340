//! Keeps a failure from passing as prose: once a sign has gone with a board, it must never stand without one.

use super::error::*;

/// A log may have new words on every line, so only this many signs are remembered unless they go with a row.
const MOST_REMEMBERED: usize = 100_000;

/// What may show that a board was meant. Words are known by their hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// Words with a mark: `best: 1 3 0 2`.
    Label(u64),
    /// Words without one: `Found 1 3 0 2`.
    Lead(u64),
    /// Words on a line above: `Solution 3`.
    Title(u64),
    /// The layout of a list, with so many fields.
    Fields(usize),
}

#[derive(Default)]
pub(super) struct Expectations {
    uses: std::collections::BTreeMap<Sign, Use>,
    /// How many entries the rows have had so far. A board has at least two.
    pub(super) entries: usize,
}

#[derive(Default)]
struct Use {
    with_board_at: Option<Place>,
    alone_at: Option<Place>,
    /// Where the words last stood as a title, and how many entries came before that.
    title: Option<(Place, usize)>,
    /// Whether the title must stand above one more board before it counts.
    is_doubtful: bool,
}

impl Expectations {
    pub(super) fn note(&mut self, sign: Option<Sign>, place: Place, has_row: bool) {
        let is_kept = |sign: &Sign| has_row || self.uses.len() < MOST_REMEMBERED || self.uses.contains_key(sign);
        let Some(known) = sign.filter(is_kept).map(|sign| self.uses.entry(sign).or_default()) else { return };
        (if has_row { &mut known.with_board_at } else { &mut known.alone_at }).get_or_insert(place);
    }

    /// A title counts only if it stands above the first board too, since it may be about the board before it.
    /// A doubtful one, such as `Try 3`, must also stand above a second.
    pub(super) fn title(&mut self, words: u64, place: Place, is_doubtful: bool) {
        if self.entries < 2 && self.uses.len() < MOST_REMEMBERED {
            self.uses.entry(Sign::Title(words)).or_insert(Use { is_doubtful, ..Use::default() });
        }
        let is_new_line = |known: &&mut Use| known.title.is_none_or(|(last, _)| last.line != place.line);
        let Some(known) = self.uses.get_mut(&Sign::Title(words)).filter(is_new_line) else { return };
        known.next_title(place, self.entries);
    }

    /// The first place where a board is missing.
    pub(super) fn absence(&mut self) -> Option<ReadError> {
        self.uses.values_mut().for_each(|known| known.next_title(Place::default(), self.entries));
        let both = |(&sign, known): (&Sign, &Use)| Some((known.alone_at?, known.with_board_at?.line, sign));
        let (place, line, sign) = self.uses.iter().filter_map(both).min()?;
        let how = if let Sign::Fields(_) = sign { "has one laid out so" } else { "introduces one with the same words" };
        let cause = format!("no board can be read here, though line {line} {how}");
        Some(place.fault(cause + ": correct this line, or remove it"))
    }
}

impl Use {
    fn next_title(&mut self, place: Place, entries: usize) {
        match self.title.replace((place, entries)) {
            Some((last, before)) if entries < before + 2 => self.alone_at = self.alone_at.or(Some(last)),
            Some(_) if self.is_doubtful => self.is_doubtful = false,
            title => self.with_board_at = self.with_board_at.or(title.map(|(last, _)| last)),
        }
    }
}
