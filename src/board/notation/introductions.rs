//! Once some words have introduced a board, it is an error for them to stand without one.

use std::collections::BTreeMap;

use super::error::{Place, ReadError};
use super::labels::Label;

/// A log may have new words on every line, so only this many are remembered unless they introduce a row.
const MOST_REMEMBERED: usize = 100_000;

/// How words introduce a board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// With a mark: `best: 1 3 0 2`.
    Label,
    /// Without one: `Found 1 3 0 2`.
    Lead,
    /// From a line above: `Solution 3`.
    Title,
}

#[derive(Default)]
pub(super) struct Introductions {
    uses: BTreeMap<(Kind, u64), Use>,
    /// How many entries the rows have had so far. A board has at least two.
    pub(super) entries: usize,
}

#[derive(Default)]
struct Use {
    introduces_on: Option<u32>,
    alone_at: Option<Place>,
    /// Where the words last stood as a title, and how many entries came before that.
    title: Option<(Place, usize)>,
    /// Whether the title must stand above one more board before it counts.
    is_doubtful: bool,
}

impl Introductions {
    pub(super) fn note(&mut self, kind: Kind, Label { words, place, .. }: Label, has_row: bool) {
        if has_row {
            self.uses.entry((kind, words)).or_default().introduces_on.get_or_insert(place.line);
        } else if self.uses.len() < MOST_REMEMBERED || self.uses.contains_key(&(kind, words)) {
            self.uses.entry((kind, words)).or_default().alone_at.get_or_insert(place);
        }
    }

    /// A title counts only if it stands above the first board too, since it may be about the board before it.
    /// A doubtful one, such as `Try 3`, must also stand above a second.
    pub(super) fn title(&mut self, Label { words, place, .. }: Label, is_doubtful: bool) {
        if self.entries < 2 && self.uses.len() < MOST_REMEMBERED {
            self.uses.entry((Kind::Title, words)).or_insert(Use { is_doubtful, ..Use::default() });
        }
        if let Some(known) = self.uses.get_mut(&(Kind::Title, words))
            && known.title.is_none_or(|(last, _)| last.line != place.line)
        {
            known.next_title(place, self.entries);
        }
    }

    /// The first place where a board is missing.
    pub(super) fn absence(&mut self) -> Option<ReadError> {
        self.uses.values_mut().for_each(|known| known.next_title(Place::default(), self.entries));
        let (place, line) = self.uses.values().filter_map(|known| known.alone_at.zip(known.introduces_on)).min()?;
        let cause = format!("no board can be read here, though line {line} introduces one with the same words");
        Some(place.fault(cause + ": correct this line, or remove it"))
    }
}

impl Use {
    fn next_title(&mut self, place: Place, entries: usize) {
        match self.title.replace((place, entries)) {
            Some((last, before)) if entries < before + 2 => self.alone_at = self.alone_at.or(Some(last)),
            Some(_) if self.is_doubtful => self.is_doubtful = false,
            title => self.introduces_on = self.introduces_on.or(title.map(|(last, _)| last.line)),
        }
    }
}
