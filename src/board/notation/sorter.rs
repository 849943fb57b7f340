//! Says what each phrase is: the value of a key such as `n`, a row, or prose.

use std::collections::VecDeque;

use super::error::{Parsed, Place};
use super::introductions::Kind;
use super::labels::{self, Label, Meaning};
use super::layout::{self, LONG_RUN};
use super::nesting::{Level, Nesting};
use super::phrase::{Edge, Phrase};
use super::row::{Entry, Form, Gap, Item, Note, Role, Row, Value, is_permutation, width};
use super::words;

#[derive(Default)]
pub(super) struct Sorter {
    pub(super) ready: VecDeque<Item<Row>>,
    pub(super) phrase: Phrase,
    pub(super) nesting: Nesting,
    /// How many bytes come before the line, and what it has held so far.
    pub(super) offset: usize,
    pub(super) has_row: bool,
    pub(super) has_prose: bool,
    /// A label that waits for one number, as `n`, `row` and `q[1]` do. It is an ordinary one if anything else follows.
    pub(super) key: Option<Label>,
    /// The row or the column of a pair that is half read.
    pub(super) coordinates: [Option<Entry>; 2],
    /// Whether a header such as `x,y` has put the columns first.
    columns_first: bool,
    /// How many entries a row has under a header such as `id,first,second`, where the first is its label.
    labelled_length: Option<usize>,
}

impl Sorter {
    /// Ends the phrase.
    pub(super) fn cut(&mut self, end: Edge) -> Parsed<()> {
        let (is_enclosed, depth) = (self.phrase.start == Edge::Open && end == Edge::Close, self.nesting.depth());
        // `[]` is a board without queens, unless it is a call or some other empty list.
        let is_plain = !self.has_prose || depth > 1 && self.nesting.is_in_array();
        let is_board = |outer: &Level| outer.label.map_or(is_plain, |label| label.meaning != Meaning::Other);
        let is_empty_board = is_enclosed && self.phrase.entries.is_empty() && is_board(&self.nesting.levels[depth - 1]);
        if let Some(key) = self.key.take().filter(|&key| !self.answer(key, end)) {
            // A number such as R's `[1]` does not take the place of a label on its line.
            let is_after_label = self.nesting.waiting().is_some_and(|label| label.place.line == key.place.line);
            if key.meaning != Meaning::Ordinal || !is_after_label {
                self.nesting.set_label(Some(key));
            }
        }
        if is_empty_board {
            self.emit(true)?;
        } else if !self.phrase.entries.is_empty() {
            self.sort(end, is_enclosed)?;
        }
        self.phrase.restart(end);
        Ok(())
    }

    /// Gives the first entry to a key, if it is that key's value. Returns whether it is.
    fn answer(&mut self, key: Label, end: Edge) -> bool {
        let (entries @ &[mut value, ..], depth) = (&self.phrase.entries[..], self.nesting.depth()) else {
            return false;
        };
        // `3: 2413` is the third board, and a size may have its board after it.
        let is_ordinal = key.meaning == Meaning::Ordinal && depth == 0;
        let is_value = match (value.value, entries) {
            (Value::Number(_), [_]) => !(is_ordinal && value.is_long_number()),
            (Value::Number(_), [_, next, _, _, _, ..]) => matches!(key.meaning, Meaning::Size(_)) && !next.is_word(),
            (Value::Word(_), _) if depth == 0 || end == Edge::Open => false,
            _ => width(entries) == 1 && !is_ordinal && !value.is_square(),
        };
        if !is_value {
            return false;
        } else if self.phrase.text(&value).is_some() {
            // The text would be gone before the other half of a pair comes.
            (value.value, value.length) = (Value::Cell('?'), 1);
        }
        self.phrase.entries.remove(0);
        self.has_row = true;
        match (key.index, key.meaning, value.value) {
            (Some(index), ..) => self.push_row(vec![index, value], depth, Form::Pair),
            (_, Meaning::Axis(axis), _) => {
                self.coordinates[axis] = Some(value);
                if let [Some(row), Some(column)] = self.coordinates {
                    self.coordinates = [None; 2];
                    self.push_row(vec![row, column], depth.saturating_sub(1), Form::Pair);
                }
            }
            (_, Meaning::Size(is_parameter), Value::Number(size @ 0..)) => {
                self.nesting.state_size(size as usize);
                // `letting n = 8` is an instance by itself.
                let init = || Row { role: Role::Init, place: key.place, ..Row::default() };
                self.ready.extend(is_parameter.then(|| Item::Note(Note::Statement(init(), Place::default()))));
            }
            _ => {}
        }
        true
    }

    fn sort(&mut self, end: Edge, is_enclosed: bool) -> Parsed<()> {
        self.phrase.settle_far_squares();
        let (entries, is_in_array) = (&self.phrase.entries, self.nesting.is_in_array());
        // Whatever stands in an array beside other arrays is an item of it, however little it looks like a board.
        let is_after = self.phrase.start == Edge::Close && entries[0].gap > Gap::Tab;
        let is_before = end == Edge::Open && self.phrase.delimiter.is_some();
        let row = match layout::find_row(entries, is_in_array) {
            _ if (is_after || is_before) && is_in_array && self.nesting.waiting().is_none() => 0..entries.len(),
            Some(row) if row.len() < entries.len() || self.stands_as_row(end, is_enclosed) => row,
            _ => return self.prose(end, is_enclosed),
        };
        self.phrase.entries.truncate(row.end);
        if row.start > 0 {
            let words = Label::read(&self.phrase, &self.phrase.entries[..row.start], None);
            let has_number = self.phrase.entries.drain(..row.start).any(|entry| entry.number().is_some());
            let numbers = |skipped| self.phrase.entries[skipped..].iter().map(Entry::number);
            let is_board = |skipped| (0..=1).any(|base| is_permutation(numbers(skipped), base));
            if words.meaning == Meaning::Title && !has_number && numbers(0).len() > 1 && !is_board(0) && is_board(1) {
                return Err(words
                    .place
                    .fault("the next number may be this title's, or a column: put a colon after the title"));
            }
            self.nesting.introductions.note(Kind::Lead, words, true);
            self.nesting.lead(words);
        }
        self.emit(is_enclosed)
    }

    /// Whether entries are a row where they stand. A few numbers after a label or a row are a count or a time.
    fn stands_as_row(&self, end: Edge, is_enclosed: bool) -> bool {
        let (entries, first, depth) = (&self.phrase.entries, self.phrase.entries[0], self.nesting.depth());
        let label = self.nesting.waiting().filter(|label| label.place.line == first.place.line || depth > 0);
        let meaning = label.map(|label| if label.index.is_some() { Meaning::Board } else { label.meaning });
        let text = self.phrase.text(&first);
        let is_digits = first.is_long_number() || text.is_some_and(words::is_short_list);
        match first.value {
            Value::Fen(_) => true,
            _ if width(entries) >= LONG_RUN || entries.iter().any(|it| it.is_square() || it.gap == Gap::Touch) => true,
            _ if end == Edge::Open => self.has_row && depth == 0,
            _ if entries.len() > 1 => meaning != Some(Meaning::Other) && labels::first_axis(&self.phrase).is_none(),
            _ if is_enclosed && self.nesting.is_in_array() => {
                depth > 1 || first.number().is_some() || first.is_vacant()
            }
            _ if is_enclosed => first.number().is_some() && depth == 1 && !self.has_prose && !self.has_row,
            _ if meaning == Some(Meaning::List(Role::Length)) => true,
            _ if meaning.is_some() => is_digits && !matches!(meaning, Some(Meaning::Other | Meaning::Plural)),
            _ if depth > 0 => self.nesting.is_in_array(),
            // A time, or `true` or `false`, is no entry when it stands alone.
            Value::Cell('0' | '1') => false,
            _ if text.is_some_and(|text| text.parse::<f64>().is_ok_and(|time| time.fract() > 0.0)) => false,
            _ => self.phrase.start == Edge::Line && end == Edge::Line || is_digits && self.phrase.start == Edge::Mark,
        }
    }

    fn prose(&mut self, end: Edge, is_enclosed: bool) -> Parsed<()> {
        let (waiting, is_line) = (self.nesting.waiting(), self.phrase.start == Edge::Line && end == Edge::Line);
        if self.has_row && self.nesting.depth() == 0 && waiting.is_none() {
            return Ok(());
        }
        let (phrase, first, count) = (&self.phrase, self.phrase.entries[0], self.phrase.entries.len());
        if layout::is_like_board(phrase) && (is_line || is_enclosed && count > 1) {
            let is_corner =
                ["", "id", "no", "index", "solution", "board"].contains(&&*phrase.spelling(&first).to_lowercase());
            self.labelled_length = (is_corner && count > 2).then_some(count);
            self.ready.push_back(Item::Note(Note::Fields(count, first.place, is_line)));
        }
        self.columns_first = labels::first_axis(phrase).map_or(self.columns_first, |axis| axis == 1);
        // Prose is a label's value, unless it leads up to a bracket.
        if let Some(label) = waiting.filter(|_| end != Edge::Open) {
            if matches!(label.role(), Some(Role::Blocked(_))) && phrase.text(&first).is_some() {
                return Err(first.place.fault("this is no blocked square: write pairs, as in [[0, 1], [2, 3]]"));
            }
            // `solutions` may stand before their number as well.
            let depth = self.nesting.depth();
            self.nesting.levels[depth].label.take_if(|it| it.meaning == Meaning::Plural && first.number().is_some());
            self.nesting.set_label(None);
        }
        // A line that ends in its only number may be a title, in any language.
        let words = Label::read(phrase, &phrase.entries, None);
        let mut undrawn = phrase.entries.iter().rev().filter(|it| !matches!(it.value, Value::Rule(_) | Value::Blank));
        let is_numbered = undrawn.next().and_then(Entry::number).is_some() && undrawn.all(|it| it.number().is_none());
        if is_line && is_numbered && words.meaning != Meaning::Title {
            self.nesting.introductions.title(words, true);
        }
        // Words that lead up to boards are no prose before a few numbers.
        if count > 2 && phrase.entries[count - 2..].iter().all(|entry| entry.number().is_some()) {
            self.nesting.introductions.note(Kind::Lead, words, false);
        }
        self.has_prose = true;
        self.nesting.lead(words);
        Ok(())
    }

    /// Hands on the phrase as one row, or as several.
    fn emit(&mut self, is_enclosed: bool) -> Parsed<()> {
        let depth = self.nesting.depth();
        if depth == 0 && layout::has_ordinal(&self.phrase.entries) {
            self.phrase.entries.remove(0);
        }
        layout::spell_out(&mut self.phrase);
        let entries = &self.phrase.entries;
        let is_two = |row: &[Entry]| matches!(row, [first, second] if first.number().is_some() && !second.is_in_run());
        if let Some(inner) = layout::inner_gap(entries, depth == 0)? {
            for row in std::mem::take(&mut self.phrase.entries).chunk_by(|_, next| next.gap == inner) {
                self.push_row(row.to_vec(), depth, if is_two(row) { Form::Pair } else { Form::Bare });
            }
            return Ok(());
        }
        // Squares in one bracket are a whole board, where other rows are items of the bracket round theirs.
        let is_item = is_enclosed && !entries.get(1).is_some_and(Entry::is_square);
        let is_tuple = is_item && self.nesting.innermost().bracket == b'(';
        let form = match is_item {
            _ if is_two(entries) && (is_tuple || entries[1].gap == Gap::Link && depth > 0) => Form::Pair,
            true => Form::Enclosed,
            false => Form::Bare,
        };
        self.push_phrase(depth - usize::from(is_item), form);
        Ok(())
    }

    /// Hands on all the phrase's entries as one row.
    #[inline]
    pub(super) fn push_phrase(&mut self, depth: usize, form: Form) {
        let room = Vec::with_capacity(self.phrase.entries.len().clamp(3, 32));
        let mut entries = std::mem::replace(&mut self.phrase.entries, room);
        if self.labelled_length == Some(entries.len()) && entries[0].number().is_some() && form == Form::Bare {
            entries.remove(0);
        }
        self.push_row(entries, depth, form);
    }

    #[inline]
    fn push_row(&mut self, mut entries: Vec<Entry>, depth: usize, form: Form) {
        let place = entries.first().map_or(self.nesting.innermost().place, |first| first.place);
        if self.columns_first && entries.len() == 2 {
            entries.reverse();
        }
        let text = (!self.phrase.texts.is_empty()).then(|| entries.iter().find_map(|entry| self.phrase.text(entry)));
        let text = text.flatten().map(str::to_owned).unwrap_or_default();
        let is_trailed = self.phrase.delimiter.is_some_and(|gap| gap != Gap::Link);
        let mut row = Row { entries, text, place, offset: self.offset, depth, form, is_trailed, ..Row::default() };
        let record = self.nesting.describe(&mut row);
        let is_statement = !matches!(row.role, Role::Queens | Role::Matrix);
        self.ready.push_back(if is_statement { Item::Note(Note::Statement(row, record)) } else { Item::Made(row) });
        self.has_row = true;
    }
}
