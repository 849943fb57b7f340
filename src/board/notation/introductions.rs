//! Once some words have introduced a board, it is an error for them to stand without one.

use std::collections::BTreeMap;

use super::error::{Place, ReadError};

/// A log may have new words on every line, so only this many are remembered unless they introduce a row.
const MOST_REMEMBERED: usize = 100_000;

/// Words are known by a hash, which leaves out their numbers and their case.
#[derive(Default)]
pub(super) struct Introductions {
    uses: BTreeMap<u64, Use>,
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
    pub(super) fn label(&mut self, words: u64, place: Place, has_row: bool) {
        if has_row {
            self.uses.entry(words).or_default().introduces_on.get_or_insert(place.line);
        } else if self.uses.len() < MOST_REMEMBERED || self.uses.contains_key(&words) {
            self.uses.entry(words).or_default().alone_at.get_or_insert(place);
        }
    }

    /// A title counts only if it stands above the first board too, since it may be about the board before it.
    /// A doubtful one, such as `Try 3`, must also stand above a second.
    pub(super) fn title(&mut self, words: u64, place: Place, is_doubtful: bool) {
        if self.entries < 2 && self.uses.len() < MOST_REMEMBERED {
            self.uses.entry(!words).or_insert(Use { is_doubtful, ..Use::default() });
        }
        let is_new = |known: &&mut Use| known.title.is_none_or(|(last, _)| last.line != place.line);
        self.uses.get_mut(&!words).filter(is_new).into_iter().for_each(|known| known.next_title(place, self.entries));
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
