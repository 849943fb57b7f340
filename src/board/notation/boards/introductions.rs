//! Once some words have introduced a board, it is an error for them to stand without one.

use std::collections::BTreeMap;

use crate::board::notation::error::{Parsed, Place, ReadError};
use crate::board::notation::event::Heading;

/// A log may have new words on every line, so only this many that have introduced nothing are remembered.
const MOST_REMEMBERED: usize = 100_000;

#[derive(Default)]
pub(super) struct Introductions {
    uses: BTreeMap<u64, Use>,
    /// The titles since the last board, each with whether it names a board.
    titles: Vec<(Heading, bool)>,
    has_board: bool,
}

#[derive(Default)]
struct Use {
    /// The first line on which the words introduced a board.
    introduces_on: Option<u32>,
    stands_above_first: bool,
    alone_at: Option<Place>,
}

impl Introductions {
    pub(super) fn title(&mut self, title: Heading, names_board: bool) {
        let is_same = |&(other, _): &(Heading, bool)| other.words == title.words;
        if self.titles.iter().any(|it| is_same(it) && it.0.place.line == title.place.line) {
            return;
        }
        self.abandon_titles(|it| is_same(it) || !names_board && !it.1);
        self.titles.push((title, names_board));
    }

    /// A title that names no board must stand directly above one.
    pub(super) fn prose(&mut self, line: u32) {
        self.abandon_titles(|&(title, names_board)| !names_board && title.place.line != line);
    }

    fn abandon_titles(&mut self, is_abandoned: impl Fn(&(Heading, bool)) -> bool) {
        while let Some(index) = self.titles.iter().position(&is_abandoned) {
            let (title, _) = self.titles.swap_remove(index);
            self.alone(title);
        }
    }

    pub(super) fn alone(&mut self, heading: Heading) {
        if self.uses.len() < MOST_REMEMBERED || self.uses.contains_key(&heading.words) {
            self.uses.entry(heading.words).or_default().alone_at.get_or_insert(heading.place);
        }
    }

    pub(super) fn board(&mut self, label: Option<Heading>) {
        if let Some(label) = label {
            self.uses.entry(label.words).or_default().introduces_on.get_or_insert(label.place.line);
        }
        // Words that stand above later boards only may be about the board before them.
        while let Some((title, names_board)) = self.titles.pop() {
            let words = self.uses.entry(title.words).or_default();
            words.stands_above_first |= !self.has_board;
            if words.stands_above_first && (names_board || self.has_board) {
                words.introduces_on.get_or_insert(title.place.line);
            }
        }
        self.has_board = true;
    }

    pub(super) fn finish(&mut self) -> Parsed<()> {
        self.abandon_titles(|_| true);
        let Some((place, line)) = self.uses.values().filter_map(|it| it.alone_at.zip(it.introduces_on)).min() else {
            return Ok(());
        };
        let cause = format!("no board can be read here, though line {line} introduces one with the same words");
        Err(ReadError::malformed(place, cause + ": correct this line, or remove it"))
    }
}
