//! The brackets that are open, and the label and the size that are in force within each.

use super::{error::*, expectations::Expectations, expectations::Sign, labels::Label, row::*};

/// The whole text, or a bracket that is open.
#[derive(Default)]
pub(super) struct Level {
    pub(super) bracket: u8,
    pub(super) place: Place,
    pub(super) label: Option<Label>,
    /// The size that it has stated, if it is a record: the whole text, or a pair of braces.
    pub(super) size: Option<usize>,
}

#[derive(Default)]
pub(super) struct Nesting {
    pub(super) outer: Vec<Level>,
    pub(super) inner: Level,
    pub(super) expectations: Expectations,
}

impl Nesting {
    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    /// The innermost level's label, if it waits for its row.
    pub(super) fn waiting(&self) -> Option<Label> {
        self.inner.label.filter(|label| !label.has_row)
    }

    pub(super) fn open(&mut self, bracket: u8, place: Place, label: Option<Label>) -> Parsed<()> {
        self.outer.push(std::mem::replace(&mut self.inner, Level { bracket, place, label, size: None }));
        place.require(self.depth() <= 100, "too many brackets are open here: close the earlier ones")
    }

    pub(super) fn close(&mut self, bracket: u8, place: Place) -> Parsed<Level> {
        self.set_label(None);
        let is_match = matches!((self.inner.bracket, bracket), (b'(', b')') | (b'[', b']') | (b'{', b'}'));
        place.require(is_match, "this bracket closes nothing: remove it, or add the one that opens")?;
        Ok(std::mem::replace(&mut self.inner, self.outer.pop().unwrap_or_default()))
    }

    /// Ends the innermost level's label, and gives it another.
    pub(super) fn set_label(&mut self, label: Option<Label>) {
        let Some(old) = std::mem::replace(&mut self.inner.label, label) else { return };
        self.expectations.note(Some(Sign::Label(old.words)), old.place, old.has_row);
    }

    /// Reads some words, which may be a title. `is_numbered` says that they are a line that ends in its only number.
    pub(super) fn read_words(&mut self, entries: &[Entry], mark: Option<u8>, is_numbered: bool) -> Label {
        let words = Label::read(entries, mark);
        if self.depth() == 0 && mark != Some(b'(') && (words.meaning == Meaning::Title || is_numbered) {
            self.expectations.title(words.words, words.place, words.meaning != Meaning::Title);
        }
        words
    }

    /// Takes words without a mark. They end a label that has had its rows, and are one only as `Blocked squares` is.
    pub(super) fn lead(&mut self, words: Label) {
        let None = self.waiting() else { return };
        self.set_label(Some(words).filter(|words| matches!(words.meaning, Meaning::Blocked(_))));
    }

    pub(super) fn state_size(&mut self, size: usize) {
        let mut levels = self.outer.iter_mut().chain([&mut self.inner]);
        levels.rfind(|level| matches!(level.bracket, b'{' | 0)).expect("the whole text is a record").size = Some(size);
    }

    /// Gives a row what the labels and sizes round it say.
    pub(super) fn describe(&mut self, row: &mut Row) {
        let is_rule = matches!(&row.entries[..], [only] if only.kind == Kind::Rule);
        let is_short = matches!(&row.entries[..], [only] if only.text.len() < 4 && row.is_bare());
        self.expectations.entries += if is_rule { 0 } else { 2 - usize::from(is_short) };
        let (mut innermost, mut named) = (Place::default(), (Meaning::Other, Place::default()));
        for level in self.outer.iter_mut().chain([&mut self.inner]) {
            innermost = if level.bracket == b'{' { level.place } else { innermost };
            row.size = level.size.or(row.size);
            let Some(label) = level.label.as_mut().filter(|_| !is_rule) else { continue };
            row.is_labelled |= !std::mem::replace(&mut label.has_row, true) && label.place.line == row.place.line;
            named = if label.meaning < Meaning::Queens { named } else { (label.meaning, innermost) };
        }
        (row.list, row.record) = named;
    }
}
