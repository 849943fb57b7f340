//! The brackets that are open, and the label and the size that are in force within each.

use std::mem::replace;

use super::error::{Parsed, Place};
use super::introductions::{Introductions, Kind};
use super::labels::{Label, Meaning};
use super::row::{Entry, Role, Row, Value};

/// The whole text, or a bracket that is open.
#[derive(Default)]
pub(super) struct Level {
    pub(super) bracket: u8,
    pub(super) place: Place,
    pub(super) label: Option<Label>,
    /// The size that it has stated, if it is a record: the whole text, or a pair of braces.
    pub(super) size: Option<usize>,
}

pub(super) struct Nesting {
    pub(super) levels: Vec<Level>,
    pub(super) introductions: Introductions,
}

impl Default for Nesting {
    fn default() -> Self {
        Self { levels: vec![Level::default()], introductions: Introductions::default() }
    }
}

impl Nesting {
    pub(super) fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub(super) fn innermost(&self) -> &Level {
        &self.levels[self.depth()]
    }

    pub(super) fn is_in_array(&self) -> bool {
        self.innermost().bracket == b'['
    }

    /// The innermost level's label, if it waits for its row.
    pub(super) fn waiting(&self) -> Option<Label> {
        self.innermost().label.filter(|label| !label.has_row)
    }

    pub(super) fn open(&mut self, bracket: u8, place: Place, label: Option<Label>) -> Parsed<()> {
        const DEEPEST: usize = 100;
        if self.depth() == DEEPEST {
            return Err(place.fault("too many brackets are open here: close the earlier ones"));
        }
        self.levels.push(Level { bracket, place, label, size: None });
        Ok(())
    }

    pub(super) fn close(&mut self, bracket: u8, place: Place) -> Parsed<Level> {
        self.set_label(None);
        let is_match = |open: &mut Level| matches!((open.bracket, bracket), (b'(', b')') | (b'[', b']') | (b'{', b'}'));
        let stray = || place.fault("this bracket closes nothing: remove it, or add the one that opens");
        self.levels.pop_if(is_match).ok_or_else(stray)
    }

    /// Ends the innermost level's label, and gives it another.
    pub(super) fn set_label(&mut self, label: Option<Label>) {
        let depth = self.depth();
        if let Some(old) = replace(&mut self.levels[depth].label, label) {
            self.introductions.note(Kind::Label, old, old.has_row);
        }
    }

    /// A label that ends its line is about the lines below. Any other ends here, unless it names a list that `goes_on`.
    #[inline]
    pub(super) fn end_line(&mut self, goes_on: impl Fn(&Label) -> bool) {
        if self.levels[0].label.as_ref().is_some_and(|it| it.has_row && !(it.role().is_some() && goes_on(it))) {
            self.set_label(None);
        }
    }

    pub(super) fn note_title(&mut self, words: Label) {
        if words.meaning == Meaning::Title && self.depth() == 0 {
            self.introductions.title(words, false);
        }
    }

    /// Takes words without a mark. They end a label that has had its rows, and are one only as `Blocked squares` is.
    pub(super) fn lead(&mut self, words: Label) {
        self.note_title(words);
        if self.waiting().is_none() {
            self.set_label(Some(words).filter(|words| matches!(words.role(), Some(Role::Blocked(_)))));
        }
    }

    pub(super) fn state_size(&mut self, size: usize) {
        let record = self.levels.iter().rposition(|level| level.bracket == b'{').unwrap_or(0);
        self.levels[record].size = Some(size);
    }

    /// Gives a row what the labels and sizes round it say. Returns the start of the record in which its role is named.
    pub(super) fn describe(&mut self, row: &mut Row) -> Place {
        let is_rule = matches!(row.entries[..], [Entry { value: Value::Rule(_), .. }]);
        let is_short = matches!(&row.entries[..], [only] if only.length < 4 && row.is_bare());
        self.introductions.entries += if is_rule { 0 } else { 2 - usize::from(is_short) };
        let (mut innermost, mut record) = (Place::default(), Place::default());
        for level in &mut self.levels {
            innermost = if level.bracket == b'{' { level.place } else { innermost };
            row.size = level.size.or(row.size);
            if let Some(label) = level.label.as_mut().filter(|_| !is_rule) {
                row.is_labelled |= !replace(&mut label.has_row, true) && label.place.line == row.place.line;
                (row.role, record) = label.role().map_or((row.role, record), |role| (role, innermost));
            }
        }
        record
    }
}
